import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Tensor } from 'synor-tensor';
import { grad, hessian } from 'synor-tensor/grad';
import { checkRows } from './cases.mjs';

const over = (x, name) => [x[name](), x[name](-1, { keepDims: true }), x[name]([2, 0])];
const SCANS = ['cumsum', 'cumprod', 'cummin', 'cummax', 'sort'];

checkRows([
  [(x) => [...over(x, 'sum'), ...over(x, 'mean'), x.sum([])], [2, 2, 3]],
  [(x) => over(x, 'prod'), [2, 2, 3]],
  [(x) => [...over(x, 'var'), x.var(2, { ddof: 1 })], [2, 2, 3]],
  [(x) => [...over(x, 'std'), x.std(2, { ddof: 1 })].map((y) => y.exp()), [2, 2, 3]],
  [(x) => over(x, 'norm').map((y) => y.exp()), [2, 2, 3]],
  [(x) => [x.cumsum(0), x.cumsum(), x.cumprod(0), x.cumprod()], [2, 4]],
  [(x) => x.mul(2).cumprod(), [11]],
  [(x) => [x.sum(), x.mean(), x.prod(), x.norm(), x.var()], []],
  [(x) => [x.sum(0), x.mean(1), x.prod(), x.norm(0), x.std(1), x.cumprod(0), x.cumprod()], [0, 2]],
]);

checkRows(
  [
    [(x) => [...over(x, 'max'), ...over(x, 'min')], [2, 2, 3]],
    [(x) => [x.cummax(), x.cummin(0), x.sort(0), x.sort({ descending: true })], [3, 4]],
    [(x) => [x.topk(2).values, x.topk(1, 0, { largest: false }).values, x.topk(0).values], [2, 4]],
    [(x) => [x.max(), x.topk(1).values, ...SCANS.map((name) => x[name]())], []],
    [(x) => [x.max(1), x.topk(1).values, ...SCANS.map((name) => x[name](0))], [0, 2]],
  ],
  { kinds: ['real'] },
);

const WEIGHTS = Tensor.from([1, 10, 100, 1000]);

// Where differences say nothing. The expected values follow from each function's formula.
for (const [name, fn, values, expected] of [
  ['ties share a maximum', (x) => x.max(), [3, 1, 3], [0.5, 0, 0.5]],
  ['infinite ties share a minimum', (x) => x.min(), [-Infinity, 1, -Infinity], [0.5, 0, 0.5]],
  ['a NaN takes the gradient of a maximum', (x) => x.max(), [3, NaN, 4], [0, 1, 0]],
  ['a product with one zero', (x) => x.prod(), [2, 0, 3], [0, 6, 0]],
  ['a product with two zeros', (x) => x.prod(), [0, 5, 0], [0, 0, 0]],
  ['a product that underflows', (x) => x.prod(), [2 ** -100, 2 ** -90], [2 ** -90, 2 ** -100]],
  ['running products with zeros', (x) => x.cumprod(), [2, 0, 3, 0], [1, 8, 0, 0]],
  ['a norm of zero', (x) => x.norm(), [0, 0], [0, 0]],
  ['a tiny norm', (x) => x.norm(), [2 ** -140, 0], [1, 0]],
  ['a huge norm', (x) => x.norm(), [0, -(2 ** 120)], [0, -1]],
  ['the deviation of a constant', (x) => x.std(), [0.1, 0.1, 0.1], [0, 0, 0]],
  ['the latest tie holds a running maximum', (x) => x.cummax(), [2, 1, 2, 0], [2, 0, 2, 0]],
  ['a sort keeps ties in order', (x) => x.sort().mul(WEIGHTS), [2, 1, 2, 1], [100, 1, 1000, 10]],
  ['an unused norm that is infinite', (x) => x.norm().mul(0), [Infinity, 1], [0, 0]],
])
  test(name, () => {
    const gradient = grad((x) => fn(x).sum())(Tensor.from(values));
    assert.ok(gradient.equals(Tensor.from(expected)), `${gradient}`);
  });

test('the second derivatives of a product hold at zeros', () => {
  const second = hessian((x) => x.prod())(Tensor.from([0, 5, 0]));
  assert.ok(second.flatten().equals(Tensor.from([0, 0, 5, 0, 0, 0, 5, 0, 0])), `${second}`);
});

test('counts past the range of halves still divide', () => {
  const x = Tensor.ones([2 ** 17], 'fp16');
  for (const name of ['mean', 'max'])
    assert.equal(grad((y) => y[name]())(x).get(0), 2 ** -17, name);
});
