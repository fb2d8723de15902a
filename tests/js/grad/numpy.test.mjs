// Every function of `numpy` has the gradient that central differences give, or has no floats to vary.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Tensor } from 'synor-tensor';
import { grad } from 'synor-tensor/grad';
import * as np from 'synor-tensor/numpy';
import { checkGradients } from './differences.mjs';
import { CASES, DISCRETE, FUNCTIONS, UNCOMPILED, WITHOUT_FLOATS } from './numpy-cases.mjs';

const doubles = (values) => Tensor.from(values, 'fp64');
const gradientOf = (fn, values, dtype = 'fp64') =>
  grad((x) => fn(x).sum())(Tensor.from(values, dtype)).toArray();

test('every function is in one table', () => {
  const listed = [...Object.keys(CASES), ...Object.keys(DISCRETE), ...WITHOUT_FLOATS];
  assert.deepEqual(listed.sort(), Object.keys(FUNCTIONS).sort());
});

for (const [name, calls] of Object.entries(CASES))
  test(name, () => {
    for (const [fn, ...makers] of calls)
      checkGradients(fn, () => makers.map((make) => make()), {
        compiles: !UNCOMPILED.includes(name),
      });
  });

test('the discrete functions give no floats, and run under grad', () => {
  for (const [name, fn] of Object.entries(DISCRETE)) {
    const checked = (x) => {
      for (const result of [fn(x)].flat())
        assert.match(result.dtype ?? typeof result, /^(bool|int)/, name);
      return x;
    };
    assert.deepEqual(gradientOf(checked, [0, 1, 2]), [1, 1, 1], name);
  }
});

test('a NaN that is passed over gets no gradient, even in a slice that has nothing else', () => {
  const rows = [
    [1, NaN, 3],
    [NaN, NaN, NaN],
  ];
  const expected = {
    nansum: [1, 0, 1],
    nanmean: [0.5, 0, 0.5],
    nanmedian: [0.5, 0, 0.5],
    nanmin: [1, 0, 0],
    nanmax: [0, 0, 1],
    nanvar: [-1, 0, 1],
    nanstd: [-0.5, 0, 0.5],
  };
  for (const dtype of ['fp64', 'fp32', 'fp16', 'bf16'])
    for (const [name, row] of Object.entries(expected))
      assert.deepEqual(
        gradientOf((x) => FUNCTIONS[name](x, 1), rows, dtype),
        [row, [0, 0, 0]],
        `${name} of ${dtype}`,
      );
});

test('extremes share among ties, and a spread of 0 has the gradient 0', () => {
  assert.deepEqual(gradientOf(np.nanmax, [2, NaN, 2, 1]), [0.5, 0, 0.5, 0]);
  assert.deepEqual(gradientOf(np.nanstd, [2, NaN, 2]), [0, 0, 0]);
});

test('a NaN that spoils a median takes its gradient', () => {
  assert.deepEqual(gradientOf(np.median, [1, NaN, 3]), [0, 1, 0]);
});

test('at the ends of its range, a quantile has the slope of the inner side', () => {
  assert.deepEqual(
    gradientOf((q) => np.quantile([7, 1, 2], q), [0, 1]),
    [2, 10],
  );
});

test('a partition of a long line sends each gradient to where its element was', () => {
  const x = Tensor.arange(3000, 'fp64').mul(7919).mod(3001);
  assert.ok(grad((a) => np.partition(a, [5, 1500]).square().sum())(x).equals(x.mul(2)));
});

test('logsumexp shares among terms that differ by less than rounding, and skips -Infinity', () => {
  assert.deepEqual(gradientOf(np.logsumexp, [0, -1e-9, -Infinity], 'fp32'), [0.5, 0.5, 0]);
});

test('a weight of 0 in a covariance has a gradient', () => {
  // With weights [1, 1, w], the variance is (2 + 9w) / (2 + w) - (3w / (2 + w))².
  const variance = (aweights) => np.cov(doubles([-1, 1, 3]), { aweights, bias: true });
  assert.deepEqual(gradientOf(variance, [1, 1, 0]), [0, 0, 4]);
});

test('weights on the edges of a histogram count in their bins, and those outside in none', () => {
  const weighed = (weights) =>
    np.histogram([0, 1, 2, -1, 3, NaN], [0, 1, 2], { weights }).counts.mul(doubles([5, 7]));
  assert.deepEqual(gradientOf(weighed, [1, 1, 1, 1, 1, 1]), [5, 7, 7, 0, 0, 0]);
});

test('interp has a finite slope on knots, also on repeated ones', () => {
  const line = (x) => np.interp(x, [0, 1, 1, 2, 2], [0, 3, 5, 4, 9]);
  assert.deepEqual(gradientOf(line, [0, 1, 2, Infinity]), [3, -1, 0, 0]);
});

test('empty tensors have empty gradients', () => {
  const functions = [
    np.nansum,
    np.nanmean,
    np.nanvar,
    np.nanstd,
    np.median,
    np.nanmedian,
    np.logsumexp,
    (x) => np.interp(x, [0, 1], [2, 3]),
    (x) => np.histogram(x, 2, { weights: x }).counts,
    (x) => np.histogram(x).edges,
  ];
  for (const fn of functions) assert.deepEqual(gradientOf(fn, []), []);
});

test('gradients have the dtype of a narrow input, beside operands of other dtypes', () => {
  const integers = Tensor.from([1, 2], 'int32');
  const cases = [
    [(x) => np.convolve(x, integers), [3, 3, 3]],
    [(x) => np.interp(x, [0, 4], integers), [0.25, 0.25, 0.25]],
    [(x) => np.interp(integers, [0, 2, 4], x), [0.5, 1.5, 0]],
    [(x) => np.quantile(x, 0.25), [0.5, 0, 0.5]],
    [(x) => np.quantile(integers, x.div(4)), [0.25, 0.25, 0.25]],
    [(x) => np.partition(x, 1).slice(1), [0, 0, 1]],
    [(x) => np.index(x.unsqueeze(0), [0, 0], [2, 2]), [0, 0, 2]],
    [(x) => np.indexPut(np.zeros([1, 2], 'fp64'), [0, [1, 1, 0]], x), [0, 1, 1]],
    [(x) => np.histogram(x, 2, { weights: x }).counts, [1, 1, 1]],
    [(x) => np.histogram(x, 2).edges, [1.5, 1.5, 0]],
  ];
  for (const dtype of ['fp32', 'fp16', 'bf16'])
    for (const [fn, expected] of cases) {
      const found = grad((x) => fn(x).sum())(Tensor.from([1, 3, 2], dtype));
      assert.deepEqual([found.dtype, found.toArray()], [dtype, expected], `${fn}`);
    }
});

test('a 0-d tensor is its own statistic', () => {
  for (const name of ['median', 'nanmedian', 'nansum', 'nanmean', 'nanmax', 'logsumexp'])
    assert.equal(gradientOf(FUNCTIONS[name], 2), 1, name);
});

test('an option that must be a number refuses a tensor, and so cannot lose its gradient', () => {
  const calls = {
    trapezoid: (dx) => np.trapezoid([1, 2], { dx }),
    unwrap: (period) => np.unwrap([1, 9], { period }),
    interp: (period) => np.interp(1, [0, 1], [0, 1], { period }),
    nanToNum: (nan) => np.nanToNum([NaN], { nan }),
  };
  for (const [name, fn] of Object.entries(calls))
    assert.throws(() => gradientOf(fn, 2), {
      message: new RegExp(`^${name}: .* must be a number`),
    });
});
