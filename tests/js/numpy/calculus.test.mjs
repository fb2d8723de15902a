// How the functions of series read coordinates that are not tensors.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Tensor } from 'synor-tensor';
import * as np from 'synor-tensor/numpy';

it('interp keeps every digit of time stamps', () => {
  const stamps = [1700000000, 1700000004];
  for (const x of [[1700000001], Int32Array.of(1700000001), Tensor.from([1700000001], 'int64')])
    assert.deepEqual(np.interp(x, stamps, [0, 8]).toArray(), [2]);
});

it('trapezoid takes coordinates that do not fit the dtype of the heights', () => {
  assert.equal(np.trapezoid(Tensor.from([1, 2, 3], 'uint8'), [-1, 0, 300]).item(), 751.5);
});

it('trapezoid gives fp64 for coordinates in a Float64Array', () => {
  assert.equal(np.trapezoid(Tensor.from([1, 2]), Float64Array.of(0, 1)).dtype, 'fp64');
});
