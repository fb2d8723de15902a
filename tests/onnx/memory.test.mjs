// What a model costs in memory: while it loads, while it runs, and once it is abandoned.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { engineInfo, scope, Tensor } from 'synor-tensor';
import { readModel } from 'synor-tensor/onnx';
import { temporaryFolder } from '../js/io/files.mjs';
import { inChild } from '../js/support/child.mjs';
import { FLOAT, graph, INT8, model, node, subgraph, tensor } from './protos.mjs';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

const weighing = (length) =>
  model({
    inputs: ['x'],
    weights: [tensor('w', [length], FLOAT, new Uint8Array(4 * length))],
    nodes: ['shape = Shape(x)', 'a = Mul(x, w)', 'b = Expand(a, shape)', 'y = Add(b, a)'],
  });

it('loading takes little more than the file, even if that is all one weight', async () => {
  const bytes = weighing(2 ** 24);
  process.env.MODEL = path.join(temporaryFolder(), 'model.onnx');
  fs.writeFileSync(process.env.MODEL, bytes);
  const { growth, resident } = await inChild(async () => {
    const { engineInfo } = await import('synor-tensor');
    const { loadModel } = await import('synor-tensor/onnx');
    engineInfo();
    const before = process.memoryUsage.rss();
    let peak = 0;
    const measure = () => (peak = Math.max(peak, process.memoryUsage.rss()));
    const loaded = await loadModel(process.env.MODEL, { onProgress: measure });
    return { growth: measure() - before, resident: loaded && engineInfo().residentBytes };
  });
  assert.ok(growth < 1.3 * bytes.length, `it took ${growth} bytes`);
  assert.equal(resident, 2 ** 26);
});

for (const [op, type, width] of [
  ['MatMul', FLOAT, 4],
  ['MatMulInteger', INT8, 1],
])
  it(`the weights of ${op} that two branches share are not held in two layouts`, async () => {
    const names = Array.from({ length: 16 }, (_, i) => `w${i}`);
    const branch = (name) =>
      subgraph(
        name,
        graph({
          nodes: names.map((w) => `${w}x = ${op}(x, ${w})`),
          outputs: names.map((w) => `${w}x`),
        }),
      );
    const outputs = names.map((w) => `${w}y`);
    const bytes = model({
      inputs: ['x', 'c'],
      outputs,
      weights: names.map((w) => tensor(w, [512, 512], type, new Uint8Array(width * 512 ** 2))),
      nodes: [node(`${outputs.join(', ')} = If(c)`, branch('then_branch'), branch('else_branch'))],
    });
    process.env.MODEL = path.join(temporaryFolder(), 'model.onnx');
    fs.writeFileSync(process.env.MODEL, bytes);
    const growth = await inChild(async () => {
      const { engineInfo } = await import('synor-tensor');
      const { loadModel } = await import('synor-tensor/onnx');
      const before = engineInfo().heapBytes;
      await loadModel(process.env.MODEL);
      return engineInfo().heapBytes - before;
    });
    assert.ok(growth < 1.5 * bytes.length, `it took ${growth} bytes`);
  });

it('memory is flat over 1,000 runs of changing lengths', () => {
  const read = readModel(weighing(256));
  const measureAfter = (count) => {
    for (let i = 0; i < count; i++)
      scope(() => void read.run({ x: Tensor.ones([1 + (i % 50), 256]) }));
    collect();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return { engine: engineInfo(), host: heapUsed + arrayBuffers };
  };
  const [early, late] = [measureAfter(200), measureAfter(1000)];
  assert.deepEqual(late.engine, early.engine);
  assert.ok(late.host < early.host + 2 ** 20, `from ${early.host} to ${late.host} bytes`);
  read.dispose();
});

it('an early output stays in the heap through a long run, and abandoned ones do not pile up', () => {
  const steps = Array.from({ length: 12 }, (_, i) => `v${i + 1} = Neg(v${i})`);
  const nodes = ['v0 = Neg(x)', ...steps, 'y = Add(v12, x)'];
  const read = readModel(model({ inputs: ['x'], outputs: ['v0', 'y'], nodes }));
  const before = engineInfo().residentBytes;
  const x = Tensor.ones([2 ** 20]);
  const outputs = [read.run({ x })];
  outputs[0].y.sum().dispose();
  assert.ok(engineInfo().residentBytes > before + 2.5 * x.byteSize);
  for (let i = 0; i < 9; i++) outputs.push(read.run({ x }));
  assert.ok(engineInfo().residentBytes < before + 10 * x.byteSize);
  for (const each of [read, x, ...outputs.flatMap(Object.values)]) each.dispose();
});

it('a model is freed by dispose, by its scope, or by the collector', async () => {
  const bytes = weighing(2 ** 18);
  const before = engineInfo().residentBytes;
  // The shapes that it remembers may stay until they are collected.
  const isFreed = () => engineInfo().residentBytes < before + 1024;
  const use = () => {
    const read = readModel(bytes);
    scope(() => void read.run({ x: Tensor.ones([1]) }));
    assert.ok(!isFreed());
    return read;
  };
  use().dispose();
  assert.ok(isFreed());
  scope(() => void use());
  assert.ok(isFreed());
  (() => void use())();
  for (let i = 0; i < 100 && !isFreed(); i++) await setTimeout(10, collect());
  assert.ok(isFreed());
});
