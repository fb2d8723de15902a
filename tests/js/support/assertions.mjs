import assert from 'node:assert/strict';
import { Tensor, TensorError } from 'synor-tensor';

/** Compares as `Object.is` does, and reports the first difference only. */
export function assertValues(actual, expected, label = 'values') {
  assert.equal(actual.length, expected.length, `${label}: length`);
  for (let i = 0; i < expected.length; i++) {
    if (!Object.is(actual[i], expected[i])) {
      assert.fail(`${label}: element ${i} is ${show(actual[i])}, expected ${show(expected[i])}`);
    }
  }
}

function show(value) {
  if (Object.is(value, -0)) return '-0';
  return typeof value === 'bigint' ? `${value}n` : String(value);
}

/** Checks a tensor against a reference array, without exposing its storage. */
export function assertTensor(tensor, { shape, values }, dtype, label = dtype) {
  assert.equal(tensor.dtype, dtype, `${label}: dtype is ${tensor.dtype}, expected ${dtype}`);
  assert.deepEqual(tensor.shape, shape, `${label}: shape is [${tensor.shape}], not [${shape}]`);
  assertValues(tensor.toTypedArray(), values, label);
}

/**
 * Checks that `action` throws a `TensorError`, and that the engine works afterwards.
 * `code` is one code, or a list where several are fair. Each of `parts` is a string or pattern
 * that the message must contain.
 */
export function assertFails(action, code, ...parts) {
  let error;
  assert.throws(action, (thrown) => {
    error = thrown;
    return true;
  });
  assert.ok(error instanceof TensorError, `not a TensorError: ${error?.stack}`);
  assert.ok([code].flat().includes(error.code), `${error.code}, not ${code}: ${error.message}`);
  for (const part of parts) {
    if (part instanceof RegExp) assert.match(error.message, part);
    else assert.ok(error.message.includes(part), `"${error.message}" lacks "${part}"`);
  }
  assert.deepEqual(Tensor.from([1, 2]).add(1).toArray(), [2, 3], 'the next call works');
  return error;
}

/** Each of `actual`, a tensor or a list, is within the share `tolerance` of its expected value. */
export function assertRelative(actual, expected, tolerance, label = 'values') {
  const values = actual instanceof Tensor ? actual.toTypedArray('fp64') : actual;
  assert.equal(values.length, expected.length, `${label}: length`);
  for (const [i, wanted] of expected.entries()) {
    const isClose = Math.abs(values[i] - wanted) <= tolerance * Math.abs(wanted);
    if (!(Number.isFinite(wanted) ? isClose : Object.is(values[i], wanted)))
      assert.fail(`${label}: element ${i} is ${values[i]}, not ${wanted}`);
  }
}
