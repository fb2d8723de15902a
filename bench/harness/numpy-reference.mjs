// Plain answers for the suite `numpy`, in the form of reference.mjs.
import { ELEMENTWISE } from '../numpy-calls.mjs';
import { sizeOf } from './inputs.mjs';

const sumOf = (values) => values.reduce((sum, value) => sum + value, 0);
const meanOf = (values) => sumOf(values) / values.length;

/** All the elements, or with an axis each row. */
const byLine =
  (compute) =>
  ([{ shape, values }], options) => {
    const length = options.axis === undefined ? values.length : shape.at(-1);
    const at = (row) => compute(values.subarray(row * length, (row + 1) * length), options);
    return { size: values.length / length, at };
  };

function quantileOf(values, { q = 0.5 }) {
  const [sorted, place] = [values.toSorted(), q * (values.length - 1)];
  const below = sorted[Math.floor(place)];
  return below + (sorted[Math.ceil(place)] - below) * (place % 1);
}

function countBelow(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

function einsum(inputs, { subscripts }) {
  const [terms, kept] = subscripts.split('->');
  const labels = terms.split(',').map((term) => [...term]);
  const sizes = Object.fromEntries(
    labels.flatMap((own, i) => own.map((label, axis) => [label, inputs[i].shape[axis]])),
  );
  const summed = Object.keys(sizes).filter((label) => !kept.includes(label));
  const count = sizeOf(summed.map((label) => sizes[label]));
  const index = {};
  const place = (list, position) =>
    list.reduceRight((rest, label) => {
      index[label] = rest % sizes[label];
      return Math.floor(rest / sizes[label]);
    }, position);
  const element = (i) =>
    inputs[i].values[labels[i].reduce((at, label) => at * sizes[label] + index[label], 0)];
  function at(position) {
    place([...kept], position);
    let sum = 0;
    for (let term = 0; term < count; term++) {
      place(summed, term);
      sum += inputs.reduce((product, _, i) => product * element(i), 1);
    }
    return sum;
  }
  return { size: sizeOf([...kept].map((label) => sizes[label])), at, errorScale: Math.sqrt(count) };
}

export const NUMPY_REFERENCES = {
  median: byLine(quantileOf),
  quantile: byLine(quantileOf),
  nanmean: byLine((values) => meanOf(values.filter((value) => !Number.isNaN(value)))),
  histogram([{ values }], { bins, range: [low, high] }) {
    const counts = new Int32Array(bins);
    for (const value of values)
      counts[Math.min(Math.floor(((value - low) / (high - low)) * bins), bins - 1)]++;
    return { size: bins, at: (bin) => counts[bin] };
  },
  unique([{ values }]) {
    const list = Float64Array.from(new Set(values)).sort();
    return { size: list.length, at: (index) => list[index] };
  },
  cov([{ shape, values }]) {
    const [count, length] = shape;
    const rows = Array.from({ length: count }, (_, row) => {
      const own = Float64Array.from(values.subarray(row * length, (row + 1) * length));
      const mean = meanOf(own);
      return own.map((value) => value - mean);
    });
    const at = (index) =>
      sumOf(rows[index % count].map((value, i) => value * rows[Math.floor(index / count)][i])) /
      (length - 1);
    return { size: count * count, at };
  },
  searchsorted: ([table, { values }]) => ({
    size: values.length,
    at: (index) => countBelow(table.values, values[index]),
  }),
  interp: ([{ values }, { values: xp }, { values: fp }]) => ({
    size: values.length,
    at(index) {
      const next = countBelow(xp, values[index]);
      if (next === 0 || next === xp.length) return fp[Math.max(next - 1, 0)];
      const share = (values[index] - xp[next - 1]) / (xp[next] - xp[next - 1]);
      return fp[next - 1] + (fp[next] - fp[next - 1]) * share;
    },
  }),
  einsum,
  ...Object.fromEntries(
    Object.entries(ELEMENTWISE).map(([name, [, compute]]) => [
      name,
      (inputs) => ({
        size: inputs[0].values.length,
        at: (index) => compute(...inputs.map(({ values }) => values[index])),
        // A peer may trade the last digits of these for speed and still race.
        errorScale: 10,
      }),
    ]),
  ),
};
