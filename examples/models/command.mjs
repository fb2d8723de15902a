// What the commands share.
import { parseArgs } from 'node:util';
import { useThreads } from 'synor-tensor/threads';
import { filesOf } from './files.mjs';

/** Calls `main({ files, precision, words })`, on all cores unless `--threads` says otherwise. */
export async function runCommand({ usage, model, leastWords = 1 }, main) {
  try {
    const text = { type: 'string' };
    const { values, positionals: words } = parseArgs({
      allowPositionals: true,
      options: { model: text, precision: text, threads: text },
    });
    if (words.length < leastWords)
      throw new Error(`Usage: ${usage} [--model NAME_OR_FOLDER] [--threads N]`);
    await useThreads(values.threads && Number(values.threads));
    await main({ files: filesOf(values.model ?? model), precision: values.precision, words });
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
