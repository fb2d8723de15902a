// What the sweep cannot judge: answers where NumPy overflows, long lines, and compile and threads.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import * as np from 'synor-tensor/numpy';
import { useThreads } from 'synor-tensor/threads';
import { assertFails, assertRelative, assertValues } from '../support/assertions.mjs';
import { createRandom } from '../support/random.mjs';

const doubles = (values) => Tensor.from(values, 'fp64');

test('a quantile beside infinity is the finite element', () => {
  assert.equal(np.quantile([1, 3, Infinity], 0.5).item(), 3);
  const q = [0, 0.1, 0.5, 0.9, 1];
  assert.deepEqual(np.quantile([-Infinity, 3, Infinity], q).toArray(), [
    -Infinity,
    -Infinity,
    3,
    Infinity,
    Infinity,
  ]);
  assert.equal(np.median([Infinity, Infinity]).item(), Infinity);
  assert.equal(np.median([-Infinity, Infinity]).item(), NaN);
});

test('statistics do not wrap', () => {
  assert.equal(np.ptp(Int8Array.of(-128, 127)).item(), 255);
  assert.equal(np.ptp(BigInt64Array.of(-(2n ** 63n), 2n ** 63n - 1n)).item(), 2n ** 64n - 1n);
  assert.equal(np.quantile(Int8Array.of(-128, 127), 0.25).item(), -64.25);
  assert.equal(np.average(Int8Array.of(100, 120), { weights: Int8Array.of(100, 100) }).item(), 110);
  assert.deepEqual(np.histogram([1, 1], 1, { weights: Int8Array.of(100, 100) }).counts.toArray(), [
    200n,
  ]);
});

for (const [dtype, huge, tiny] of [
  ['fp32', 2 ** 127, 2 ** -100],
  ['fp64', 2 ** 1023, 2 ** -900],
]) {
  test(`${dtype} statistics do not overflow or underflow where the answer fits`, () => {
    const times = (size, values) => Tensor.from(values, dtype).mul(size);
    for (const size of [huge, tiny]) {
      assert.equal(np.median(times(size, [1, 1.5])).item(), 1.25 * size);
      assert.equal(np.quantile(times(size, [-1, 1]), 0.25).item(), -0.5 * size);
      assert.equal(np.nanmean(times(size, [1, NaN, 1.5])).item(), 1.25 * size);
      assert.equal(np.nansum(times(size, [1, 1, NaN, -1])).item(), size);
      assert.equal(np.nanstd(times(size, [1, NaN, -1])).item(), size);
      const weights = times(Math.min(size, huge / 8), [1, 3]);
      assert.equal(np.average(times(size, [1, 1.5]), { weights }).item(), 1.375 * size);
      assertRelative(
        np.corrcoef(times(size, [1, 0, -1]), times(size, [1, -1, 0])),
        [1, 0.5, 0.5, 1],
        1e-6,
      );
      const { counts, edges } = np.histogram(times(size, [-1, -1, 0, 1]), 4);
      assert.deepEqual(counts.toArray(), [2, 0, 1, 1]);
      assert.deepEqual(edges.div(size).toArray(), [-1, -0.5, 0, 0.5, 1]);
    }
    const root = Math.sqrt(huge / 2);
    assert.equal(np.cov(times(root, [1, -1, 1, -1, 1, -1]), { bias: true }).item(), huge / 2);
  });
}

test('a spread survives a large mean', () => {
  const values = [0, 1, 1].map((step) => 2 ** 23 + step);
  assertRelative(np.nanvar([...values, NaN]), [2 / 9], 1e-6);
  assertRelative(np.cov(values), [1 / 3], 1e-6);
  assertRelative(np.cov(Int32Array.from(values, (value) => value + 2 ** 30)), [1 / 3], 1e-6);
  assert.equal(np.nanvar([0.1, 0.1, NaN, 0.1]).item(), 0);
});

const random = createRandom(15);
const ORDERS = {
  random: () => random.int(0, 2 ** 24),
  rising: (i) => i,
  falling: (i) => -i,
  equal: () => 7,
  'two values': () => random.int(0, 1),
  'organ pipe': (i, length) => Math.min(i, length - i),
  sawtooth: (i) => i % 317,
};
const ARRAYS = {
  fp32: (values) => Float32Array.from(values),
  // These differ mostly in their low words.
  fp64: (values) => Float64Array.from(values, (value) => 1 + value * 2 ** -42),
  int32: (values) => Int32Array.from(values),
  uint64: (values) => BigUint64Array.from(values, (value) => BigInt(value) << 20n),
};

