// The layers on badly scaled data, against their formulas in fp64, by relative error.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import * as nn from 'synor-tensor/nn';
import { assertRelative } from '../support/assertions.mjs';
import { createRandom } from '../support/random.mjs';

const random = createRandom(11);
const draw = (count, make) => Array.from({ length: count }, (_, i) => Math.fround(make(i)));
const total = (list) => list.reduce((a, b) => a + b, 0);

/** P(X > x) for x from 0.5 up, by Laplace's continued fraction. */
function normalTail(x) {
  let fraction = x;
  for (let k = 4000; k; k--) fraction = x + k / fraction;
  return Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI) / fraction;
}

describe('an activation keeps the digits of its tail', () => {
  const sigmoid = (x) => 1 / (1 + Math.exp(-x));
  for (const [name, run, formula, least] of [
    ['gelu', nn.gelu, (x) => x * normalTail(-x), -12],
    [
      'gelu by tanh',
      (x) => nn.gelu(x, { approximate: 'tanh' }),
      (x) => x * sigmoid(Math.sqrt(8 / Math.PI) * (x + 0.044715 * x ** 3)),
      -9.5,
    ],
    ['sigmoid', nn.sigmoid, sigmoid, -85],
    ['silu', nn.silu, (x) => x * sigmoid(x), -85],
  ]) {
    it(name, () => {
      const values = draw(1000, () => -0.5 + random.next() * least);
      assertRelative(run(Tensor.from(values)), values.map(formula), 3e-5);
      // A value's bits do not depend on how far out its neighbours are.
      const [sorted, results] = [Tensor.from(values).sort(), run(Tensor.from(values))];
      assert.ok(run(sorted).equals(results.take(Tensor.from(values).argsort())));
    });
  }

  it('gelu(-5)', () => assertRelative(nn.gelu(Tensor.scalar(-5)), [-1.4332579e-6], 3e-6));
});

it('softmax and logSoftmax keep their digits beside a likely class', () => {
  for (const length of [2, 3, 40, 3000]) {
    for (const gap of [0, 3, 18, 60]) {
      const [offset, top] = [random.pick([0, -300, 1000]), random.int(0, length - 1)];
      const row = draw(length, (i) => offset + (i === top ? 0 : -gap - 4 * random.next()));
      const others = total(row.map((x, i) => (i === top ? 0 : Math.exp(x - offset))));
      const logs = row.map((x) => x - offset - Math.log1p(others));
      assertRelative(nn.logSoftmax(Tensor.from(row)), logs, 1e-5, 'logSoftmax');
      assertRelative(nn.softmax(Tensor.from(row)), logs.map(Math.exp), 1e-5, 'softmax');
    }
  }
  assertRelative(nn.logSoftmax(Tensor.from([0, -18, -18])), [-3.045996e-8, -18, -18], 2e-6);
});

it('the norms take any scale and offset', () => {
  for (const exponent of [-125, -90, -60, -30, 0, 40, 80, 104]) {
    for (const offset of [0, 2 ** 23]) {
      // No value is near the mean, so that each has a relative error to speak of.
      const steps = draw(37, (i) => (i % 2 ? 1 : -1) * random.int(20, 30));
      const row = steps.map((step) => (offset + step) * 2 ** exponent);
      const normalised = (list) =>
        list.map((x) => x / Math.sqrt(total(list.map((y) => y * y)) / 37));
      const x = Tensor.from(row);
      assertRelative(
        nn.rmsNorm(x, null, { eps: 0 }),
        normalised(row),
        1e-6,
        `rmsNorm at 2^${exponent}`,
      );
      assertRelative(
        nn.layerNorm(x, null, null, { eps: 0 }),
        normalised(steps.map((step) => step - total(steps) / 37)),
        1e-6,
        `layerNorm at 2^${exponent}`,
      );
    }
  }
});

