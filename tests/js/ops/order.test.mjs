import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { assertFails, assertTensor, assertValues } from '../support/assertions.mjs';
import { cast, DTYPES, edgeValues, FLOATS, INFO } from '../support/dtypes.mjs';
import { range, sizeOf, stridesOf } from '../support/reference.mjs';
import { tensorOf, valuesOf } from '../support/tensors.mjs';

const SHAPES = [
  [0],
  [2, 0],
  [1],
  [64, 1],
  [9, 1, 4],
  [33],
  [4099],
  [600, 3],
  [3, 601],
  [700, 8],
  [5, 2, 3],
  [2, 9, 7],
];
const scramble = (i) => Math.imul(Math.imul(i + 1, 0x9e3779b1) >>> 7, 0x85ebca6b + 2 * i) >>> 4;
const isNan = (value) => Number.isNaN(value);
const compare = (a, b) => isNan(a) - isNan(b) || (a > b) - (a < b);
const orderOf = (line, sign) => range(line.length).sort((i, j) => sign * compare(line[i], line[j]));

function generate(shape, dtype, valueAt) {
  return { shape, values: range(sizeOf(shape)).map((i) => cast(valueAt(scramble(i), i), dtype)) };
}

function mapLines({ shape, values }, axis, transform, kept = shape[axis]) {
  const step = stridesOf(shape)[axis];
  const result = [];
  for (const outer of range(sizeOf(shape.slice(0, axis)))) {
    for (const inner of range(step)) {
      const line = range(shape[axis]).map((i) => values[(outer * shape[axis] + i) * step + inner]);
      const mapped = transform(line);
      for (const i of range(kept)) result[(outer * kept + i) * step + inner] = mapped[i];
    }
  }
  return { shape: shape.with(axis, kept), values: result };
}

function totalType(op, dtype) {
  if (FLOATS.includes(dtype)) return dtype;
  if (dtype === 'bool') return op === 'cumsum' ? 'int32' : 'int64';
  return INFO[dtype].signed ? 'int64' : 'uint64';
}

describe('scans', () => {
  const SCANS = {
    cumsum: [(a, b) => a + b, (bits) => bits % 7],
    cumprod: [(a, b) => a * b, (bits, i) => (i % 997 === 2 ? 2 : bits % 2 ? 1 : -1)],
    cummin: [(a, b) => (compare(b, a) < 0 ? b : a), (bits) => (bits % 2001) - 1000],
    cummax: [(a, b) => (compare(b, a) > 0 ? b : a), (bits) => (bits % 2001) - 1000],
  };
  for (const [op, [combine, valueAt]] of Object.entries(SCANS)) {
    it(`${op} runs along every axis in every dtype`, () => {
      for (const dtype of DTYPES) {
        const result = op === 'cumsum' || op === 'cumprod' ? totalType(op, dtype) : dtype;
        const widen = (value) => (FLOATS.includes(dtype) ? value : cast(value, result));
        const running = (line) => {
          let total;
          return line.map((value, i) => {
            total = widen(i ? combine(total, widen(value)) : value);
            return cast(total, result);
          });
        };
        for (const shape of SHAPES) {
          const array = generate(shape, dtype, valueAt);
          for (const axis of shape.keys()) {
            const actual = tensorOf(array, dtype)[op](axis);
            assertTensor(actual, mapLines(array, axis, running), result, `${dtype} [${shape}]`);
          }
        }
      }
    });
  }

  it('keeps a NaN to the end', () => {
    const tensor = Tensor.from([1, 1, NaN, 9, -9, 0]);
    for (const op of ['cummin', 'cummax'])
      assertValues(valuesOf(tensor[op]()), [1, 1, NaN, NaN, NaN, NaN]);
  });

  it('does not overflow a product that has reached zero', () => {
    assertValues(valuesOf(Tensor.from([0, 1, 1e30, 1e30]).cumprod()), [0, 0, 0, 0]);
  });
});

describe('sorts', () => {
  for (const dtype of DTYPES) {
    it(`orders ${dtype} stably, with NaN as the largest and both zeros equal`, () => {
      const edges = edgeValues(dtype);
      const patterns = [
        (bits) => (bits % 3 ? (bits - 2 ** 27) / 4097 : edges[bits % edges.length]),
        (bits) => bits % 3,
        (_, i) => i,
      ];
      for (const array of SHAPES.flatMap((s) => patterns.map((at) => generate(s, dtype, at)))) {
        const tensor = tensorOf(array, dtype);
        for (const [axis, length] of array.shape.entries()) {
          const check = (values, indices, sign, k) => {
            const order = (line) => orderOf(line, sign);
            const sorted = (line) => order(line).map((i) => line[i]);
            const label = `${sign * k} of [${array.shape}] on ${axis}`;
            assertTensor(values, mapLines(array, axis, sorted, k), dtype, label);
            assertTensor(indices, mapLines(array, axis, order, k), 'int32', label);
          };
          check(tensor.sort(axis), tensor.argsort(axis), 1, length);
          for (const k of new Set([Math.min(3, length), length >> 3, length])) {
            const { values, indices } = tensor.topk(k, axis);
            check(values, indices, -1, k);
          }
        }
      }
    });
  }

  it('keeps the bits of zeros and NaNs', () => {
    const bits = Uint32Array.of(0xffc00001, 0, 0x7fc00002, 0x80000000, 0xbf800000);
    const sorted = Tensor.from(new Float32Array(bits.buffer)).sort().toTypedArray();
    const expected = Uint32Array.of(0xbf800000, 0, 0x80000000, 0xffc00001, 0x7fc00002);
    assert.deepEqual(new Uint32Array(sorted.buffer), expected);
  });

  it('keeps those bits, and their order, going down', () => {
    const bits = Uint32Array.of(0xffc00001, 0, 0x7fc00002, 0x80000000, 0xbf800000);
    const sorted = Tensor.from(new Float32Array(bits.buffer)).sort({ descending: true });
    const expected = Uint32Array.of(0xffc00001, 0x7fc00002, 0, 0x80000000, 0xbf800000);
    assert.deepEqual(new Uint32Array(sorted.toBytes().buffer), expected);
  });

  it('takes the smallest of a long line, where NaN is last and ties keep their order', () => {
    const values = range(5000).map((i) => (i % 7 ? (i * 37) % 1009 : NaN));
    const order = range(5000)
      .filter((i) => i % 7)
      .sort((i, j) => values[i] - values[j]);
    assertValues(
      valuesOf(Tensor.from(values).topk(12, { largest: false }).indices),
      order.slice(0, 12),
    );
  });

  it('refuses a k that the axis cannot give', () => {
    for (const k of [-1, 3])
      assertFails(() => Tensor.ones([2]).topk(k), 'argument', 'topk', `${k}`);
  });
});

describe('scans and sorts', () => {
  for (const op of ['cumsum', 'cumprod', 'cummin', 'cummax', 'sort', 'argsort']) {
    it(`${op} takes views and 0-d tensors, and checks its axis`, () => {
      const view = tensorOf(generate([5, 7], 'fp32', (bits) => bits % 9)).permute([1, 0]);
      assert.deepEqual(view[op]().toArray(), view.clone()[op]().toArray());
      assert.equal(Tensor.ones([])[op](0).toArray(), op === 'argsort' ? 0 : 1);
      assertFails(() => view[op](2), 'index', op, 'axis 2');
    });
  }
});
