// The example models against their reference implementations, in PyTorch.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Tensor } from 'synor-tensor';
import { load } from 'synor-tensor/io';
import { useThreads } from 'synor-tensor/threads';
import { filesOf, modelFile } from '../../examples/models/files.mjs';
import { MINILM, openMiniLm } from '../../examples/models/minilm.mjs';
import { openResNet, RESNET } from '../../examples/models/resnet.mjs';
import { chatPrompt, openSmolLm, SMOLLM } from '../../examples/models/smollm.mjs';
import { capture } from '../../scripts/lib/process.mjs';
import { fromRoot, readIfPresent } from '../../scripts/lib/project.mjs';
import { modelPython } from '../../scripts/toolchain.mjs';
import { temporaryFolder } from '../js/io/files.mjs';

const passage = readIfPresent('examples/models/passage.txt');
const inputs = {
  sentences: ['', 'Hi', 'Où est le café ☕?', ...passage.split('\n\n'), passage],
  prompts: ['What is the capital of France?', 'Explain how a pendulum clock works.'].map(
    chatPrompt,
  ),
  maxTokens: 48,
  passage,
  picture: fromRoot('docs/web-example.png'),
};

async function folderOf(model, ...more) {
  for (const name of ['config.json', ...more]) await modelFile(model, name);
  return path.dirname(await modelFile(model, 'model.safetensors'));
}

const TOKENIZER = ['tokenizer.json', 'tokenizer_config.json'];
const folders = [
  await folderOf(MINILM, ...TOKENIZER),
  await folderOf(SMOLLM, ...TOKENIZER),
  await folderOf(RESNET),
];
const out = temporaryFolder();
fs.writeFileSync(path.join(out, 'inputs.json'), JSON.stringify(inputs));
capture(modelPython(), ['-B', 'tests/models/reference.py', out, ...folders]);
const { tensors } = await load(path.join(out, 'tensors.safetensors'));
const reference = JSON.parse(fs.readFileSync(path.join(out, 'reference.json'), 'utf8'));
await useThreads(2);

for (const [precision, least] of Object.entries({ fp32: 0.9999, fp16: 0.9999, q8_0: 0.999 })) {
  test(`MiniLM in ${precision} has a cosine of ${least} or more`, async (t) => {
    const embed = await openMiniLm(filesOf(MINILM), precision);
    const cosines = Tensor.stack(inputs.sentences.map(embed)).mul(tensors.get('embeddings')).sum(1);
    t.diagnostic(`the lowest is ${cosines.min().item()}`);
    assert.ok(cosines.min().item() >= least);
  });
}

test("SmolLM2 in fp32 has the reference's greedy tokens and perplexity", async () => {
  const { generate, perplexity } = await openSmolLm(filesOf(SMOLLM), 'fp32');
  assert.ok(reference.answers.flat().length > inputs.maxTokens);
  assert.deepEqual(
    inputs.prompts.map((prompt) => [...generate(prompt, inputs.maxTokens)]),
    reference.answers,
  );
  assert.ok(Math.abs(perplexity(passage) / reference.perplexity - 1) < 1e-4);
});

for (const [precision, most] of Object.entries({ bf16: 1.0001, q8_0: 1.02, q4_0: 1.5 })) {
  test(`SmolLM2 in ${precision} has at most ${most} times its perplexity`, async (t) => {
    const found = (await openSmolLm(filesOf(SMOLLM), precision)).perplexity(passage);
    t.diagnostic(`${found}, and ${reference.perplexity} in the reference`);
    assert.ok(found < most * reference.perplexity);
  });
}

test("ResNet-18's logits are within 0.001", async (t) => {
  const classify = await openResNet(filesOf(RESNET));
  const error = classify(tensors.get('images')).sub(tensors.get('logits')).abs().max().item();
  t.diagnostic(`the largest error is ${error}`);
  assert.ok(error < 1e-3);
});

test('the commands run, from the hub and from a folder', () => {
  const run = (name, ...args) =>
    capture(process.execPath, [`examples/models/${name}.mjs`, ...args]);
  const ranked = run('search', 'a pet', 'Taxes are due.', 'My cat sleeps.', '--model', folders[0]);
  assert.match(ranked, /^0\.\d+ My cat sleeps/);
  assert.match(run('chat', 'What is the capital of France?'), /Paris/);
  assert.match(run('classify', path.join(out, 'photo.jpg')), /web site/);
});
