// Inputs that have a faster way of their own give what the general way does.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { engineInfo, seed, Tensor } from 'synor-tensor';
import { assertRelative, assertValues } from '../support/assertions.mjs';
import { inChild } from '../support/child.mjs';
import { createRandom } from '../support/random.mjs';

const random = createRandom(13);

describe('pow', () => {
  const SPECIAL = [0, -0, 1, -1, -2, Infinity, -Infinity, NaN, 1e-44, 3e38];
  for (const [dtype, round, ulp] of [
    ['fp32', Math.fround, 2 ** -23],
    ['fp64', Number, 2 ** -52],
  ]) {
    it(`in ${dtype} is right for each small exponent, and for others`, () => {
      const values = [
        ...SPECIAL,
        ...Array.from({ length: 200 }, () => 2 ** (random.next() * 20 - 10)),
      ].map(round);
      for (const exponent of [...Array.from({ length: 37 }, (_, i) => i / 2 - 9), 0.3, -1.7].map(
        round,
      )) {
        // NumPy takes the square root, whose special cases differ.
        if (exponent === 0.5) continue;
        const expected = values.map((x) => round(x ** exponent));
        const results = Tensor.from(values, dtype).pow(exponent).toArray();
        const isSubnormal = (i) =>
          expected[i] && Math.abs(expected[i]) < (dtype === 'fp32' ? 2e-38 : 3e-308);
        const normal = (list) => list.filter((_, i) => !isSubnormal(i));
        assertRelative(normal(results), normal(expected), 2.5 * ulp, `to the ${exponent}`);
        assertValues(results.slice(0, 2), expected.slice(0, 2), `zeros to the ${exponent}`);
      }
    });
  }
});

it('any and all find their answer wherever it lies', () => {
  for (const shape of [[70_000], [300, 500], [3, 40_000], [40_000, 3]]) {
    for (let trial = 0; trial < 12; trial++) {
      const index = shape.map((size) =>
        trial ? random.int(0, (size - 1) >> random.int(0, 8)) : size - 1,
      );
      const tensor = Tensor.zeros(shape, random.pick(['bool', 'fp32']));
      assert.equal(tensor.any().item(), 0);
      tensor.set(1, ...index);
      assert.deepEqual([tensor.T.any().item(), tensor.eq(0).all().item()], [1, 0]);
      for (const axis of shape.keys()) {
        assert.ok(tensor.any(axis).equals(tensor.max(axis)));
        assert.ok(tensor.eq(0).all(axis).equals(tensor.max(axis).eq(0)));
      }
    }
  }
});

it('nearly sorted data sorts stably', () => {
  for (const dtype of ['int16', 'int32', 'fp32', 'fp64', 'int64']) {
    for (const [length, swaps] of [
      [256, 0],
      [300, 2],
      [5000, 1],
      [5000, 100],
      [5000, 500],
      [40_000, 900],
    ]) {
      const values = Array.from({ length }, (_, i) => (i >> 2) - 700);
      for (let i = 0; i < swaps; i++) {
        const [a, b] = i ? random.ints(2, 0, length - 1) : [0, length - 1];
        [values[a], values[b]] = [values[b], values[a]];
      }
      const order = [...values.keys()].sort((a, b) => values[a] - values[b]);
      const tensor = Tensor.from(values, dtype);
      assertValues(tensor.argsort().toTypedArray(), order, dtype);
      assertValues(
        tensor.sort().toTypedArray('fp64'),
        order.map((i) => values[i]),
        dtype,
      );
    }
  }
});

it('a few elements of an exposed tensor are picked without bringing it in', () => {
  for (const dtype of ['fp32', 'fp16', 'int64', 'bool']) {
    const resident = Tensor.arange(2e5, 'int32').mod(251).to(dtype).reshape([400, 500]);
    const exposed = resident.clone();
    assert.equal(exposed.data.length, 2e5);
    const picks = (a) => [
      a.T.flip(0).gather(
        [
          [1, -1],
          [7, 0],
        ],
        1,
      ),
      a.slice('::-2', 3).take([[5, -1, 0]]),
    ];
    const { heapBytes } = engineInfo();
    for (const [i, picked] of picks(exposed).entries()) {
      assert.equal(picked.dtype, dtype);
      assert.ok(picked.equals(picks(resident)[i]));
    }
    assert.equal(engineInfo().heapBytes, heapBytes);
  }
});

it('short rows are summed, multiplied and packed from any stride', () => {
  for (const cols of [2, 3, 4]) {
    for (const dtype of ['fp32', 'uint8']) {
      const rows = Tensor.arange(1003 * 5, 'int32')
        .mod(97)
        .to(dtype)
        .reshape([1003, 5])
        .slice(':', `${5 - cols}:`);
      const expected = Array.from({ length: 1003 }, (_, i) =>
        Array.from({ length: cols }, (_, j) => (5 * i + 5 - cols + j) % 97),
      );
      assert.deepEqual(rows.clone().toArray(), expected);
      assertRelative(
        rows.matmul(Tensor.arange(1, cols + 1)),
        expected.map((row) => row.reduce((sum, x, j) => sum + x * (j + 1), 0)),
        0,
      );
      for (const tensor of [rows, rows.clone()])
        assertRelative(
          tensor.sum(1),
          expected.map((row) => row.reduce((a, b) => a + b)),
          0,
        );
    }
  }
});

it('multinomial never picks a weight of 0, wherever that falls', () => {
  seed(2);
  for (let length = 2; length < 14; length++) {
    const weights = Tensor.eye(length).mul(0.1).add(Tensor.eye(length).flip(0).mul(1e-3));
    assert.ok(weights.gather(weights.multinomial(999), 1).all().item());
  }
});

describe('small results that pile up', () => {
  it('keep their bits, and leave the heap early', () => {
    const bytes = Uint8Array.from({ length: 1000 }, (_, i) => i % 256);
    const source = Tensor.from(bytes, { copy: true });
    const before = engineInfo().residentBytes;
    const results = Array.from({ length: 5000 }, (_, i) => source.add(i % 256));
    assert.ok(engineInfo().residentBytes - before < 1e6);
    const reads = [
      (t) => t.toTypedArray(),
      (t) => t.data,
      (t) => t.add(0).toTypedArray(),
      (t) => t.borrow((a) => a),
    ];
    for (const [i, result] of results.entries())
      assertValues(
        reads[i % 4](result),
        bytes.map((byte) => byte + i),
      );
  });

  it("may total more than JavaScript's own heap", async () => {
    const main = async () => {
      const { Tensor } = await import('synor-tensor');
      const kept = Array.from({ length: 12_000 }, (_, i) => Tensor.full([8000], i));
      return kept.every((tensor, i) => i % 100 || tensor.get(7999) === i);
    };
    assert.equal(await inChild(main, ['--max-old-space-size=100']), true);
  });
});
