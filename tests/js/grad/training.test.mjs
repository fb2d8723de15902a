// Whole runs of training: their bits, their memory, and the examples.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { seed, Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import {
  adamW,
  clipByGlobalNorm,
  cosineSchedule,
  flattenTree,
  grad,
  sgd,
  unflattenTree,
} from 'synor-tensor/grad';
import { readSafetensors, writeSafetensors } from 'synor-tensor/io';
import { dropout, linear, mseLoss } from 'synor-tensor/nn';
import { capture } from '../../../scripts/lib/process.mjs';
import { inChild } from '../support/child.mjs';

const bytesOf = (tree) => writeSafetensors(flattenTree(tree));

function loss([first, second], x) {
  const hidden = dropout(linear(x, first.weight, first.bias, { activation: 'gelu' }), 0.2);
  return mseLoss(hidden.matmul(second.to('fp32')), x.sin());
}

for (const [name, optimizer] of Object.entries({
  adamW: adamW({ learningRate: cosineSchedule(0.05, 10, { warmupSteps: 2 }) }),
  sgd: sgd({ learningRate: 0.05, momentum: 0.9, dampening: 0.1 }),
})) {
  function start(key) {
    seed(key);
    const first = { weight: Tensor.randn([24, 6]), bias: Tensor.zeros([24]) };
    const params = [first, Tensor.randn([24, 6], 'bf16')];
    return { params, state: optimizer.init(params) };
  }
  function step({ params, state }) {
    const grads = grad(loss)(params, Tensor.randn([16, 6]));
    return optimizer.update(params, clipByGlobalNorm(grads, 1), state);
  }
  const fiveSteps = (from, next = step) => next(next(next(next(next(from)))));

  describe(name, () => {
    it('a seeded run repeats exactly, compiled or not', () => {
      const expected = bytesOf(fiveSteps(start(1)));
      assert.deepEqual(bytesOf(fiveSteps(start(1))), expected);
      assert.deepEqual(bytesOf(fiveSteps(start(1), compile(step))), expected);
      assert.notDeepEqual(bytesOf(fiveSteps(start(2))), expected);
    });

    it('resumes from safetensors with the same bits', () => {
      const halfway = fiveSteps(start(1));
      const { tensors } = readSafetensors(bytesOf(halfway));
      const [expected, ...resumed] = [
        halfway,
        unflattenTree(tensors),
        unflattenTree(tensors, start(2)),
      ].map((from) => {
        seed(3);
        return bytesOf(fiveSteps(from, compile(step)));
      });
      assert.deepEqual(resumed, [expected, expected]);
    });
  });
}

describe('10,000 steps with no dispose or scope', { concurrency: true }, () => {
  // Each step leaves 48 KiB of parameters and state behind, so a leak of those alone would be 470 MiB.
  async function main() {
    const { engineInfo, Tensor } = await import('synor-tensor');
    const { compile } = await import('synor-tensor/compile');
    const { adam, grad } = await import('synor-tensor/grad');
    const x = Tensor.eye(64).slice(':4');
    const loss = (weight) => x.matmul(weight).sub(1).square().sum();
    const optimizer = adam();
    const eager = ({ params, state }) => optimizer.update(params, grad(loss)(params), state);
    const step = process.execArgv.includes('--title=compiled') ? compile(eager) : eager;
    let now = { params: Tensor.zeros([64, 64]) };
    now.state = optimizer.init(now.params);
    const sizes = [];
    for (let half = 0; half < 2; half++) {
      for (let i = 0; i < 5000; i++) now = step(now);
      sizes.push({ heap: engineInfo().heapBytes, peak: process.resourceUsage().maxRSS * 1024 });
    }
    return { sizes, loss: loss(now.params).item() };
  }

  for (const way of ['eager', 'compiled']) {
    it(`run in flat memory, ${way}`, async () => {
      const { sizes, loss } = await inChild(main, [`--title=${way}`]);
      const [halfway, end] = sizes;
      assert.ok(loss < 1e-3, `the loss is ${loss}`);
      assert.equal(end.heap, halfway.heap);
      assert.ok(end.peak < 300e6 && end.peak - halfway.peak < 60e6, JSON.stringify(sizes));
    });
  }
});

describe('the examples', () => {
  const run = (name) => capture(process.execPath, [`examples/training/${name}.mjs`]);

  it('a CNN reads 97% of the held-out digits, and shows its progress', () => {
    const output = run('digits');
    const losses = Array.from(output.matchAll(/^Epoch \d+ of \d+, loss ([\d.]+)/gm), ([, x]) => +x);
    assert.ok(losses.at(-1) < losses[0] / 2, output);
    const [, correct, total] = output.match(/(\d+) of (\d+) held-out/);
    assert.ok(correct / total >= 0.97, output);
  });

  it('a curve is fitted to within its noise', () => {
    const rows = [...run('curve').matchAll(/^(\w+) +(\S+) \(truly (\S+)\)/gm)];
    assert.equal(rows.length, 5);
    for (const [row, name, found, truth] of rows)
      assert.ok(Math.abs(found - truth) < (name === 'noise' ? 0.005 : 0.03), row);
  });
});
