// The real models that the suite `onnx` races and the tests compare with onnxruntime. `feeds(length)`
// gives { values, shape, dtype } by name, and `length` is the usual one.
import fs from 'node:fs';
import path from 'node:path';
import { hubFile } from '../../examples/models/hub.mjs';
import { capture } from '../../scripts/lib/process.mjs';
import { cached } from '../../scripts/toolchain/cache.mjs';
import { pinned } from '../../scripts/toolchain/versions.mjs';
import { exporterPackages, modelPython } from '../../scripts/toolchain.mjs';
import { makeInputs, sizeOf } from '../harness/inputs.mjs';

function floats(shapes, bound = 1) {
  const inputs = Object.values(shapes).map((shape) => ({
    shape,
    dtype: 'fp32',
    range: [-bound, bound],
  }));
  return Object.fromEntries(
    makeInputs({ inputs }).map((input, i) => [Object.keys(shapes)[i], input]),
  );
}

const listed = (values) => ({
  values: Float32Array.from(values),
  shape: [values.length],
  dtype: 'fp32',
});

function integers(shape, valueAt) {
  const values = BigInt64Array.from({ length: sizeOf(shape) }, (_, i) => BigInt(valueAt(i)));
  return { values, shape, dtype: 'int64' };
}

const FILES = { plain: '', quantised: '_quantized' };
const inBoth = (rowsOf) =>
  Object.entries(FILES).flatMap(([kind, suffix]) =>
    rowsOf(suffix).map((row) => ({ ...row, name: `${row.name}, ${kind}`, isQuantized: !!suffix })),
  );

// The start of examples/models/passage.txt. On random tokens, even two set-ups of onnxruntime disagree.
const TOKENS = [
  1996, 7115, 2187, 1996, 7440, 1037, 2210, 2044, 2698, 1010, 2043, 1996, 9666, 2018, 4196, 2438,
  2005, 1996, 2952, 2000, 2156, 1996, 12115, 2012, 1996, 2203, 1997, 1996, 3338, 5880, 1012, 2087,
  1997, 1996, 5467, 2020, 2111, 2040, 2081, 1996, 5153, 2296, 2733, 1012, 2027, 2938, 1999, 1996,
  2168, 4272, 1010, 2441, 1996, 2168, 13109, 19895, 2015, 1997, 4157, 1010, 1998, 3825, 2053, 3086,
  2000, 1996, 3193, 1012, 2069, 2028, 1997, 2068, 1010, 1037, 2450, 2007, 1037, 19747, 3482, 2006,
  2014, 5042, 1010, 2921, 2559, 2041, 1997, 1996, 3332, 1012, 2016, 2018, 2042, 5086, 2000, 7192,
  1996, 5119, 1999, 1996, 2479, 1005, 1055, 2277, 3578, 1010, 2029, 2018, 3030, 2076, 1037, 4040,
  1999, 1996, 3500, 1012, 1996, 3661, 2013, 1996, 2473, 2056, 2008, 6343, 2018, 2042, 2039, 2045,
];

const miniLm = (suffix, texts, length) => ({
  name: `MiniLM, ${texts > 1 ? `${texts}×` : ''}${length} tokens`,
  file: () => hubFile('Xenova/all-MiniLM-L6-v2', `onnx/model${suffix}.onnx`),
  length,
  feeds: (tokens) => ({
    input_ids: integers([texts, tokens], (i) =>
      i % tokens ? TOKENS[(i - 1) % TOKENS.length] : 101,
    ),
    // Each text is a token shorter than the one before.
    attention_mask: integers(
      [texts, tokens],
      (i) => +((i % tokens) + Math.floor(i / tokens) < tokens),
    ),
    token_type_ids: integers([texts, tokens], () => 0),
  }),
});

const whisperFile = (name) => () => hubFile('Xenova/whisper-tiny.en', `onnx/${name}.onnx`);

