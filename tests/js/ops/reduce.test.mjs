import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { assertTensor, assertValues } from '../support/assertions.mjs';
import { cast, DTYPES, FLOATS, INFO, INTEGERS } from '../support/dtypes.mjs';
import { createRandom } from '../support/random.mjs';
import { range, reduce, sizeOf } from '../support/reference.mjs';
import { counting, LAYOUTS, randomArray, tensorOf, valuesOf } from '../support/tensors.mjs';

// biome-ignore lint/complexity/useMathMinMax: Math.max refuses bigints
const largest = (values) => values.reduce((best, value) => (value > best ? value : best));
const FOLDS = {
  sum: (values) => values.reduce((sum, value) => sum + BigInt(value), 0n),
  max: largest,
  argmax: (values) => values.indexOf(largest(values)),
};

function resultType(op, dtype) {
  if (op === 'argmax' || (op === 'sum' && dtype === 'bool')) return 'int32';
  if (op === 'max' || FLOATS.includes(dtype)) return dtype;
  return INFO[dtype].signed ? 'int64' : 'uint64';
}

function check(op, tensor, array, axis, label) {
  const dtype = resultType(op, tensor.dtype);
  const axes = axis === undefined ? range(tensor.ndim) : [axis].flat();
  const expected = reduce(array, axes, (values) => cast(FOLDS[op](values), dtype));
  assertTensor(tensor[op](axis), expected, dtype, `${op} of ${label} [${array.shape}] on ${axis}`);
}

describe('sum, max and argmax', () => {
  for (const dtype of DTYPES) {
    it(`reduce ${dtype} along any axes in every layout`, () => {
      const array = randomArray(createRandom(1), [3, 5, 19], -9, 9, dtype);
      for (const [layout, make] of Object.entries(LAYOUTS)) {
        const tensor = make(array, dtype);
        for (const axis of [undefined, 0, 1, 2, [0, 1], [2, 0], [1, 2], []]) {
          const ops = Array.isArray(axis) ? ['sum', 'max'] : Object.keys(FOLDS);
          for (const op of ops) check(op, tensor, array, axis, layout);
        }
      }
    });
  }

  it('are right at lengths around vectors and blocks, on all-negative values', () => {
    const random = createRandom(2);
    for (const dtype of ['fp32', 'fp64', 'fp16', 'int16']) {
      for (const length of [1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 33, 127, 129, 1025, 4099]) {
        for (const shape of [
          [3, length],
          [length, 3],
        ]) {
          const array = randomArray(random, shape, -999, -1, dtype);
          const tensor = tensorOf(array, dtype);
          for (const op of Object.keys(FOLDS)) {
            for (const axis of [undefined, 0, 1]) check(op, tensor, array, axis, dtype);
          }
        }
      }
    }
  });

  it('take negative axes, keepDims, and options in place of the axis', () => {
    const tensor = counting([2, 3, 4]);
    for (const op of Object.keys(FOLDS)) {
      assert.deepEqual(tensor[op](-1).toArray(), tensor[op](2).toArray());
      assert.deepEqual(tensor[op](-2, { keepDims: true }).shape, [2, 1, 4]);
      assert.deepEqual(tensor[op]({ keepDims: true }).shape, [1, 1, 1]);
    }
  });

  it('reduce a 0-d tensor', () => {
    const one = Tensor.ones([]);
    assert.deepEqual([one.sum(), one.max(), one.argmax()].map(valuesOf), [[1], [1], [0]]);
  });

  it('give zeros for a sum of nothing, and nothing for no rows', () => {
    const empty = Tensor.zeros([0, 3]);
    assert.deepEqual(empty.sum(0).toArray(), [0, 0, 0]);
    assert.equal(empty.sum().item(), 0);
    for (const op of Object.keys(FOLDS)) assert.deepEqual(empty[op](1).shape, [0]);
  });

  it('find the extremes of each dtype', () => {
    for (const dtype of [...FLOATS, ...INTEGERS]) {
      const { min = -Infinity, max = Infinity } = INFO[dtype];
      const [low, high] = [cast(min, dtype), cast(max, dtype)];
      const tensor = Tensor.from([Array(17).fill(low), Array(17).fill(low).with(9, high)], dtype);
      assertValues(valuesOf(tensor.max(1)), [low, high], dtype);
      assertValues(valuesOf(tensor.argmax(1)), [0, 9], dtype);
    }
  });
});

