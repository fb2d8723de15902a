// Traces and the engine: memory, restarts, and the cases that run unfused.
import assert from 'node:assert/strict';
import { afterEach, describe, it } from 'node:test';
import { configure, engineInfo, scope, Tensor } from 'synor-tensor';
import { compile, explain } from 'synor-tensor/compile';
import { useThreads } from 'synor-tensor/threads';
import { assertFails, assertValues } from '../support/assertions.mjs';
import { inChild } from '../support/child.mjs';
import { counting, of, thrice } from './support.mjs';

const MIB = 2 ** 20;

afterEach(async () => {
  await useThreads(1);
  configure({ deterministic: false, maxHeapBytes: Infinity });
});

describe('memory', () => {
  const resident = () => engineInfo().residentBytes;

  it('a failed trace holds nothing', () => {
    const before = resident();
    scope(() => {
      const [x, w] = [Tensor.ones([MIB]), Tensor.ones([MIB])];
      assertFails(() => compile((y) => y.add(w).sum().item())(x), 'argument');
      assert.ok(resident() >= before + 8 * MIB);
    });
    assert.ok(resident() < before + MIB);
  });

  it('a replay frees all but its results, also when it fails', () => {
    const fn = compile((x, index) => x.neg().cumsum(0).abs().take(index));
    const [x, good, bad] = [Tensor.ones([MIB]), of(1).to('int32'), of(2 * MIB).to('int32')];
    scope(() => fn(x, good));
    const before = resident();
    thrice(() => {
      assert.equal(fn(x, good).item(), 2);
      assert.throws(() => fn(x, bad), /take: /);
      assert.ok(resident() < before + MIB);
    });
  });

  it('10,000 shapes take no more than the latest few', async () => {
    const { heap, resident } = await inChild(async () => {
      const { engineInfo, scope, Tensor } = await import('synor-tensor');
      const { compile } = await import('synor-tensor/compile');
      const fn = compile((x) =>
        x
          .mul(Tensor.from(Array(100).fill(1)).sum())
          .add(1)
          .sum(),
      );
      const useUpTo = async (first, end) => {
        for (let n = first; n < end; n++)
          scope(() => [0, 1].map(() => fn(Tensor.ones([1 + (n % 100), 1 + Math.floor(n / 100)]))));
        for (let i = 0; i < 3; i++)
          await new Promise((resolve) => setTimeout(resolve, 5, globalThis.gc()));
        return [process.memoryUsage().heapUsed, engineInfo().residentBytes];
      };
      const [before, after] = [await useUpTo(0, 1000), await useUpTo(1000, 10_000)];
      return { heap: after[0] - before[0], resident: after[1] - before[1] };
    }, ['--expose-gc']);
    assert.ok(heap < 2 * MIB && resident < MIB / 4, `${heap} and ${resident} bytes more`);
  });

  for (const threads of [1, 2]) {
    it(`old traces still work after 1,100 other loops, on ${threads} threads`, async (t) => {
      await useThreads(threads);
      const grow = t.mock.method(WebAssembly.Table.prototype, 'grow');
      const spelled = (code) => (x) =>
        [...code.toString(2)].reduce((y, bit) => (bit === '1' ? y.add(x) : y.neg()), x);
      const [large, small] = [Tensor.ones([300_000]), Tensor.ones([20])];
      const old = compile(spelled(0b1101));
      for (let code = 16; code < 1116; code++) {
        const [plain, x] = [spelled(code), code % 50 ? small : large];
        const fn = compile(plain);
        scope(() => {
          fn(x);
          assert.ok(fn(x).equals(plain(x)), `loop ${code}`);
          if (x === large) assert.ok(old(x).eq(-2).all().item());
        });
      }
      assert.equal(engineInfo().threads, threads);
      const slots = grow.mock.calls.reduce((sum, call) => sum + call.arguments[0], 0);
      assert.ok(slots < 700, `${slots} new slots`);
    });
  }
});