function decoderFeeds(tokens, past) {
  const shapes = { encoder_hidden_states: [1, 1500, 384] };
  for (const layer of [0, 1, 2, 3])
    for (const [side, length] of Object.entries({ decoder: past, encoder: past && 1500 }))
      for (const part of ['key', 'value'])
        shapes[`past_key_values.${layer}.${side}.${part}`] = [1, 6, length, 64];
  return {
    ...floats(shapes),
    input_ids: integers([1, tokens], (i) => [50257, 50362][i] ?? 400 + i),
    use_cache_branch: { values: Uint8Array.of(past > 0), shape: [1], dtype: 'bool' },
  };
}

const whisper = (suffix) => [
  {
    name: 'Whisper encoder',
    file: whisperFile(`encoder_model${suffix}`),
    feeds: () => floats({ input_features: [1, 80, 3000] }),
  },
  {
    name: 'Whisper decoder, prompt',
    file: whisperFile(`decoder_model_merged${suffix}`),
    feeds: () => decoderFeeds(4, 0),
  },
  {
    name: 'Whisper decoder, next token',
    file: whisperFile(`decoder_model_merged${suffix}`),
    length: 20,
    feeds: (past) => decoderFeeds(1, past),
  },
];

async function exportedResNet() {
  const weights = await hubFile('timm/resnet18.a1_in1k', 'model.safetensors');
  const folder = cached('resnet-onnx', pinned('pytorch-cpu', 'timm'), (into) => {
    fs.mkdirSync(into, { recursive: true });
    capture(modelPython(), [
      '-B',
      'bench/onnx/export_resnet.py',
      weights,
      path.join(into, 'model.onnx'),
      exporterPackages(),
    ]);
  });
  return path.join(folder, 'model.onnx');
}

export const MODELS = [
  ...inBoth((suffix) => [miniLm(suffix, 1, 16), miniLm(suffix, 1, 128), miniLm(suffix, 8, 32)]),
  ...inBoth(whisper),
  {
    name: 'piper voice, 61 phonemes',
    file: () =>
      hubFile('rhasspy/piper-voices', 'en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx'),
    length: 61,
    feeds: (length) => ({
      input: integers([1, length], (i) => (i % 2 ? 0 : 14 + ((i * 7) % 24))),
      input_lengths: integers([1], () => length),
      scales: listed([0, 1, 0]),
    }),
  },
  {
    name: 'Kokoro, 12 phonemes, quantised',
    isQuantized: true,
    // One byte that rounds the other way shifts its wave's phase. So the tests cut it wherever it
    // quantises, and compare each stretch.
    isChaotic: true,
    // This has the phases of bins that hold only rounding errors.
    noise: '/decoder/decoder/generator/Concat_3_output_0',
    file: () => hubFile('onnx-community/Kokoro-82M-v1.0-ONNX', 'onnx/model_quantized.onnx'),
    length: 12,
    feeds: (length) => ({
      input_ids: integers([1, length], (i) => (i % (length - 1) ? 43 + ((i * 7) % 24) : 0)),
      ...floats({ style: [1, 256] }, 0.1),
      speed: listed([1]),
    }),
  },
  { name: 'ResNet-18', file: exportedResNet, feeds: () => floats({ image: [1, 3, 224, 224] }, 2) },
];

/** Why two outputs differ by more than they may, if they do. */
export function difference({ isQuantized }, found, expected) {
  if (found.length !== expected.length) return `${found.length} elements, not ${expected.length}`;
  const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
  if (isQuantized && expected.some(Boolean)) {
    const cosine = dot(found, expected) / Math.sqrt(dot(found, found) * dot(expected, expected));
    return cosine >= 0.99 ? undefined : `a cosine of ${cosine}`;
  }
  const largest = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const error = expected.reduce((most, value, i) => Math.max(most, Math.abs(value - found[i])), 0);
  return error <= 0.005 * largest ? undefined : `an error of ${error} beside values of ${largest}`;
}