for (const [order, valueAt] of Object.entries(ORDERS)) {
  test(`selection agrees with a sort on ${order} input`, () => {
    for (const length of [17, 100, 385, 513, 3001, 20_011]) {
      const values = Array.from({ length }, (_, i) => valueAt(i, length));
      for (const [dtype, arrayOf] of Object.entries(ARRAYS)) {
        const [data, sorted] = [arrayOf(values), arrayOf(values).sort()];
        const kth = random.ints(random.pick([1, 2, 9]), 0, length - 1);
        const label = `${dtype}[${length}] at ${kth}`;
        const indices = np.argpartition(data, kth).toTypedArray();
        assert.equal(new Set(indices).size, length, label);
        for (const parted of [
          np.partition(data, kth).toTypedArray(),
          data.map((_, i) => data[indices[i]]),
        ]) {
          // To sort between the chosen places must be all that is left to do.
          let begin = 0;
          for (const end of [...kth.toSorted((a, b) => a - b), length]) {
            parted.subarray(begin, end).sort();
            begin = end + 1;
          }
          assertValues(parted, sorted, label);
        }
        const q = kth.map((k) => k / (length - 1));
        const picked = np.quantile(data, q, { method: 'nearest' }).toTypedArray();
        assertValues(
          picked,
          kth.map((k) => sorted[k]),
          label,
        );
      }
    }
  });
}

test('partition puts NaNs of either sign last', () => {
  const bits = Uint32Array.of(0xffc00000, 0x7f800000, 0x7fc00001, 0xff800000, 0);
  const parted = np.partition(new Float32Array(bits.buffer), [1, 2]);
  assert.deepEqual(parted.toArray(), [-Infinity, 0, Infinity, NaN, NaN]);
});

test('a value on an edge, or just below it, falls in its own bin', () => {
  for (const [dtype, Bits] of [
    ['fp32', Int32Array],
    ['fp64', BigInt64Array],
  ]) {
    const binsOf = (values) => np.histogram(Tensor.from(values, dtype), 37, [1000.1, 1003.8]);
    const edges = binsOf([]).edges.toTypedArray();
    const below = edges.slice();
    const bits = new Bits(below.buffer);
    for (const i of bits.keys()) bits[i]--;
    // One value at a time, as any that is near an edge has its neighbours checked too.
    const placeOf = (value) => binsOf(Array(4).fill(value)).counts.toArray().indexOf(4);
    for (const i of edges.keys()) {
      assert.equal(placeOf(edges[i]), Math.min(i, 36));
      assert.equal(placeOf(below[i]), i - 1);
    }
  }
});

test('errors name the fault', () => {
  assertFails(() => np.quantile([1, 2], 90), 'argument', 'quantile: q must be from 0 to 1, not 90');
  assertFails(() => np.nanargmax([[1], [NaN]], 1), 'argument', 'nanargmax: a slice holds only NaN');
  assertFails(() => np.histogram([1, NaN]), 'argument', 'histogram: ', 'give a range');
  assertFails(() => np.histogram(doubles([1, 1 + 2 ** -52])), 'argument', 'too narrow for 10 bins');
  assertFails(() => np.partition([1, 2], 5), 'index', 'kth 5', 'size 2');
});

const describeTable = (table) => [
  np.nanmedian(table, 0),
  np.nanquantile(table, [0.1, 0.9], 1),
  np.nanmean(table, 1),
  np.nanstd(table, 0),
  np.nanargmax(table, 0),
  np.partition(table, 2, 1),
  np.argpartition(table, 2, 0),
  np.histogram(table, 20, [-3, 3]).counts,
  np.digitize(table, [1, 0, -1]),
  np.average(table, 1, Tensor.arange(table.shape[1])),
  np.corrcoef(table.slice(':3')),
  np.logsumexp(table, 1),
];

function tableWithGaps(rows, columns) {
  const valueAt = () => (random.next() < 0.002 ? NaN : 4 * random.next() - 2);
  return Tensor.from(Float32Array.from({ length: rows * columns }, valueAt)).reshape([
    rows,
    columns,
  ]);
}

function assertSame(actual, expected) {
  for (const [i, each] of expected.entries())
    assertValues(actual[i].toTypedArray(), each.toTypedArray(), `result ${i}`);
}

test('compile replays statistics, and their checks', () => {
  const compiled = compile(describeTable);
  for (let call = 0; call < 3; call++) {
    const table = tableWithGaps(30, 40);
    assertSame(compiled(table), describeTable(table));
  }
  assertFails(() => compiled(Tensor.full([30, 40], NaN)), 'argument', 'only NaN');
});

test('threads give the same bits', async (t) => {
  t.after(() => useThreads(1));
  const table = tableWithGaps(700, 600);
  const expected = describeTable(table);
  await useThreads(3);
  // Ops stay on this thread until the workers have linked the module too.
  np.median([1]);
  await pause(200);
  assertSame(describeTable(table), expected);
});