describe('restarts', () => {
  it('a trace survives useThreads and configure', async () => {
    const [x, w] = [Tensor.randn([300, 300]), Tensor.randn([300])];
    const plain = (y) => y.matmul(y).add(w).mul(of(0.01)).tanh().add(w).sum(0);
    const fn = counting(plain);
    for (const change of [
      () => {},
      () => useThreads(2),
      () => configure({ deterministic: true }),
      () => useThreads(1),
      () => configure({ maxHeapBytes: 8 * MIB }),
    ]) {
      await change();
      thrice(() => assertValues(fn(x).toTypedArray(), plain(x).toTypedArray()));
      assert.match(explain(fn), /fused group/);
    }
    assert.equal(fn.traces, 1);
  });
});

describe('unfused', () => {
  it('where the host forbids compiling, or after configure({ module })', async () => {
    const main = async () => {
      const { readFileSync } = await import('node:fs');
      const { configure, Tensor } = await import('synor-tensor');
      const { compile, explain } = await import('synor-tensor/compile');
      const fn = compile((x) => x.mul(2).add(1));
      const run = (n) => fn(Tensor.from([n])).item();
      const before = [run(1), run(2)];
      const bytes = readFileSync(new URL(import.meta.resolve('synor-tensor/engine.wasm')));
      configure({ module: new WebAssembly.Module(bytes) });
      return [...before, run(3), explain(fn)];
    };
    const forbidding = async () => {
      const { Tensor } = await import('synor-tensor');
      const { compile, explain } = await import('synor-tensor/compile');
      const x = Tensor.ones([100]).add(1);
      const construct = () => {
        throw new WebAssembly.CompileError('forbidden');
      };
      WebAssembly.Module = new Proxy(WebAssembly.Module, { construct });
      const fn = compile((y, k) => y.mul(k).add(1).max());
      return [...[1, 2, 3].map((k) => fn(x, Tensor.scalar(k)).item()), explain(fn)];
    };
    for (const results of [await inChild(main), await inChild(forbidding)]) {
      assert.match(results.pop(), /^1 trace; unfused, as this host.*\nop mul\nop add/);
      assert.deepEqual(results, [3, 5, 7]);
    }
  });

  it('where a group would need more than half of the heap', () => {
    const xs = [1, 2, 3, 4, 5, 6].map((n) => Tensor.full([MIB / 4], n));
    const total = compile((list) => list.reduce((a, b) => a.add(b)).max());
    for (const [maxHeapBytes, pattern] of [
      [8 * MIB, /unfused.*heap/],
      [Infinity, /1 fused/],
    ]) {
      configure({ maxHeapBytes });
      thrice(() => assert.equal(total(xs).item(), 21));
      assert.match(explain(total), pattern);
    }
  });

  it('a read through another wrapper of a typed array stays on its side of a write', () => {
    const writes = [
      (a) => a.fill(7),
      (a) => Tensor.ones([1, 1]).matmul(Tensor.full([1, 1], 7), { out: a }),
    ];
    for (const write of writes) {
      const change = compile((a, b) => {
        const before = b.neg();
        write(a);
        return before.sub(b.neg());
      });
      thrice(() => {
        const array = Float32Array.of(1);
        assert.equal(change(...[0, 1].map(() => Tensor.from(array, { shape: [1, 1] }))).item(), 6);
      });
    }
  });

  it('where it writes to a typed array that others see', () => {
    const bump = compile((a, b) => a.add(1, { out: a }).add(b));
    const check = (a, b, expected, pattern) => {
      assert.equal(bump(a, b).item(), expected);
      assert.match(explain(bump), pattern);
    };
    thrice(() => check(Tensor.from(Float32Array.of(1)), of(1), 3, /fused group/));
    const twice = Float32Array.of(1);
    check(Tensor.from(twice), Tensor.from(twice), 4, /unfused.*typed array/);
    const shared = new Float32Array(new SharedArrayBuffer(4));
    check(Tensor.from(shared), of(1), 2, /unfused.*typed array/);
    assert.deepEqual([twice[0], shared[0]], [2, 1]);
    const half = of(2048).to('fp16');
    const { data } = half;
    thrice(() => assert.equal(bump(half, of(-2048)).item(), 0));
    assert.equal(data[0], 2048);
    assert.match(explain(bump), /unfused.*halves/);
  });
});
