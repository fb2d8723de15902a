import { readFileSync } from 'node:fs';
import { engineInfo } from 'synor-tensor';
import { useThreads } from 'synor-tensor/threads';
import { filesOf } from '../../examples/models/files.mjs';
import { chatPrompt, openSmolLm, SMOLLM } from '../../examples/models/smollm.mjs';

const PROMPT = chatPrompt('Explain in detail how a pendulum clock works.');
let model;

export async function open(precision, threads) {
  await useThreads(threads);
  model = await openSmolLm(filesOf(SMOLLM), precision);
}

/** The time of each token after the first. */
export function msPerToken(count) {
  const times = Array.from(model.generate(PROMPT, count + 1), () => performance.now());
  return (times.at(-1) - times[0]) / (times.length - 1);
}

export function describe() {
  const { heapBytes } = engineInfo();
  const passage = readFileSync(
    new URL('../../examples/models/passage.txt', import.meta.url),
    'utf8',
  );
  return { weightBytes: model.weightBytes, heapBytes, perplexity: model.perplexity(passage) };
}