it('batchNorm keeps the digits of values near the mean', () => {
  const means = [1000, -3e7, 1e-3];
  const variance = Tensor.full([3], 1e-4);
  for (const inner of [1, 5, 200]) {
    const meanAt = (i) => Math.fround(means[Math.floor(i / inner) % 3]);
    const values = draw(6 * inner, (i) => meanAt(i) * (1 + 1e-5 * random.next()));
    const result = nn.batchNorm(
      Tensor.from(values).reshape([2, 3, inner]),
      Tensor.from(means),
      variance,
    );
    assertRelative(
      result,
      values.map((x, i) => (x - meanAt(i)) / Math.sqrt(1.1e-4)),
      3e-7,
    );
  }
  assertRelative(
    nn.batchNorm(Tensor.from([[1000.01]]), Tensor.from([1000]), variance.slice(':1')),
    [0.954394],
    1e-6,
  );
});

it('batchNorm does not overflow on its way', () => {
  const [x, mean, variance] = [[[3e38]], [-3e38], [1e30]].map((values) => Tensor.from(values));
  assertRelative(nn.batchNorm(x, mean, variance), [6e23], 1e-6);
});

it('a flat image stays flat', () => {
  for (const value of [255, 1 / 3, 3.4e38, 1e-40, Infinity, -Infinity]) {
    const image = Tensor.full([1, 1, 2, 2], value);
    for (const size of [1, 2, 6, 7, 31])
      assertRelative(
        nn.interpolate(image, size, { mode: 'bilinear' }),
        Array(size * size).fill(Math.fround(value)),
        0,
      );
    assertRelative(nn.avgPool2d(image, 2), [Math.fround(value)], 0, 'avgPool2d');
  }
  const edge = Tensor.from([[[[1, Infinity]]]]);
  assertRelative(
    nn.interpolate(edge, [1, 4], { mode: 'bilinear' }),
    [1, Infinity, Infinity, Infinity],
    0,
  );
});

describe('attention', () => {
  const operand = (heads, length, dims) =>
    Tensor.from(draw(heads * length * dims, () => random.next() + 0.5)).reshape([
      1,
      heads,
      length,
      dims,
    ]);

  for (const [queries, dims] of [
    [1, 8],
    [3, 5],
    [40, 8],
  ]) {
    for (const bad of [NaN, Infinity]) {
      it(`of ${queries} queries is as if a hidden row of ${bad} were absent`, () => {
        const q = Tensor.concat([operand(4, queries, dims), operand(4, queries, dims)]);
        const [k, v] = [operand(2, 100, dims), operand(2, 100, dims)];
        const spoilt = (tensor) => {
          const copy = tensor.clone();
          copy.slice('...', '-1:', ':').fill(bad);
          return copy;
        };
        const mask = Tensor.arange(100).lt(99);
        const expected = nn.attention(q, k, v, { mask });
        for (const hiding of [mask, Tensor.where(mask, 0, -Infinity)])
          assert.ok(nn.attention(q, k, spoilt(v), { mask: hiding }).equals(expected));
        assert.ok(nn.attention(q, spoilt(k), spoilt(v), { mask }).equals(expected));

        // Only the last query sees the last key.
        const [causal, clean] = [spoilt(v), v].map((values) =>
          nn.attention(q, k, values, { causal: true }),
        );
        assert.ok(causal.slice('...', ':-1', ':').equals(clean.slice('...', ':-1', ':')));
        assertRelative(causal.slice('...', -1, ':'), Array(8 * dims).fill(bad), 0);
      });
    }

    it(`of ${queries} queries overflows only where its answer does`, () => {
      const [q, v] = [Tensor.full([1, 1, queries, dims], 1e25), operand(1, 3, dims)];
      for (const sign of [1, -1]) {
        const k = Tensor.from([2e25, 2e25 + sign * 1e25, 2e25])
          .mul(sign)
          .reshape([1, 1, 3, 1])
          .expand([1, 1, 3, dims])
          .contiguous();
        assert.ok(nn.attention(q, k, v).equals(v.slice('...', '1:2', ':').expand(q.shape)));
      }
      const [large, zeros] = [Tensor.full([1, 1, 3, dims], 3e38), Tensor.zeros([1, 1, 3, dims])];
      assertRelative(nn.attention(q, zeros, large), Array(q.size).fill(3e38), 1e-7);
    });
  }
});
