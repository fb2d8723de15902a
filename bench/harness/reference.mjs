// Plain answers to check every contender against, so that nobody wins by being wrong.
import { FFT_CHECKS } from './fft-checks.mjs';
import { seededRandom, sizeOf } from './inputs.mjs';
import { LAYER_REFERENCES } from './layer-reference.mjs';
import { LINALG_CHECKS } from './linalg-checks.mjs';
import { NUMPY_REFERENCES } from './numpy-reference.mjs';

const MAX_CHECKED = 2048;
const TOLERANCES = { fp64: 1e-13, fp32: 1e-5, fp16: 2e-3 };

function matmul(a, b, { transposeA = false, transposeB = false } = {}) {
  const lastTwo = (shape, swap) => (swap ? shape.slice(-2).reverse() : shape.slice(-2));
  const [m, k] = lastTwo(a.shape, transposeA);
  const [, n] = lastTwo(b.shape, transposeB);
  return {
    size: sizeOf(a.shape.slice(0, -2)) * m * n,
    // Rounding errors grow with the number of terms.
    errorScale: Math.sqrt(k),
    at(index) {
      const batch = Math.floor(index / (m * n));
      const [i, j] = [Math.floor(index / n) % m, index % n];
      let sum = 0;
      for (let p = 0; p < k; p++) {
        const left = a.values[batch * m * k + (transposeA ? p * m + i : i * k + p)];
        const right = b.values[batch * k * n + (transposeB ? j * k + p : p * n + j)];
        sum += left * right;
      }
      return sum;
    },
  };
}

/** Reads an operand at an index of the result, whose shape it broadcasts to. */
function broadcastAt({ shape, values }, resultShape, index) {
  let [offset, stride, rest] = [0, 1, index];
  for (let back = 1; back <= shape.length; back++) {
    offset += ((rest % resultShape.at(-back)) % shape.at(-back)) * stride;
    stride *= shape.at(-back);
    rest = Math.floor(rest / resultShape.at(-back));
  }
  return values[offset];
}

// The first operand has the result's shape.
const elementwise = (compute) => (inputs) => ({
  size: inputs[0].values.length,
  at: (index) => compute(...inputs.map((input) => broadcastAt(input, inputs[0].shape, index))),
});

// A peer may trade the last digits of these for speed and still race.
const approximated = (compute) => (inputs) => ({ ...elementwise(compute)(inputs), errorScale: 10 });

const listed = (values) => ({ size: values.length, at: (index) => values[index] });

/** The lines along `axis` of a vector or matrix; with no axis, all its elements as one line. */
function linesOf({ shape, values }, axis) {
  const length = axis === undefined ? values.length : shape.at(axis);
  const count = values.length / length;
  const line = (index) =>
    axis === 0
      ? Float64Array.from({ length }, (_, i) => values[i * count + index])
      : values.subarray(index * length, (index + 1) * length);
  return { count, length, line };
}

// Room for a peer that adds in plain order, whose error grows with the running total too.
const summingErrorScale = (terms) => Math.sqrt(terms) + terms / 100;

const reduction =
  (compute, errorScaleOf) =>
  ([a], { axis }) => {
    const { count, length, line } = linesOf(a, axis);
    return { size: count, errorScale: errorScaleOf?.(length), at: (index) => compute(line(index)) };
  };

const sumOf = (values) => values.reduce((sum, value) => sum + value, 0);
const maxOf = (values) => values.reduce((max, value) => Math.max(max, value));

function cumsum([{ values }]) {
  const sums = Float64Array.from(values);
  for (let i = 1; i < sums.length; i++) sums[i] += sums[i - 1];
  return { ...listed(sums), errorScale: summingErrorScale(sums.length) };
}

function transposingCopy([{ shape, values }]) {
  const [rows, columns] = shape;
  return {
    size: values.length,
    at: (index) => values[(index % rows) * columns + Math.floor(index / rows)],
  };
}

