// Whisper from its two ONNX files: an encoder, and a decoder that keeps a cache of keys and values.
import { Tokenizer } from '@huggingface/tokenizers';
import { scope, Tensor } from 'synor-tensor';
import { loadModel } from 'synor-tensor/onnx';
import { logMel } from '../fft/log-mel.mjs';

export const WHISPER = 'Xenova/whisper-tiny.en';

const SUFFIXES = { fp32: '', int8: '_quantized' };

/** The tokens that start a transcript without timestamps. A multilingual model is asked for English. */
function promptOf({ decoder_start_token_id, lang_to_id, task_to_id, no_timestamps_token_id }) {
  const task = lang_to_id ? [lang_to_id['<|en|>'], task_to_id.transcribe] : [];
  return [decoder_start_token_id, ...task, no_timestamps_token_id];
}

/** The cache before the first step, which has no positions. */
function emptyCache({ inputs }) {
  const pasts = inputs.filter(({ name }) => name.startsWith('past_key_values'));
  const empty = ([, heads, , size]) => Tensor.zeros([1, heads, 0, size]);
  return Object.fromEntries(pasts.map(({ name, shape }) => [name, empty(shape)]));
}

/** Gives a function from 30 seconds of samples at 16 kHz to their text. */
export async function openWhisper(files, precision = 'int8') {
  if (!Object.hasOwn(SUFFIXES, precision))
    throw new Error(
      `The precision must be ${Object.keys(SUFFIXES).join(' or ')}, not ${precision}.`,
    );
  const open = async (name) =>
    loadModel(await files.path(`onnx/${name}${SUFFIXES[precision]}.onnx`));
  const encoder = await open('encoder_model');
  const decoder = await open('decoder_model_merged');
  const { num_mel_bins: bands } = await files.json('config.json');
  const settings = await files.json('generation_config.json');
  const tokenizer = new Tokenizer(
    await files.json('tokenizer.json'),
    await files.json('tokenizer_config.json'),
  );

  /** The likeliest token after `ids`. It replaces the entries of `cache` that the step extends. */
  function step(ids, encoded, cache, isFirst) {
    // The keys and values of the sound come only from the first step.
    const wanted = isFirst ? /^(logits|present)/ : /^(logits|present.*decoder)/;
    const outputs = decoder.outputs.map(({ name }) => name).filter((name) => wanted.test(name));
    const feeds = {
      input_ids: Tensor.from([ids], 'int64'),
      encoder_hidden_states: encoded,
      use_cache_branch: Tensor.from([!isFirst], 'bool'),
      ...cache,
    };
    const { logits, ...presents } = decoder.run(feeds, { outputs });
    for (const [name, present] of Object.entries(presents)) {
      const past = name.replace('present', 'past_key_values');
      cache[past].dispose();
      cache[past] = present.keep();
    }
    const banned = [
      ...settings.suppress_tokens,
      ...(isFirst ? settings.begin_suppress_tokens : []),
    ];
    return logits.slice(0, -1).scatter(banned, -Infinity).argmax().item();
  }

  return (samples) =>
    scope(() => {
      const features = logMel(samples, bands).unsqueeze(0);
      const outputs = ['last_hidden_state'];
      const [encoded] = Object.values(encoder.run({ input_features: features }, { outputs }));
      const [prompt, cache, tokens] = [promptOf(settings), emptyCache(decoder), []];
      while (prompt.length + tokens.length < settings.max_length) {
        const isFirst = !tokens.length;
        const token = scope(() =>
          step(isFirst ? prompt : tokens.slice(-1), encoded, cache, isFirst),
        );
        if (token === settings.eos_token_id) break;
        tokens.push(token);
      }
      for (const past of Object.values(cache)) past.dispose();
      return tokenizer.decode(tokens, { skip_special_tokens: true }).trim();
    });
}
