// transformers.js gives the same answers on `ort` as on the onnxruntime that it brings.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ort } from 'synor-tensor/onnx';
import { readWav } from '../../examples/fft/wav.mjs';
import { hubFile } from '../../examples/models/hub.mjs';
import { recordings, transformersJs } from '../../scripts/toolchain.mjs';

const BUNDLE = 'node_modules/@huggingface/transformers/dist/transformers.node.mjs';
const bundle = pathToFileURL(path.join(transformersJs(), BUNDLE));

// It picks its runtime when it is imported, so each runtime gets a copy.
const own = await import(`${bundle}?own`);
globalThis[Symbol.for('onnxruntime')] = ort;
const onOurs = await import(`${bundle}?ours`);

async function folderOf(model, names) {
  for (const name of ['tokenizer.json', 'tokenizer_config.json', ...names])
    await hubFile(model, name);
  return path.dirname(await hubFile(model, 'config.json'));
}

/** What `use` gives for a pipeline on each runtime: its own, and then ours. */
async function onBoth(task, folder, dtype, use) {
  const results = [];
  for (const [{ pipeline }, device] of [
    [own, 'cpu'],
    [onOurs, 'auto'],
  ]) {
    const pipe = await pipeline(task, folder, { dtype, device, local_files_only: true });
    for (const session of Object.values(pipe.model.sessions))
      assert.equal(session instanceof ort.InferenceSession, device === 'auto');
    results.push(await use(pipe));
    await pipe.dispose();
  }
  return results;
}

for (const [dtype, file, leastCosine] of [
  ['fp32', 'model', 0.99999],
  ['q8', 'model_quantized', 0.99],
]) {
  test(`feature extraction in ${dtype} gives the same vectors`, async () => {
    const folder = await folderOf('Xenova/all-MiniLM-L6-v2', [`onnx/${file}.onnx`]);
    const texts = ['The cat sat on the mat.', 'Tensors need no disposing, and cannot leak at all.'];
    const [expected, found] = await onBoth('feature-extraction', folder, dtype, async (embed) =>
      (await embed(texts, { pooling: 'mean', normalize: true })).tolist(),
    );
    assert.equal(found.length, texts.length);
    for (const [i, vector] of found.entries()) {
      const cosine = own.cos_sim(vector, expected[i]);
      assert.ok(cosine > leastCosine, `the cosine is ${cosine}`);
    }
  });
}

test('speech recognition gives the same text', async () => {
  const folder = await folderOf('Xenova/whisper-tiny.en', [
    'generation_config.json',
    'preprocessor_config.json',
    'onnx/encoder_model_quantized.onnx',
    'onnx/decoder_model_merged_quantized.onnx',
  ]);
  const sound = readWav(fs.readFileSync(recordings()[4])).samples.toTypedArray();
  const [expected, found] = await onBoth('automatic-speech-recognition', folder, 'q8', (listen) =>
    listen(sound),
  );
  assert.match(expected.text, /might even have been made/);
  assert.deepEqual(found, expected);
});

test('the small models that it runs for its own tensors give the same results', async () => {
  const results = [];
  for (const { Tensor, topk, matmul, interpolate_4d } of [own, onOurs]) {
    const x = new Tensor('float32', [3, 1, 4, 1.5, 5, 9, 2, 6, 8], [1, 1, 3, 3]);
    const resized = await interpolate_4d(x, { size: [6, 6], mode: 'bilinear' });
    const all = [...(await topk(x, 2)), await matmul(x, x), resized];
    results.push(all.map((each) => [each.type, each.tolist()]));
  }
  assert.deepEqual(results[1], results[0]);
});
