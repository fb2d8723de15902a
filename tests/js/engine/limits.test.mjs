// Promises about memory that are easy to break by the way.
import assert from 'node:assert/strict';
import { afterEach, describe, it } from 'node:test';
import { configure, engineInfo, scope, Tensor } from 'synor-tensor';
import { createRunner, runJob } from 'synor-tensor/jobs';
import { listFiles, readIfPresent } from '../../../scripts/lib/project.mjs';
import { assertFails } from '../support/assertions.mjs';
import { inChild } from '../support/child.mjs';

afterEach(() => configure({ maxHeapBytes: Infinity }));

describe("a job's scratch space", () => {
  const ones = (...shape) => Tensor.ones(shape).serialize();
  for (const job of [
    { op: 'indexAdd', inputs: [ones(5e8, 0)], args: [[0], 1, 1] },
    {
      op: 'conv2d',
      inputs: [ones(1, 1, 1, 1), ones(1, 1, 3, 3)],
      args: [{ padding: 5000, dilation: 5000 }],
    },
    { op: 'argsort', inputs: [ones(240_000)] },
  ]) {
    it(`counts against maxBytes in ${job.op}`, () => {
      configure({ maxHeapBytes: 2 ** 31 });
      assertFails(
        () => runJob(job, { maxBytes: 1e6 }),
        'shape',
        job.op,
        'past the limit of 1000000',
      );
      assert.ok(engineInfo().heapBytes < 1e7, `${engineInfo().heapBytes}`);
    });
  }

  it('leaves room for what every product needs', () => {
    const job = { op: 'matmul', inputs: [ones(30, 600), ones(600, 30)] };
    assert.equal(Tensor.deserialize(runJob(job, { maxBytes: 3600 }).outputs[0]).get(0, 0), 600);
  });

  it('cannot be had past the limit, as ops allocate in one place', () => {
    const sources = listFiles(['src/compute', 'src/kernels', 'src/modules', 'src/ops'], /\.[ch]$/);
    const allocating = sources.filter((file) =>
      /\b(syn_storage_new|malloc)\(/.test(readIfPresent(file)),
    );
    assert.deepEqual(allocating, ['src/compute/temporary.c']);
  });
});

describe('borrow gives out a copy', () => {
  const escapes = {
    DataView: (a) => new DataView(a.buffer, a.byteOffset, a.byteLength),
    Buffer: (a) => Buffer.from(a.buffer, a.byteOffset, a.byteLength),
    Uint8ClampedArray: (a) => new Uint8ClampedArray(a.buffer, a.byteOffset, a.byteLength),
    ArrayBuffer: (a) => a.buffer,
  };
  for (const [name, leak] of Object.entries(escapes)) {
    it(`of a returned ${name}, also inside an object`, () => {
      const tensor = Tensor.full([100], 7, 'uint8');
      const results = [tensor.borrow(leak), tensor.borrow((a) => ({ list: [leak(a)] })).list[0]];
      tensor.fill(9);
      for (const result of results) {
        assert.equal(result.constructor.name, name);
        const bytes = new Uint8Array(result.buffer ?? result, result.byteOffset, result.byteLength);
        assert.deepEqual(bytes, new Uint8Array(100).fill(7));
        bytes.fill(1);
      }
      assert.equal(tensor.min().item(), 9);
    });
  }
});

it('small tensors with long leases leave the heap once they are dropped', async () => {
  const main = async () => {
    const { engineInfo, Tensor } = await import('synor-tensor');
    let tensors = Array.from({ length: 2000 }, () => Tensor.ones([16_000]));
    for (let pass = 0; pass < 3; pass++) tensors.forEach((tensor) => void tensor.sum());
    const inUse = engineInfo().residentBytes;
    tensors = undefined;
    for (let turn = 0; turn < 100 && engineInfo().residentBytes > 4e7; turn++) {
      globalThis.gc();
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
    return [inUse, engineInfo().residentBytes];
  };
  const [inUse, dropped] = await inChild(main, ['--expose-gc']);
  assert.ok(inUse >= 128e6 && dropped <= 4e7, `${inUse}, then ${dropped}`);
});

it('parts of a tensor that is larger than the heap are read without moving anything else', () => {
  const table = Tensor.arange(4e6, 'int32').reshape([1e6, 4]);
  configure({ maxHeapBytes: 2 ** 23 });
  const other = Tensor.ones([1000]);
  assert.deepEqual(table.take([3, -1]).slice(':', 1).toArray(), [13, 3_999_997]);
  assert.equal(table.take(Tensor.arange(100_000, 'int32')).max().item(), 399_999);
  assert.deepEqual(
    table
      .flip(0)
      .gather([
        [0, 1],
        [-1, 2],
      ])
      .toArray(),
    [
      [3_999_996, 3_999_993],
      [0, 3_999_989],
    ],
  );
  assert.equal(table.slice('::500000', 0).sum().item(), 2_000_000n);
  assert.ok(engineInfo().residentBytes >= other.byteSize + 1.6e6);
});

it('toArray gives fast arrays past 2^25 elements', async () => {
  const main = async () => {
    const { Tensor } = await import('synor-tensor');
    const list = Tensor.arange(2 ** 25 + 3, 'int32').toArray();
    return [
      list.length,
      list.at(-1),
      new Function('list', 'return %HasDictionaryElements(list)')(list),
    ];
  };
  assert.deepEqual(await inChild(main, ['--allow-natives-syntax']), [
    2 ** 25 + 3,
    2 ** 25 + 2,
    false,
  ]);
});

describe('scope', () => {
  it('does not look through its result if it has nothing to dispose', () => {
    const untouchable = new Proxy({}, { ownKeys: () => assert.fail('it was walked') });
    assert.equal(
      scope(() => untouchable),
      untouchable,
    );
    assert.equal(
      scope(() => Tensor.ones([2]).keep() && untouchable),
      untouchable,
    );
  });

  it('says that it cannot see a private field', () => {
    class Holder {
      #tensor = Tensor.ones([2]);
      total = () => this.#tensor.sum();
    }
    assertFails(scope(() => new Holder()).total, 'disposed', '#private', 'keep()');
  });
});

it("a runner does not trust a tensor's shape or dtype properties", async (t) => {
  const runner = createRunner();
  t.after(() => runner.close());
  const tensor = Tensor.arange(6).reshape([2, 3]);
  tensor.shape.reverse();
  tensor.dtype = 'int32';
  const { outputs } = await runner.run({ op: 'sum', inputs: [tensor], args: [0] });
  assert.deepEqual(outputs[0].toArray(), [3, 5, 7]);
});

it('the hint for a mask as indices picks rows', () => {
  const [rows, mask] = [Tensor.arange(6).reshape([3, 2]), Tensor.from([1, 0, 1], 'bool')];
  assertFails(() => rows.take(mask), 'dtype', 'take(mask.nonzero().flatten())');
  assert.deepEqual(rows.take(mask.nonzero().flatten()).toArray(), [
    [0, 1],
    [4, 5],
  ]);
});

it('borrow refuses a result in which it cannot put a copy', () => {
  for (const hold of [(a) => Object.freeze({ a }), (a) => new Map([[0, a]]), (a) => new Set([a])])
    assertFails(() => Tensor.ones([100]).borrow(hold), 'argument', 'borrow', 'slice()');
});

it('a careful pass needs no copy of its input', () => {
  configure({ maxHeapBytes: 2 ** 25 });
  scope(() => {
    const zeros = Tensor.zeros([2500, 1000], 'fp64');
    assert.deepEqual([zeros.norm(), zeros.std(), zeros.prod(0).max()].map(Number), [0, 0, 0]);
  });
});
