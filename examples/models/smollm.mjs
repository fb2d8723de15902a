// Text generation with a Llama decoder and a key-value cache.
import { Tokenizer } from '@huggingface/tokenizers';
import { scope, Tensor } from 'synor-tensor';
import { attention, linear, logSoftmax, rmsNorm, rope } from 'synor-tensor/nn';
import { ACTIVATIONS, checkConfig, tensorOf } from './checkpoint.mjs';
import { inPrecision } from './precision.mjs';

export const SMOLLM = 'HuggingFaceTB/SmolLM2-135M-Instruct';

export const chatPrompt = (question) =>
  `<|im_start|>user\n${question}<|im_end|>\n<|im_start|>assistant\n`;

const SUPPORTED = {
  model_type: ['llama'],
  hidden_act: Object.keys(ACTIVATIONS),
  attention_bias: [false],
  mlp_bias: [false],
  quantization_config: [],
  rope_interleaved: [false],
  partial_rotary_factor: [1],
  'rope_parameters.partial_rotary_factor': [1],
  'rope_parameters.rope_type': ['default'],
  'rope_parameters.type': ['default'],
  'rope_scaling.partial_rotary_factor': [1],
  'rope_scaling.rope_type': ['default'],
  'rope_scaling.type': ['default'],
};

/** The config with transformers' defaults. Its version 5 moved `rope_theta`. */
function readConfig(config) {
  checkConfig(config, SUPPORTED);
  const rotary = config.rope_scaling ?? config.rope_parameters;
  return {
    ...config,
    head_dim: config.head_dim ?? config.hidden_size / config.num_attention_heads,
    hidden_act: config.hidden_act ?? 'silu',
    num_key_value_heads: config.num_key_value_heads ?? config.num_attention_heads,
    rms_norm_eps: config.rms_norm_eps ?? 1e-6,
    rope_theta: rotary?.rope_theta ?? config.rope_theta ?? 10_000,
  };
}

function readWeights(config, tensors, precision) {
  const weight = (name) => tensorOf(tensors, `model.${name}.weight`);
  const matrix = (...names) =>
    scope(() => inPrecision(Tensor.concat(names.map(weight)), precision));
  const vector = (name) => weight(name).to('fp32', { copy: true });
  const layers = Array.from({ length: config.num_hidden_layers }, (_, i) => ({
    attentionNorm: vector(`layers.${i}.input_layernorm`),
    qkv: matrix(...['q', 'k', 'v'].map((name) => `layers.${i}.self_attn.${name}_proj`)),
    merge: matrix(`layers.${i}.self_attn.o_proj`),
    mlpNorm: vector(`layers.${i}.post_attention_layernorm`),
    gate: matrix(`layers.${i}.mlp.gate_proj`),
    up: matrix(`layers.${i}.mlp.up_proj`),
    down: matrix(`layers.${i}.mlp.down_proj`),
  }));
  const words = matrix('embed_tokens');
  // A tied model saves no output layer, and uses its table of words.
  const isTied = config.tie_word_embeddings && !tensors.has('lm_head.weight');
  const head = isTied ? words : inPrecision(tensorOf(tensors, 'lm_head.weight'), precision);
  return { words, head, lastNorm: vector('norm'), layers };
}

function createDecoder(config, { words, head, lastNorm, layers }) {
  const { num_attention_heads: heads, num_key_value_heads: keyHeads, rope_theta: base } = config;
  const norm = { eps: config.rms_norm_eps };
  const activation = ACTIVATIONS[config.hidden_act];

  function decode(x, layer, [keys, values], offset) {
    const end = offset + x.shape[0];
    const qkv = linear(rmsNorm(x, layer.attentionNorm, norm), layer.qkv);
    const [qk, v] = qkv
      .reshape([1, x.shape[0], heads + 2 * keyHeads, -1])
      .transpose(1, 2)
      .split([heads + keyHeads, keyHeads], 1);
    const [q, k] = rope(qk, { offset, base }).split([heads, keyHeads], 1);
    const rowsOf = (cache, start) => cache.slice('...', { start, stop: end }, ':');
    rowsOf(keys, offset).assign(k);
    rowsOf(values, offset).assign(v);
    const attended = attention(q, rowsOf(keys, 0), rowsOf(values, 0), { causal: true });
    const y = linear(attended.transpose(1, 2).reshape([x.shape[0], -1]), layer.merge).add(x);
    const z = rmsNorm(y, layer.mlpNorm, norm);
    const hidden = linear(z, layer.gate, { activation }).mul(linear(z, layer.up));
    return linear(hidden, layer.down).add(y);
  }

  /** Gives `read(ids, rows)`, which takes in more tokens and gives the logits after some of them. */
  return function start(maxTokens) {
    const shape = [1, keyHeads, maxTokens, config.head_dim];
    const caches = layers.map(() => [Tensor.zeros(shape), Tensor.zeros(shape)]);
    let offset = 0;
    return (ids, rows = -1) =>
      scope(() => {
        let x = words.take(ids).to('fp32');
        for (const [i, layer] of layers.entries())
          x = scope(() => decode(x, layer, caches[i], offset));
        offset += ids.length;
        return linear(rmsNorm(x.slice(rows), lastNorm, norm), head);
      });
  };
}

/** `files` has `json(name)` and `tensors(name)`. */
export async function openSmolLm(files, precision = 'q8_0') {
  const config = readConfig(await files.json('config.json'));
  const tokenizer = new Tokenizer(
    await files.json('tokenizer.json'),
    await files.json('tokenizer_config.json'),
  );
  const tensors = await files.tensors('model.safetensors');
  const weights = readWeights(config, tensors, precision);
  for (const tensor of tensors.values()) tensor.dispose();
  const start = createDecoder(config, weights);
  const { layers, ...ends } = weights;
  const parts = [...new Set([ends, ...layers].flatMap(Object.values))];
  const endings = [config.eos_token_id].flat();

  return {
    tokenizer,
    weightBytes: parts.reduce((sum, { byteSize }) => sum + byteSize, 0),

    /** Yields the likeliest token each time, until the model ends its turn. */
    *generate(prompt, maxTokens) {
      let { ids } = tokenizer.encode(prompt);
      const read = start(ids.length + maxTokens);
      for (let i = 0; i < maxTokens; i++) {
        ids = [scope(() => read(ids).argmax().item())];
        if (endings.includes(ids[0])) return;
        yield ids[0];
      }
    },

    perplexity: (text) =>
      scope(() => {
        const { ids } = tokenizer.encode(text);
        const chances = logSoftmax(start(ids.length)(ids, ':-1'));
        return Math.exp(
          -chances
            .gather(
              ids.slice(1).map((id) => [id]),
              1,
            )
            .mean()
            .item(),
        );
      }),
  };
}
