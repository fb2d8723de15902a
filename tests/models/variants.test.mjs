// The examples against PyTorch, on small models as transformers and timm save them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Tensor } from 'synor-tensor';
import { filesOf } from '../../examples/models/files.mjs';
import { openMiniLm } from '../../examples/models/minilm.mjs';
import { openResNet } from '../../examples/models/resnet.mjs';
import { openSmolLm } from '../../examples/models/smollm.mjs';
import { capture } from '../../scripts/lib/process.mjs';
import { modelPython } from '../../scripts/toolchain.mjs';
import { temporaryFolder } from '../js/io/files.mjs';
import { TINY_BERT } from './tiny-bert.mjs';

// Tokens 1 to 8, three times.
const TEXT = 'kitten sofa taxes april train late lee clock '.repeat(3);
const [out, tokenizer] = [temporaryFolder(), temporaryFolder()];
for (const name of ['tokenizer.json', 'tokenizer_config.json'])
  fs.writeFileSync(path.join(tokenizer, name), TINY_BERT[name]);
capture(modelPython(), ['-B', 'tests/models/variants.py', out, tokenizer]);

/** A variant's files, with `changes` to its config. */
function variant(name, changes) {
  const files = filesOf(path.join(out, name));
  const json = async (file) => ({
    ...(await files.json(file)),
    ...(file === 'config.json' && changes),
  });
  return { ...files, json, expected: () => files.json('expected.json') };
}

async function assertClose(found, files) {
  const expected = Tensor.from(await files.expected());
  const error = found.sub(expected).norm().div(expected.norm()).item();
  assert.ok(error < 1e-4, `the relative error is ${error}`);
}

for (const [title, files] of Object.entries({
  'an untied output layer': variant('untied'),
  'rope_parameters.rope_theta': variant('rope_theta'),
  'the older rope_theta': variant('rope_theta', { rope_parameters: undefined, rope_theta: 50 }),
  'its own head_dim': variant('head_dim'),
  'another activation': variant('hidden_act'),
  'keys left to their defaults': variant('untied', {
    head_dim: undefined,
    hidden_act: undefined,
    num_key_value_heads: undefined,
    rms_norm_eps: undefined,
    rope_parameters: undefined,
    tie_word_embeddings: undefined,
  }),
})) {
  test(`a Llama with ${title} has PyTorch's perplexity`, async () => {
    const found = (await openSmolLm(files, 'fp32')).perplexity(TEXT);
    const { perplexity } = await files.expected();
    assert.ok(Math.abs(found / perplexity - 1) < 1e-4, `${found}, not ${perplexity}`);
  });
}

test('a Llama stops at any of several ending tokens', async () => {
  const { first } = await variant('untied').expected();
  const answer = async (eos_token_id) => [
    ...(await openSmolLm(variant('untied', { eos_token_id }), 'fp32')).generate(TEXT, 1),
  ];
  assert.deepEqual(await answer([99]), [first]);
  assert.deepEqual(await answer([99, first]), []);
});

test('an untied Llama with no output layer is refused', () =>
  assert.rejects(
    openSmolLm(variant('rope_theta', { tie_word_embeddings: false })),
    /no lm_head\.weight/,
  ));

test("a BERT with another activation has PyTorch's embedding", async () => {
  const files = variant('bert');
  await assertClose((await openMiniLm(files))(TEXT), files);
});

test("ResNet-34 has PyTorch's logits", async () => {
  const files = variant('resnet34');
  const image = Tensor.linspace(-1, 1, 3 * 32 * 32).reshape([1, 3, 32, 32]);
  await assertClose((await openResNet(files))(image), files);
});
