// The standard's own operator tests, as the onnx package generates them. Each must pass or be refused
// by name. `ONLY=Conv,Resize` runs those that use such an operator, and lists the refusals.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';
import { scope } from 'synor-tensor';
import { readModel } from 'synor-tensor/onnx';
import { capture } from '../../scripts/lib/process.mjs';
import { cached } from '../../scripts/toolchain/cache.mjs';
import { pinned } from '../../scripts/toolchain/versions.mjs';
import { onnxPython } from '../../scripts/toolchain.mjs';
import { assertSame, decode } from './support.mjs';

const LEAST_SHARE = 0.9;
// The standard's tolerance is finer than the spacing of halves.
const LEAST_RTOL = { fp16: 2 ** -9, bf16: 2 ** -6 };
// These expect the very numbers that NumPy drew. Only dtypes and shapes are compared, and none counts
// as passed.
const DRAWN = /^test_(bernoulli|training_dropout(?!_zero_ratio))/;

const scripts = ['standard.py', 'wire.py'].map((name) => fs.readFileSync(`tests/onnx/${name}`));
const key = createHash('sha256').update(Buffer.concat(scripts)).digest('hex');
const folder = cached('onnx-tests', [...pinned('onnx'), key], (into) => {
  fs.mkdirSync(into, { recursive: true });
  capture(onnxPython(), ['-B', 'tests/onnx/standard.py', into]);
});
const only = process.env.ONLY?.split(',');
const cases = JSON.parse(fs.readFileSync(path.join(folder, 'cases.json'), 'utf8')).filter(
  ({ operators }) => !only || operators.some((name) => only.includes(name)),
);

const kindOf = ({ dtype, shape }) => [dtype, shape];

function check({ name, sets, rtol, atol }) {
  const model = readModel(fs.readFileSync(path.join(folder, `${name}.onnx`)));
  for (const [inputs, expected] of sets.map(decode)) {
    const outputs = model.run(Object.fromEntries(model.inputs.map((x, i) => [x.name, inputs[i]])));
    for (const [i, { name: output, dtype }] of model.outputs.entries()) {
      const tolerance = { rtol: Math.max(rtol, LEAST_RTOL[dtype] ?? 0), atol };
      if (DRAWN.test(name)) assert.deepEqual(kindOf(outputs[output]), kindOf(expected[i]), output);
      else assertSame(outputs[output], expected[i], tolerance, output);
    }
  }
}

function outcomeOf(each) {
  try {
    scope(() => check(each));
    return { ...each, verdict: DRAWN.test(each.name) ? 'drawn' : 'passed' };
  } catch ({ code, message }) {
    const isRefused = code === 'format' && message.includes('not supported');
    const line = `${each.name}: ${message.replace(/\s+/g, ' ').slice(0, 300)}`;
    return { ...each, verdict: isRefused ? 'refused' : 'wrong', line };
  }
}

const outcomes = cases.map(outcomeOf);
const linesOf = (list, verdict) =>
  list.filter((x) => x.verdict === verdict).map(({ line }) => line);

it('gives a wrong answer, or an error that is no refusal, on none', () => {
  const wrong = linesOf(outcomes, 'wrong');
  assert.ok(!wrong.length, `${wrong.length} are wrong:\n${wrong.join('\n')}`);
});

it('passes nine in ten of those on tensors of our dtypes', (t) => {
  const counted = outcomes.filter(({ isCounted }) => isCounted);
  const passed = linesOf(counted, 'passed').length;
  t.diagnostic(`${passed} of ${counted.length} pass`);
  if (only) for (const line of linesOf(counted, 'refused')) t.diagnostic(line);
  assert.ok(passed >= LEAST_SHARE * counted.length && passed > 0);
});
