// Linking the layers' module to each kind of engine.
import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import { configure, engineInfo, seed, Tensor } from 'synor-tensor';
import { createRunner } from 'synor-tensor/jobs';
import { gelu, linear, softmax } from 'synor-tensor/nn';
import { useThreads } from 'synor-tensor/threads';
import { inChild } from '../support/child.mjs';

afterEach(async () => {
  await useThreads(1);
  configure({ deterministic: false });
});

seed(1);
const [x, weight] = [Tensor.randn([300, 700]), Tensor.randn([90, 700])];
const outputs = () => [gelu(x), softmax(x), linear(x, weight)].map((t) => t.toBytes());

test("the layers' own kernels are relaxed exactly when the core's are", () => {
  const [isRelaxed, usual] = [engineInfo().relaxedSimd, outputs()];
  configure({ deterministic: true });
  const differs = outputs().map((bytes, i) => Buffer.compare(bytes, usual[i]) !== 0);
  assert.deepEqual(differs, Array(3).fill(isRelaxed && differs[2]));
});

test('each restart links again, on every thread, with the same bits', async () => {
  const expected = outputs();
  for (const threads of [2, 3, 1, 2]) {
    await useThreads(threads);
    // At once, while the workers are still linking, and again when they have.
    for (let round = 0; round < 5; round++) {
      assert.deepEqual(outputs(), expected);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    assert.equal(engineInfo().threads, threads);
  }
});

test("a job's worker links the layers after it has started", async (t) => {
  const runner = createRunner();
  t.after(() => runner.close());
  await runner.run({ op: 'neg', inputs: [weight] });
  const { outputs } = await runner.run({ op: 'gelu', inputs: [weight] });
  assert.ok(outputs[0].equals(gelu(weight)));
});

test('with engine.wasm, the layers work where no bytes may be compiled', async () => {
  const values = await inChild(async () => {
    const fs = await import('node:fs');
    const module = new WebAssembly.Module(fs.readFileSync('dist/workerd/engine.wasm'));
    WebAssembly.Module = new Proxy(WebAssembly.Module, {
      construct() {
        throw new WebAssembly.CompileError('forbidden');
      },
    });
    const { configure, Tensor } = await import('synor-tensor');
    const { softmax } = await import('synor-tensor/nn');
    configure({ module });
    return softmax(Tensor.from([3, 3])).toArray();
  });
  assert.deepEqual(values, [0.5, 0.5]);
});