/** Each gives the result's size and any one element, so a large result need not be computed. */
const REFERENCES = {
  ...LAYER_REFERENCES,
  ...NUMPY_REFERENCES,
  add: elementwise((a, b) => a + b),
  stridedAdd: ([a, b]) => listed(b.values.map((value, i) => a.values[2 * i] + value)),
  less: elementwise((a, b) => Number(a < b)),
  where: elementwise((mask, a, b) => (mask ? a : b)),
  cast: (inputs, { dtype }) => elementwise(dtype === 'int32' ? Math.trunc : Number)(inputs),
  exp: approximated(Math.exp),
  log: approximated(Math.log),
  tanh: approximated(Math.tanh),
  sum: reduction(sumOf, summingErrorScale),
  max: reduction(maxOf),
  argmax: reduction((line) => line.indexOf(maxOf(line))),
  cumsum,
  transposingCopy,
  concat: ([{ values: a }, { values: b }]) => ({
    size: a.length + b.length,
    at: (index) => (index < a.length ? a[index] : b[index - a.length]),
  }),
  take: ([indices, table]) => ({
    size: indices.values.length,
    at: (index) => table.values[indices.values[index]],
  }),
  sort: ([{ values }]) => listed(values.toSorted()),
  topk: ([{ values }], { k }) => listed(values.toSorted().slice(-k).reverse()),
  matmul: ([a, b]) => matmul(a, b),
  matmulTransposedA: ([a, b]) => matmul(a, b, { transposeA: true }),
  matmulTransposedB: ([a, b]) => matmul(a, b, { transposeB: true }),
};

// Results that only move, pick or count elements leave no room for rounding.
const EXACT = new Set([
  'less',
  'where',
  'cast',
  'max',
  'argmax',
  'transposingCopy',
  'concat',
  'take',
  'sort',
  'topk',
]);

// The mean and variance of x, x², x³ and x⁴ for a standard normal x.
const NORMAL_MOMENTS = [
  [0, 1],
  [1, 2],
  [0, 15],
  [3, 96],
];
const MAX_STANDARD_ERRORS = 6;

function checkSize(actual, size) {
  if (actual.length !== size) {
    throw new Error(`wrong result: ${actual.length} elements, expected ${size}`);
  }
}

function checkNormal(actual, { shape }) {
  checkSize(actual, sizeOf(shape));
  const sums = NORMAL_MOMENTS.map(() => 0);
  for (const value of actual) {
    for (let i = 0, power = value; i < sums.length; i++, power *= value) sums[i] += power;
  }
  for (const [i, [expected, variance]] of NORMAL_MOMENTS.entries()) {
    const moment = sums[i] / actual.length;
    const standardError = Math.sqrt(variance / actual.length);
    if (!(Math.abs(moment - expected) <= MAX_STANDARD_ERRORS * standardError)) {
      throw new Error(`wrong result: moment ${i + 1} is ${moment}, expected ${expected}`);
    }
  }
}

function indicesToCheck(size) {
  if (size <= MAX_CHECKED) return Array.from({ length: size }, (_, index) => index);
  const random = seededRandom(size);
  return [0, size - 1, ...Array.from({ length: MAX_CHECKED }, () => Math.floor(random() * size))];
}

// Each of a library's set-ups is checked against the same answer, and sorting for it is slow.
const answers = new WeakMap();

export function checkResult({ op, options = {} }, inputs, actual) {
  if (op === 'randn') return checkNormal(actual, options);
  const checkParts = LINALG_CHECKS[op] ?? FFT_CHECKS[op];
  if (checkParts) return checkParts(inputs, actual);
  if (!answers.has(inputs)) answers.set(inputs, REFERENCES[op](inputs, options));
  const { size, at, errorScale = 1 } = answers.get(inputs);
  checkSize(actual, size);
  const tolerance = EXACT.has(op) ? 0 : (TOLERANCES[inputs[0].dtype] ?? 0);
  for (const index of indicesToCheck(size)) {
    const expected = at(index);
    const error = Math.abs(Number(actual[index]) - expected);
    if (!(error <= tolerance * (errorScale + Math.abs(expected)))) {
      throw new Error(`wrong result: element ${index} is ${actual[index]}, expected ${expected}`);
    }
  }
}
