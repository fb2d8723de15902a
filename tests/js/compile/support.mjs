import assert from 'node:assert/strict';
import { seed, Tensor } from 'synor-tensor';
import { compile, explain } from 'synor-tensor/compile';
import { assertValues } from '../support/assertions.mjs';

export const of = (...values) => Tensor.from(values);

/** Compiles `fn`. The result's `traces` counts the runs of `fn` itself. */
export function counting(fn) {
  const compiled = compile((...args) => {
    compiled.traces++;
    return fn(...args);
  });
  compiled.traces = 0;
  return compiled;
}

/**
 * Checks a trace and two replays against plain runs, each on what `inputs` draws: the results, and
 * the arguments afterwards. Gives the plan's lines after the first.
 */
export function assertAsPlain(fn, inputs) {
  const compiled = counting(fn);
  for (let call = 0; call < 3; call++) {
    const [expected, actual] = [fn, compiled].map((run) => {
      seed(call);
      const args = inputs();
      return [run(...args), args].flat();
    });
    for (const [i, tensor] of expected.entries()) {
      assert.deepEqual([actual[i].dtype, actual[i].shape], [tensor.dtype, tensor.shape]);
      const label = `call ${call}, tensor ${i} of shape [${tensor.shape}], ${fn}`;
      assertValues(actual[i].toTypedArray(), tensor.toTypedArray(), label);
    }
  }
  assert.equal(compiled.traces, 1);
  return explain(compiled).split('\n').slice(1);
}

export const normal =
  (...shapes) =>
  () =>
    shapes.map((shape) => Tensor.randn(shape));

export function thrice(check) {
  for (let call = 0; call < 3; call++) check(call);
}
