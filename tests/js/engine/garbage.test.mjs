import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { inChild, needsMemory } from '../support/child.mjs';

function assertPeakUnder400MB(kibibytes) {
  assert.ok(kibibytes * 1024 < 400e6, `the process peaked at ${Math.round(kibibytes / 1024)} MiB`);
}

describe('with no dispose', { concurrency: true }, () => {
  it('20,000 results of 1 MiB in one loop stay under 400 MB', async () => {
    const { last, peak } = await inChild(async () => {
      const { Tensor } = await import('synor-tensor');
      let tensor = Tensor.zeros([2 ** 18]);
      for (let i = 0; i < 20_000; i++) tensor = tensor.add(1);
      return { last: tensor.get(2 ** 18 - 1), peak: process.resourceUsage().maxRSS };
    });
    assert.equal(last, 20_000);
    assertPeakUnder400MB(peak);
  });

  it('5 million tiny results in one loop stay under 400 MB', async () => {
    const { last, peak } = await inChild(async () => {
      const { Tensor } = await import('synor-tensor');
      const one = Tensor.ones([4]);
      let tensor = Tensor.zeros([4]);
      for (let i = 0; i < 5e6; i++) tensor = tensor.add(one);
      return { last: tensor.get(3), peak: process.resourceUsage().maxRSS };
    });
    assert.equal(last, 5e6);
    assertPeakUnder400MB(peak);
  });

  it('600 MB of weights among garbage settle in the heap by pass 3', needsMemory(3), async () => {
    const { reloads, lowest, wrong } = await inChild(async () => {
      const { engineInfo, Tensor } = await import('synor-tensor');
      // Sizes differ, so that swapping one weight for another shows in residentBytes.
      const weights = Array.from({ length: 60 }, (_, i) => Tensor.ones([2_500_000 + 64 * i]));
      const activation = Tensor.ones([2 ** 18]);
      const result = { reloads: 0, lowest: Infinity, wrong: 0 };
      for (let pass = 1; pass <= 4; pass++) {
        for (const weight of weights) {
          const before = engineInfo().residentBytes;
          if (weight.sum().item() !== weight.size) result.wrong++;
          if (pass >= 3) {
            if (engineInfo().residentBytes > before) result.reloads++;
            result.lowest = Math.min(result.lowest, before);
          }
          for (let i = 0; i < 4; i++) activation.add(i);
        }
      }
      return result;
    });
    assert.deepEqual({ reloads, wrong }, { reloads: 0, wrong: 0 });
    assert.ok(lowest >= 600e6, `only ${lowest} bytes were resident`);
  });

  it('collected tensors leave the heap, and a view keeps its storage', async () => {
    const main = async () => {
      const { engineInfo, Tensor } = await import('synor-tensor');
      const makeView = () => Tensor.ones([2 ** 18]).slice('1:');
      const view = makeView();
      for (let i = 0; i < 8; i++) makeView();
      for (let turn = 0; turn < 100 && engineInfo().residentBytes > 2 ** 22; turn++) {
        globalThis.gc();
        await new Promise((resolve) => setTimeout(resolve, 5));
      }
      const { residentBytes } = engineInfo();
      for (let i = 0; i < 9; i++) Tensor.zeros([2 ** 18]);
      return { residentBytes, sum: view.sum().item() };
    };
    const { residentBytes, sum } = await inChild(main, ['--expose-gc']);
    assert.ok(residentBytes <= 2 ** 22, `${residentBytes} bytes are still resident`);
    assert.equal(sum, 2 ** 18 - 1);
  });
});

it('live tensors may total more than a small JavaScript heap', async () => {
  const main = async () => {
    const { Tensor } = await import('synor-tensor');
    const x = Tensor.ones([4096]);
    return Array.from({ length: 8000 }, (_, i) => x.add(i))[5].get(0);
  };
  assert.equal(await inChild(main, ['--max-old-space-size=64', '--max-semi-space-size=64']), 6);
});
