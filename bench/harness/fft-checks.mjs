// Checks a transform against the defining sum, at some of its bins.
import { seededRandom, sizeOf, widthOf } from './inputs.mjs';

const CHECKED_BINS = 6;
// Relative to a typical bin. This leaves room for a peer whose twiddles come from a recurrence.
const TOLERANCES = { 4: 1e-4, 8: 1e-9 };

/** Bin (u, v) of the rows×columns elements from `start` on. */
function binOf({ dtype, values }, start, [rows, columns], [u, v]) {
  const width = widthOf(dtype);
  let [re, im] = [0, 0];
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) {
      const angle = -2 * Math.PI * (((i * u) % rows) / rows + ((j * v) % columns) / columns);
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const at = (start + i * columns + j) * width;
      const imaginary = width === 2 ? values[at + 1] : 0;
      re += values[at] * cos - imaginary * sin;
      im += values[at] * sin + imaginary * cos;
    }
  }
  return [re, im];
}

// Each of a library's set-ups is checked against the same bins, which are slow to sum.
const known = new WeakMap();

const transform =
  (axisCount, isHalved) =>
  ([x], [actual]) => {
    const [rows, columns] = [axisCount === 2 ? x.shape.at(-2) : 1, x.shape.at(-1)];
    const kept = isHalved ? Math.floor(columns / 2) + 1 : columns;
    const size = (sizeOf(x.shape) / columns) * kept;
    if (actual.length !== 2 * size)
      throw new Error(`wrong result: ${actual.length / 2} bins, expected ${size}`);
    if (!known.has(x)) {
      const random = seededRandom(size);
      const others = Array.from({ length: CHECKED_BINS - 2 }, () => Math.floor(random() * size));
      const binAt = (index) => {
        const line = Math.floor(index / kept);
        const start = (line - (line % rows)) * columns;
        return binOf(x, start, [rows, columns], [line % rows, index % kept]);
      };
      known.set(
        x,
        [0, size - 1, ...others].map((index) => [index, binAt(index)]),
      );
    }
    const limit = TOLERANCES[x.values.BYTES_PER_ELEMENT] * Math.sqrt(rows * columns);
    for (const [index, [re, im]] of known.get(x)) {
      const error = Math.hypot(actual[2 * index] - re, actual[2 * index + 1] - im);
      if (!(error <= limit)) throw new Error(`wrong result: bin ${index} is off by ${error}`);
    }
  };

export const FFT_CHECKS = {
  fft: transform(1, false),
  rfft: transform(1, true),
  fft2: transform(2, false),
  rfft2: transform(2, true),
};
