// Sentence embeddings with a BERT encoder. It runs in Node and in browsers.
import { Tokenizer } from '@huggingface/tokenizers';
import { scope, Tensor } from 'synor-tensor';
import { attention, layerNorm, linear } from 'synor-tensor/nn';
import { ACTIVATIONS, checkConfig, tensorOf } from './checkpoint.mjs';
import { inPrecision } from './precision.mjs';

export const MINILM = 'sentence-transformers/all-MiniLM-L6-v2';
const MAX_TOKENS = 256;
const SUPPORTED = {
  model_type: ['bert'],
  hidden_act: Object.keys(ACTIVATIONS),
  is_decoder: [false],
  position_embedding_type: ['absolute'],
  quantization_config: [],
};

/** Gives `embed(ids)`, a unit vector. It keeps copies, so `tensors` may be disposed. */
export function createEncoder(config, tensors, precision = 'fp32') {
  const { num_attention_heads: heads, layer_norm_eps: eps = 1e-12 } = config;
  const activation = ACTIVATIONS[config.hidden_act ?? 'gelu'];
  const joined = (names, part) =>
    Tensor.concat(names.map((name) => tensorOf(tensors, `${name}.${part}`)));
  const dense = (...names) =>
    scope(() => [inPrecision(joined(names, 'weight'), precision), joined(names, 'bias')]);
  const norm = (name) => [joined([name], 'weight'), joined([name], 'bias'), { eps }];

  const table = (name) => tensorOf(tensors, `embeddings.${name}_embeddings.weight`);
  const words = inPrecision(table('word'), precision);
  const positions = table('position').to('fp32').add(table('token_type').slice(0));
  const firstNorm = norm('embeddings.LayerNorm');
  const layers = Array.from({ length: config.num_hidden_layers }, (_, i) => {
    const at = `encoder.layer.${i}`;
    return {
      qkv: dense(...['query', 'key', 'value'].map((name) => `${at}.attention.self.${name}`)),
      merge: dense(`${at}.attention.output.dense`),
      mergeNorm: norm(`${at}.attention.output.LayerNorm`),
      up: dense(`${at}.intermediate.dense`),
      down: dense(`${at}.output.dense`),
      downNorm: norm(`${at}.output.LayerNorm`),
    };
  });

  function encode(x, layer) {
    const qkv = linear(x, ...layer.qkv).reshape([1, x.shape[0], 3 * heads, -1]);
    const attended = attention(...qkv.transpose(1, 2).split(3, 1));
    const merged = linear(attended.transpose(1, 2).reshape(x.shape), ...layer.merge);
    const y = layerNorm(merged.add(x), ...layer.mergeNorm);
    const hidden = linear(y, ...layer.up, { activation });
    return layerNorm(linear(hidden, ...layer.down).add(y), ...layer.downNorm);
  }

  return (ids) =>
    scope(() => {
      let x = layerNorm(words.take(ids).add(positions.slice({ stop: ids.length })), ...firstNorm);
      for (const layer of layers) x = scope(() => encode(x, layer));
      const mean = x.mean(0);
      return mean.div(mean.norm());
    });
}

/** Gives `embed(text)`. `files` has `json(name)` and `tensors(name)`. */
export async function openMiniLm(files, precision) {
  const config = await files.json('config.json');
  checkConfig(config, SUPPORTED);
  const maxTokens = Math.min(MAX_TOKENS, config.max_position_embeddings ?? MAX_TOKENS);
  const tokenizer = new Tokenizer(
    await files.json('tokenizer.json'),
    await files.json('tokenizer_config.json'),
  );
  const tensors = await files.tensors('model.safetensors');
  const embed = createEncoder(config, tensors, precision);
  for (const tensor of tensors.values()) tensor.dispose();
  return (text) => {
    const { ids } = tokenizer.encode(text);
    // A long text is cut, but keeps its closing token.
    ids.splice(maxTokens - 1, ids.length - maxTokens);
    return embed(ids);
  };
}