describe('NaN', () => {
  for (const dtype of FLOATS) {
    it(`in ${dtype} wins from each place, along either axis`, () => {
      for (const n of [4, 17, 70]) {
        // Row i has its first NaN in place i, and so has column i.
        const rows = range(n).map((i) => range(n).map((j) => (i === j ? NaN : j)));
        for (const axis of [0, 1]) {
          const tensor = Tensor.from(rows, dtype);
          assertValues(valuesOf(tensor.sum(axis)), Array(n).fill(NaN), 'sum');
          assertValues(valuesOf(tensor.max(axis)), Array(n).fill(NaN), 'max');
          assertValues(valuesOf(tensor.min(axis)), Array(n).fill(NaN), 'min');
          assertValues(valuesOf(tensor.argmax(axis)), range(n), 'argmax');
        }
      }
    });

    it(`in ${dtype} does not come of both infinities, or of a NaN in another row`, () => {
      const row = (changes) => Object.assign(range(70), changes);
      const rows = [row({ 3: Infinity, 7: -Infinity }), row({ 40: NaN }), row({})];
      const tensor = Tensor.from(rows, dtype);
      assertValues(valuesOf(tensor.max(1)), [Infinity, NaN, 69], 'max');
      assertValues(valuesOf(tensor.min(1)), [-Infinity, NaN, 0], 'min');
    });
  }

  it('gives argmax its first place, even after infinity', () => {
    assert.equal(Tensor.from([2, NaN, 7, NaN]).argmax().item(), 1);
    const values = Array(9000).fill(Infinity).fill(NaN, 4999);
    assert.equal(Tensor.from(values).argmax().item(), 4999);
  });
});

describe('sum accuracy', () => {
  const N = 2 ** 19;

  // A running fp32 sum of this many tenths is off by 5e-3; a pairwise one by about 1e-7.
  for (const [name, shape, sum] of [
    ['a vector', [N], (t) => t.sum()],
    ['the last axis', [3, N], (t) => t.sum(1)],
    ['the first axis', [N, 3], (t) => t.sum(0)],
    ['the first axis of wide rows', [N / 8, 37], (t) => t.sum(0)],
    ['a middle axis', [2, N, 2], (t) => t.sum(1)],
    ['two separated axes', [N / 2, 3, 2], (t) => t.sum([0, 2])],
    ['a transposed view', [N, 3], (t) => t.T.sum(1)],
    ['many short strided rows', [N / 2, 3], (t) => t.slice(':', ':2').sum()],
  ]) {
    it(`is pairwise or better along ${name}`, () => {
      const tenths = Tensor.from(new Float32Array(sizeOf(shape)).fill(0.1), { shape, copy: true });
      const count = sum(Tensor.ones(shape, 'bool')).max().item();
      assert.ok([N, N / 8].includes(count));
      const exact = count * Math.fround(0.1);
      for (const value of valuesOf(sum(tenths))) {
        assert.ok(Math.abs(value / exact - 1) < 2e-6, `${value}, expected ${exact}`);
      }
    });
  }

  it('halves accumulate in fp32 and round once', () => {
    for (const dtype of ['fp16', 'bf16']) {
      assert.deepEqual(valuesOf(Tensor.ones([8192, 2], dtype).sum(0)), [8192, 8192]);
    }
    assert.equal(Tensor.from([60000, 60000, -60000], 'fp16').sum().item(), 60000);
  });

  it('integers neither wrap early nor pass through floats', () => {
    assert.equal(Tensor.from([2e9, 2e9], 'int32').sum().item(), 4000000000n);
    assert.equal(
      Tensor.from([2n ** 62n, 1n], 'int64')
        .sum()
        .item(),
      2n ** 62n + 1n,
    );
    assert.equal(
      Tensor.from([2n ** 62n, 2n ** 62n + 1n], 'int64')
        .argmax()
        .item(),
      1,
    );
    assert.equal(Tensor.from(new Uint8Array(70000).fill(255)).sum().item(), 17850000n);
  });
});
