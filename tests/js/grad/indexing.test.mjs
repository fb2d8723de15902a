import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Tensor } from 'synor-tensor';
import { grad } from 'synor-tensor/grad';
import { checkRows } from './cases.mjs';

const REPEATS = Tensor.from([2, -1, 0, 1, 0, 1], 'int32').reshape([2, 3]);
const NONE = Tensor.zeros([0], 'int32');

checkRows([
  [(x) => [x.take(REPEATS), x.take([1, 1], -1), x.take(1, 1), x.take(NONE)], [3, 2]],
  [(x) => [x.gather(REPEATS, -1), x.gather(REPEATS)], [3, 3]],
  [(x, source) => x.indexAdd([2, 0, -1], source), [3, 2], [3, 2]],
  [(x, source) => [x.indexAdd([1, 1], source, -1), x.indexAdd([0], 2)], [3, 2], [3, 1]],
  [(x, source) => x.indexAdd(1, source), [3, 2], [2]],
  [(x, source) => [x.scatter(REPEATS, source, 1), x.scatter(REPEATS, 2)], [3, 3], [2, 3]],
  [(x, source) => [x.scatter(REPEATS, source, -1), x.scatterAdd(REPEATS, source)], [3, 3], [3, 4]],
  [(x, source) => [x.scatter(REPEATS, source, 1), x.scatterAdd(REPEATS, source, 1)], [2, 3], []],
  [(x) => [x.take(NONE), x.gather(NONE), x.scatter(NONE, x), x.indexAdd(NONE, x)], [0]],
]);

checkRows(
  [
    [(x) => x.maskedSelect(REPEATS), [2, 3]],
    [(x) => x.maskedSelect(REPEATS), [2, 1]],
    [(x) => x.maskedSelect(REPEATS.slice(1)), [2, 3]],
  ],
  { compiles: false },
);

test('a half that is picked more often than halves can count gets every share', () => {
  const picks = Tensor.zeros([4096], 'int32');
  const gradient = grad((x) => x.take(picks).sum())(Tensor.ones([2], 'fp16'));
  assert.deepEqual([gradient.dtype, gradient.toArray()], ['fp16', [4096, 0]]);
});
