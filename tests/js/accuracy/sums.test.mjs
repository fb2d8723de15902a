// Long sums do not drift, and reductions give the answers that fit, however the data is scaled.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { scope, Tensor } from 'synor-tensor';
import { attention, conv2d, linear } from 'synor-tensor/nn';
import { assertFails, assertRelative } from '../support/assertions.mjs';
import { ratio } from '../support/exact.mjs';
import { createRandom } from '../support/random.mjs';

const TENTH = Math.fround(0.1);
const tenths = (shape, dtype) => Tensor.full([], 0.1, dtype).expand(shape).contiguous();
const assertAll = (tensor, value, tolerance, label) =>
  assertRelative(tensor, Array(tensor.size).fill(value), tolerance, label);

describe('a long product', () => {
  it('of 20 million ones is exact', () => {
    const ones = Tensor.ones([2e7]);
    assert.equal(ones.matmul(ones).item(), 2e7);
  });

  for (const [rows, depth, cols] of [
    [1, 1e6, 1],
    [1, 100_003, 40],
    [3, 100_003, 9],
    [15, 50_000, 24],
    [33, 50_000, 33],
    [40, 8000, 40],
    [300, 20_000, 300],
  ]) {
    it(`of ${rows}×${depth}×${cols} does not drift, in any layout`, () =>
      scope(() => {
        const [a, b] = [tenths([rows, depth]), Tensor.ones([depth, cols])];
        for (const right of [b, b.T.contiguous().T])
          assertAll(a.matmul(right), depth * TENTH, 2e-5);
        const layer = linear(a, b.T, Tensor.full([cols], -100), { activation: 'relu' });
        assertAll(layer, depth * TENTH - 100, 2e-5, 'linear');
      }));
  }

  it('keeps its batches apart, and writes to a strided out', () => {
    const a = Tensor.arange(1, 7, 'fp64').reshape([2, 1, 3, 1]).expand([2, 1, 3, 30_001]);
    const b = Tensor.from([1, 10], 'fp64').reshape([2, 1, 1]).expand([2, 30_001, 1]);
    const out = Tensor.zeros([1, 3, 2, 2], 'fp64').T;
    const expected = [1, 2, 3, 10, 20, 30, 4, 5, 6, 40, 50, 60].map((x) => x * 30_001);
    assertRelative(a.matmul(b, { out }), expected, 0);
  });

  it('in a convolution or in attention does not drift', () => {
    assertAll(conv2d(tenths([1, 2e5, 1, 2]), Tensor.ones([4, 2e5, 1, 1])), 2e5 * TENTH, 2e-5);
    const keys = tenths([1, 1, 2e5, 8]);
    for (const queries of [1, 9])
      assertAll(attention(Tensor.ones([1, 1, queries, 8]), keys, keys), TENTH, 3e-5);
  });
});

describe('a running sum', () => {
  const alongEachAxis = (line) => [
    line.cumsum(),
    ...[2, 5, 8].map((n) => line.unsqueeze(1).expand([-1, n]).cumsum(0).slice(':', 1)),
  ];

  it('does not drift', () => {
    for (const sums of alongEachAxis(tenths([1e6]))) assert.equal(sums.get(999_999), 100_000);
    for (const sums of alongEachAxis(tenths([1e6], 'fp64')))
      assertRelative([sums.get(999_999)], [100_000], 1e-15);
  });

  it('keeps a small term after a large one cancels, wherever that falls', () => {
    for (const [dtype, large] of [
      ['fp32', 1e8],
      ['fp32', 2 ** 100],
      ['bf16', 2 ** 100],
      ['fp64', 1e300],
    ]) {
      for (let before = 0; before < 9; before++) {
        const line = Tensor.from(
          [-large, ...Array(before).fill(0), large, 1, 2, ...Array(33).fill(0)],
          dtype,
        );
        for (const sums of alongEachAxis(line))
          assertRelative(sums.slice('-36:'), [0, 1, ...Array(34).fill(3)], 0, dtype);
      }
    }
  });

  it('is the rounded exact sum along any axis', () => {
    const numbers = createRandom(3).ints(9001, -(2 ** 23), 2 ** 23);
    let total = 0;
    const expected = numbers.map((x) => {
      total += x;
      return Math.fround(total);
    });
    for (const sums of alongEachAxis(Tensor.from(numbers))) assertRelative(sums, expected, 0);
  });

  it('or product comes back from beyond fp32', () => {
    const big = 2 ** 127;
    assertRelative(Tensor.from([big, big, -big, 0, 0]).cumsum(), [big, Infinity, big, big, big], 0);
    assertRelative(Tensor.from([big, big, 2 ** -128]).cumprod(), [big, Infinity, big / 2], 0);
  });
});

