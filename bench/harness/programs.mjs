// Races the styles of one program, each in a process of its own.
import { interleavedSamples } from './statistics.mjs';

const PACES = {
  full: { warmUpMs: 400, rounds: 9, sampleMs: 50 },
  quick: { warmUpMs: 200, rounds: 5, sampleMs: 30 },
};

/** The samples of each entrant, in order. */
export async function raceProgram(host, { program, size }, entrants, quick) {
  const { warmUpMs, rounds, sampleMs } = PACES[quick ? 'quick' : 'full'];
  const workers = await Promise.all(entrants.map(() => host.spawn('program')));
  try {
    for (const [i, entrant] of entrants.entries())
      await workers[i].call('open', { name: program, size, ...entrant }, warmUpMs);
    return [
      ...(
        await interleavedSamples(workers, rounds, (worker) => worker.call('sample', sampleMs))
      ).values(),
    ];
  } finally {
    await Promise.all(workers.map((worker) => worker.close()));
  }
}
