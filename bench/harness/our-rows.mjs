// Times some of our own ops against each other.
import { OURS } from '../contenders.mjs';
import { interleavedSamples } from './statistics.mjs';

const WARM_UP_MS = 300;
const SAMPLE_MS = 5;

async function prepare(worker, row) {
  await worker.call('load', OURS);
  for (const setup of await worker.call('open', row))
    await worker.call('attempt', setup, WARM_UP_MS);
  await worker.call('choose', WARM_UP_MS);
}

/** The samples of each row, taken in turn. */
export async function sampleOurRows({ host, quick }, rows) {
  const workers = await Promise.all(rows.map(() => host.spawn('contender')));
  try {
    for (const [i, row] of rows.entries()) await prepare(workers[i], row);
    const sample = (worker) => worker.call('sample', SAMPLE_MS);
    return [...(await interleavedSamples(workers, quick ? 21 : 101, sample)).values()];
  } finally {
    await Promise.all(workers.map((worker) => worker.close()));
  }
}
