import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Tensor } from 'synor-tensor';
import { compile, explain } from 'synor-tensor/compile';
import { grad } from 'synor-tensor/grad';
import { checkRows } from './cases.mjs';
import { checkGradients, complexes, reals } from './differences.mjs';

const matmul = (a, b) => a.matmul(b);

// biome-ignore format: a row for each pair of shapes
checkRows([
  [matmul, [2, 3], [3, 2]],
  [matmul, [3], [3]],
  [matmul, [3], [2, 3, 2]],
  [matmul, [2, 2, 3], [3]],
  [matmul, [2, 2, 3], [3, 2]],
  [matmul, [2, 3], [2, 3, 1]],
  [matmul, [2, 1, 2], [2, 2, 3]],
  [matmul, [2, 1, 1, 2], [3, 2, 2]],
  [matmul, [1, 1, 2, 2], [2, 2, 1]],
  [matmul, [2, 2, 1, 2], [2, 1, 2, 2]],
  [matmul, [2, 0], [0, 3]],
  [matmul, [0, 2, 3], [3, 2]],
]);

test('a real matrix times a complex one', () =>
  checkGradients(matmul, () => [reals([2, 3]), complexes([3, 2])]));

test('a shared, transposed weight costs one product and no copy', () => {
  const step = compile(grad((w, x, g) => x.matmul(w.T).mul(g).sum()));
  const args = [Tensor.ones([5, 4]), Tensor.ones([2, 3, 4]), Tensor.ones([2, 3, 5])];
  assert.ok(step(...args).isContiguous);
  const plan = explain(step);
  assert.deepEqual(plan.match(/matmul|clone|sum/g), ['matmul'], plan);
});
