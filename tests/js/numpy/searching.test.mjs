// What the sweep against NumPy cannot judge in searching and indexing.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import * as np from 'synor-tensor/numpy';

/** The same scattered whole numbers below `limit` on every run. */
const scattered = (count, limit) =>
  Int32Array.from({ length: count }, (_, i) => (Math.imul(i * i + 7, 0x9e3779b1) >>> 3) % limit);

describe('searching', () => {
  it('puts NaN last', () => {
    assert.deepEqual(np.searchsorted([1, 3, NaN, NaN], [0, 2, 9, NaN]).toArray(), [0, 1, 2, 2]);
    assert.deepEqual(np.unique([3, NaN, 1, 3, NaN]).toArray(), [1, 3, NaN]);
  });

  it('ranks many values in a long list', () => {
    const values = scattered(100_003, 300_000);
    const thirds = Tensor.arange(0, 300_000, 3, 'int32');
    const wanted = values.map((value) => Math.ceil(value / 3));
    assert.deepEqual(np.searchsorted(thirds, values).toTypedArray(), wanted);
  });

  it('finds a bigint that only uint64 holds', () => {
    const list = Tensor.from([1n, 2n ** 63n + 1n, 2n ** 63n + 2n], 'uint64');
    assert.equal(np.searchsorted(list, 2n ** 63n + 2n).item(), 2);
  });

  for (const limit of [1000, 2 ** 28]) {
    it(`agrees with a Map on 50,000 values below ${limit}`, () => {
      const list = scattered(50_000, limit);
      const seen = new Map();
      for (const value of list) seen.set(value, (seen.get(value) ?? 0) + 1);
      const sorted = [...seen.keys()].sort((a, b) => a - b);
      const { values, counts, inverseIndices } = np.uniqueAll(list);
      assert.deepEqual(values.toArray(), sorted);
      assert.deepEqual(
        counts.toArray(),
        sorted.map((value) => seen.get(value)),
      );
      assert.deepEqual(values.take(inverseIndices).toTypedArray(), list);
      const few = new Set(list.subarray(0, 300));
      const wanted = Uint8Array.from(list, (value) => few.has(value));
      assert.deepEqual(np.isin(list, list.subarray(0, 300)).toTypedArray(), wanted);
    });
  }

  it('tells apart more rows than 32 bits can pair, and very long ones', () => {
    const firsts = Tensor.arange(0, 70_000, 1, 'int32');
    const rows = Tensor.stack([firsts, firsts.flip()], 1);
    assert.ok(np.unique(Tensor.concat([rows.flip(0), rows]), { axis: 0 }).equals(rows));
    const long = Tensor.zeros([3, 100_001]);
    long.set(-1, 1, 100_000);
    assert.deepEqual(np.unique(long, true, { axis: 0 }).indices.toArray(), [1, 0]);
  });

  it('searches afresh in each call of a compiled function', () => {
    const search = compile((a, v) => [np.searchsorted(a, v), np.isin(v, a)]);
    const run = (a, v) => search(Tensor.from(a), Tensor.from(v)).map((each) => each.toArray());
    run([1, 2, 3], [2, 9]);
    assert.deepEqual(run([4, 5, 9], [2, 9]), [
      [0, 2],
      [0, 1],
    ]);
  });
});

describe('indexing', () => {
  it('gives a view for slices alone, and else a copy', () => {
    const a = Tensor.zeros([2, 2]);
    np.index(a, 0, '1:').fill(1);
    np.index(a, [1]).fill(2);
    np.index(a, [1], 0).fill(3);
    np.repeat(a, 1).fill(4);
    assert.deepEqual(a.flatten().toArray(), [0, 1, 0, 0]);
  });

  it('reads all of the values and indices before it writes', () => {
    const a = Tensor.from([1, 2, 3, 0, ...Array(40).fill(9)], 'int32');
    np.indexPut(a, [a.slice(':4')], a.slice(':4'));
    assert.deepEqual(a.slice(':5').toArray(), [0, 1, 2, 3, 9]);
  });

  it('reads and writes a few elements of a typed array, and leaves the rest alone', () => {
    const elements = Float32Array.from({ length: 10_000 }, (_, i) => i);
    const a = Tensor.from(elements, { shape: [100, 100] }).flip(0);
    np.indexPut(a, [[0, 1, 0], 2], [-1, -2, -3]);
    assert.deepEqual([elements[9902], elements[9802], elements[9803]], [-3, -2, 9803]);
    assert.deepEqual(np.index(a, [0, -1], [2, 5]).toArray(), [-3, 5]);
  });

  it('takes no time for the elements that it leaves alone', () => {
    const size = 2 ** 24;
    for (const a of [Tensor.zeros([size]), Tensor.from(new Float32Array(size))]) {
      const start = performance.now();
      for (let i = 0; i < 2000; i++) np.indexPut(a, [[i, size - 1]], i);
      // Copying all of it each time would move 128 GB.
      assert.ok(performance.now() - start < 8000);
      assert.deepEqual([a.get(1000), a.get(size - 1)], [1000, 1999]);
      a.dispose();
    }
  });

  it('counts as a write under compile', () => {
    const step = compile((a, rows) => {
      const before = a.mul(1);
      np.indexPut(a, [rows, 0], np.index(a, rows, 1).add(10));
      np.indexPut(a, [a.lt(0)], 0);
      return [before, a.mul(1)];
    });
    for (const row of [0, 1, 0]) {
      const a = Tensor.from([1, 2, 3, -4], { shape: [2, 2] });
      const [before, after] = step(a, Tensor.from([row], 'int32'));
      assert.deepEqual(before.flatten().toArray(), [1, 2, 3, -4]);
      assert.deepEqual(after.flatten().toArray(), row ? [1, 2, 6, 0] : [12, 2, 3, 0]);
      assert.ok(a.equals(after));
    }
  });

  it('repeats by plain counts under compile', () => {
    const spread = compile((a) => Tensor.concat([np.repeat(a, 2), np.repeat(a, [0, 3])]));
    spread(Tensor.from([1, 2]));
    assert.deepEqual(spread(Tensor.from([3, 4])).toArray(), [3, 3, 4, 4, 4, 4, 4]);
  });
});
