// Checks gradients against central differences in fp64.
import assert from 'node:assert/strict';
import { scope, seed, Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import { grad } from 'synor-tensor/grad';
import * as np from 'synor-tensor/numpy';
import { RELAYOUTS } from '../support/layouts.mjs';

const STEP = 1e-6;

const isComplex = ({ dtype }) => dtype.startsWith('complex');
const isInexact = ({ dtype }) => /^(fp|complex)/.test(dtype);

/** Seeded by `seed`. */
export const reals = (shape, low = -1, high = 1) => Tensor.uniform(shape, low, high, 'fp64');
export const complexes = (shape, low, high) =>
  np.complex(reals(shape, low, high), reals(shape, low, high));

const tensorsIn = (result) =>
  result instanceof Tensor ? [result] : Object.values(result).flatMap(tensorsIn);

/** A real number that depends on every float of what `fn` returns. */
function weighted(fn, inputs) {
  const resultsOf = (args) => tensorsIn(fn(...args)).filter(isInexact);
  const weights = resultsOf(inputs).map((y) => (isComplex(y) ? complexes : reals)(y.shape));
  assert.ok(weights.length, 'the function gives no floats');
  return (args) =>
    resultsOf(args)
      .map((y, i) => np.real(y.mul(weights[i])).sum())
      .reduce((a, b) => a.add(b));
}

/** A complex element has two numbers, whose derivatives are its gradient's parts. */
function differences(loss, inputs, i) {
  const { shape, dtype } = inputs[i];
  const numbers = inputs[i].toTypedArray();
  const at = (j, step) => {
    const moved = Tensor.fromBytes(numbers.with(j, numbers[j] + step), shape, dtype);
    return scope(() => loss(inputs.with(i, moved)).item());
  };
  return Array.from(numbers, (_, j) => (at(j, STEP) - at(j, -STEP)) / (2 * STEP));
}

function assertNear(found, input, expected, tolerance, label) {
  assert.deepEqual([found.shape, found.dtype], [input.shape, input.dtype], label);
  const limit = tolerance * Math.max(1, ...expected.map(Math.abs));
  for (const [j, value] of found.toTypedArray().entries())
    assert.ok(Math.abs(value - expected[j]) <= limit, `${label}[${j}]: ${value}, ${expected[j]}`);
}

function checkOrder(fn, inputs, { tolerance, compiles }, label) {
  const loss = weighted(fn, inputs);
  const expected = inputs.map((_, i) => differences(loss, inputs, i));
  const check = (gradients, how) => {
    for (const [i, found] of gradients.entries())
      assertNear(found, inputs[i], expected[i], tolerance, `${label}, ${how}, input ${i}`);
  };
  for (const [name, relayout] of Object.entries(RELAYOUTS))
    check(grad(loss)(inputs.map(relayout)), name);
  if (compiles) {
    const compiled = compile(grad(loss));
    compiled(inputs);
    check(compiled(inputs), 'replayed');
  }
  return (...args) => grad(loss)(args);
}

/**
 * Checks the first and second derivatives of `fn` by each of `makeInputs()`, which are `fp64` or
 * `complex128`, in several layouts and under `compile`.
 */
export function checkGradients(fn, makeInputs, options = {}) {
  const { order = 2, tolerance = 1e-6, compiles = true } = options;
  seed(17);
  const inputs = makeInputs();
  scope(() => {
    const first = checkOrder(fn, inputs, { tolerance, compiles }, 'first derivative');
    if (order > 1) checkOrder(first, inputs, { tolerance, compiles }, 'second derivative');
  });
}