it('many values added to one place do not drift', () => {
  const [places, target] = [Tensor.zeros([1e6], 'int32'), Tensor.zeros([1])];
  assert.equal(target.scatterAdd(places, 0.1).item(), 100_000);
  assertAll(Tensor.zeros([1, 16]).indexAdd(places.slice(':100000'), 0.1), 10_000, 0);
});

describe('on badly scaled data', () => {
  /** For whole numbers, as if they were times 2^exponent. */
  function exactly(numbers, exponent) {
    const [count, scale] = [BigInt(numbers.length), 2 ** exponent];
    const sum = numbers.reduce((a, x) => a + BigInt(x), 0n);
    const squares = numbers.reduce((a, x) => a + BigInt(x) ** 2n, 0n);
    const variance = ratio(count * squares - sum * sum, count * count);
    return {
      sum: Number(sum) * scale,
      mean: ratio(sum, count) * scale,
      norm: Math.sqrt(Number(squares)) * scale,
      std: Math.sqrt(variance) * scale,
      var: variance * scale * scale,
    };
  }

  const FORMATS = {
    fp32: {
      digits: 24,
      exponents: [-140, -100, -80, -60, 0, 30, 60, 103],
      tolerance: 1e-6,
      round: Math.fround,
      least: 2 ** -126,
    },
    fp64: {
      digits: 53,
      exponents: [-1060, -700, -540, -300, 0, 470, 700, 970],
      tolerance: 2e-15,
      round: Number,
      least: 2 ** -1022,
    },
  };

  for (const [dtype, { digits, exponents, tolerance, round, least }] of Object.entries(FORMATS)) {
    it(`each ${dtype} statistic has a small relative error, whatever its neighbours are`, () => {
      const random = createRandom(digits);
      for (const length of [2, 7, 33, 500, 5000]) {
        const lines = exponents.flatMap((exponent) =>
          [0, 2, 1000, 2 ** (digits - 8), 2 ** (digits - 1)].map((spread) => {
            const base = random.int(2 ** (digits - 2), 2 ** (digits - 1) - 1);
            return { exponent, numbers: random.ints(length, base, base + spread) };
          }),
        );
        const rows = Tensor.from(
          lines.map(({ numbers, exponent }) => numbers.map((x) => x * 2 ** exponent)),
          dtype,
        );
        const expected = lines.map(({ numbers, exponent }) => exactly(numbers, exponent));
        for (const op of Object.keys(expected[0])) {
          const alone = Tensor.stack([...rows].map((row) => row[op]()));
          for (const result of [rows[op](1), rows.T.contiguous()[op](0), alone]) {
            for (const [i, value] of result.toTypedArray().entries()) {
              const wanted = round(expected[i][op]);
              const label = `${op} of ${length} at 2^${lines[i].exponent}`;
              if (wanted && wanted < least)
                assert.ok(Math.abs(value - wanted) <= least * tolerance, label);
              else assertRelative([value], [wanted], tolerance, label);
            }
          }
        }
      }
    });
  }

  it('the reported cases hold', () => {
    assertRelative(
      Tensor.from([
        [3e20, 4e20],
        [3e-25, 4e-25],
      ]).norm(1),
      [5e20, 5e-25],
      1e-7,
    );
    const large = Tensor.from([2e38, 2e38]);
    assert.deepEqual([large.mean().item(), large.std().item()], [Math.fround(2e38), 0]);
    for (const dtype of ['fp32', 'fp64', 'fp16', 'bf16'])
      assert.equal(Tensor.full([7], 1000.1, dtype).std().item(), 0);
  });

  it('a sum or product may leave the range on its way', () => {
    for (const [dtype, big] of [
      ['fp32', 2 ** 127],
      ['bf16', 2 ** 127],
      ['fp64', 2 ** 1023],
    ]) {
      for (const half of [2, 64]) {
        const twoHalves = (first, second, last) =>
          Tensor.from([...Array(half).fill(first), ...Array(half).fill(second), last], dtype);
        assert.equal(twoHalves(big, -big, big).sum().item(), big);
        assert.equal(
          twoHalves(big, 2 / big, 2 ** -half)
            .prod()
            .item(),
          1,
        );
        assert.equal(
          twoHalves(2 / big, big, -(2 ** -half))
            .prod()
            .item(),
          -1,
        );
        assert.equal(twoHalves(big, big, 0).prod().item(), 0);
      }
    }
  });

  it('infinities and NaN still come through', () => {
    for (const dtype of ['fp32', 'fp64']) {
      const rows = Tensor.from(
        [
          [1, Infinity],
          [1, NaN],
          [Infinity, -Infinity],
          [0, 0],
        ],
        dtype,
      );
      assertRelative(rows.sum(1), [Infinity, NaN, NaN, 0], 0);
      assertRelative(rows.norm(1), [Infinity, NaN, Infinity, 0], 0);
      assertRelative(rows.std(1), [NaN, NaN, NaN, 0], 0);
      assertRelative(rows.prod(1), [Infinity, NaN, -Infinity, 0], 0);
    }
  });

  it('a range may be wider than the largest double', () => {
    assert.deepEqual(
      Tensor.linspace(-1.5e308, 1.5e308, 3, 'fp64').toArray(),
      [-1.5e308, 0, 1.5e308],
    );
    assert.deepEqual(Tensor.linspace(1.5e308, -1.5e308, 2, 'fp64').toArray(), [1.5e308, -1.5e308]);
    assert.deepEqual(
      Tensor.arange(-1.5e308, 1.6e308, 1.5e308, 'fp64').toArray(),
      [-1.5e308, 0, 1.5e308],
    );
    assertFails(() => Tensor.linspace(0, Infinity), 'argument', 'finite');
  });
});

