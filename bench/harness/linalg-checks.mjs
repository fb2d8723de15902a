// Checks a factorisation by its residuals, since signs and orders are each library's own choice.
// Matrices are compared by what they do to one random vector, which costs n² and not n³.
import { seededRandom } from './inputs.mjs';

// These leave room for a peer that stops iterating early.
const TOLERANCES = { fp32: 1e-3, fp64: 1e-8 };
const CHECKED_MATRICES = 16;

const normOf = (values) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
const distance = (x, y) => normOf(x.map((value, i) => value - y[i]));
const scaled = (factors, x) => x.map((value, i) => value * factors[i]);

function product(matrix, x, rowStep, columnStep) {
  return x.map((_, i) => {
    let sum = 0;
    for (let j = 0; j < x.length; j++) sum += matrix[i * rowStep + j * columnStep] * x[j];
    return sum;
  });
}
const times = (matrix, x) => product(matrix, x, x.length, 1);
const transposedTimes = (matrix, x) => product(matrix, x, 1, x.length);

const gap = (actual, expected) => distance(actual, expected) / normOf(expected);
const skew = (q, x) => gap(transposedTimes(q, times(q, x)), x);
const backwardError = (a, x, b) => distance(times(a, x), b) / (normOf(a) * normOf(x));

/** The share of a matrix that lies where `isZero(row, column)`. */
const stray = (matrix, n, isZero) =>
  normOf(matrix.filter((_, at) => isZero(Math.floor(at / n), at % n))) / normOf(matrix);

/** `errorsOf(inputs, parts, probe)` gives the relative errors of one matrix of the batch. */
const byResiduals = (errorsOf) => (inputs, parts) => {
  const [{ shape, dtype, values }] = inputs;
  const n = shape.at(-1);
  const count = values.length / (n * n);
  const random = seededRandom(n);
  const probe = Array.from({ length: n }, () => random() - 0.5);
  for (let at = count - 1; at >= 0; at -= Math.ceil(count / CHECKED_MATRICES)) {
    const own = (all) =>
      Array.from(all.slice((at * all.length) / count, ((at + 1) * all.length) / count));
    const operands = inputs.map((input) => own(input.values));
    const error = Math.max(...errorsOf(operands, parts.map(own), probe));
    if (!(error <= TOLERANCES[dtype]))
      throw new Error(`wrong result: a residual of ${error.toPrecision(1)}`);
  }
};

export const LINALG_CHECKS = {
  solve: byResiduals(([a, b], [x]) => [backwardError(a, x, b)]),
  inv: byResiduals(([a], [inverse], x) => [
    distance(times(a, times(inverse, x)), x) / (normOf(a) * normOf(inverse) * normOf(x)),
  ]),
  cholesky: byResiduals(([a], [l], x) => [
    gap(times(l, transposedTimes(l, x)), times(a, x)),
    stray(l, x.length, (row, column) => column > row),
  ]),
  qr: byResiduals(([a], [q, r], x) => [
    gap(times(q, times(r, x)), times(a, x)),
    skew(q, x),
    stray(r, x.length, (row, column) => column < row),
  ]),
  eigh: byResiduals(([a], [w, v], x) => [
    gap(times(v, scaled(w, transposedTimes(v, x))), times(a, x)),
    skew(v, x),
  ]),
  svd: byResiduals(([a], [u, s, vh], x) => [
    gap(times(u, scaled(s, times(vh, x))), times(a, x)),
    skew(u, x),
    skew(vh, x),
  ]),
};