describe('integers keep their last digits', () => {
  const long = (values, dtype = 'int64') => Tensor.from(values, dtype);
  const EXACT = { rtol: 0, atol: 0 };

  it('in allClose', () => {
    const odd = long([2n ** 53n + 1n]);
    for (const even of [
      long([2n ** 53n]),
      long([2n ** 53n], 'uint64'),
      long([2 ** 53], 'fp64'),
      2n ** 53n,
      2 ** 53,
    ]) {
      assert.equal(odd.allClose(even, EXACT), false);
      assert.equal(odd.allClose(even, { rtol: 0, atol: 1 }), true);
    }
    assert.equal(odd.allClose(2n ** 53n + 2n, { rtol: 0, atol: 1 }), true);
    assert.equal(long([-1n]).allClose(long([-1 - 2 ** -50], 'fp64'), EXACT), false);
    assert.equal(
      long([2n ** 64n - 1n], 'uint64').allClose(2n ** 64n - 3n, { rtol: 0, atol: 1 }),
      false,
    );
    assert.equal(long([-1n]).allClose(long([2n ** 64n - 1n], 'uint64')), false);
    assert.deepEqual(
      [odd.allClose(odd, EXACT), odd.allClose(Infinity), odd.allClose(NaN)],
      [true, false, false],
    );
  });

  it('in a spread', () => {
    assert.equal(
      long([-(2n ** 62n), -(2n ** 62n) + 1n])
        .std()
        .item(),
      0.5,
    );
    assert.equal(
      long([2n ** 64n - 1n, 2n ** 64n - 5n], 'uint64')
        .var()
        .item(),
      4,
    );
  });

  it('in clamp, where a bound may be past the dtype', () => {
    const bytes = long([0, 7, 255], 'uint8');
    for (const clamped of [bytes.clamp(-5, 300), bytes.clamp(-5), bytes.clamp(null, 2n ** 70n)])
      assert.deepEqual([clamped.dtype, clamped.toArray()], ['uint8', [0, 7, 255]]);
    assert.deepEqual(bytes.clamp(-5, 9).toArray(), [0, 7, 9]);
    assert.deepEqual(
      long([2n ** 63n - 1n])
        .clamp(-1e30, 1e30)
        .toArray(),
      [2n ** 63n - 1n],
    );
    assertFails(() => bytes.clamp(300, 400), 'dtype', '300');
  });
});
