// Races whole programs, each in a process of its own, so that it pays for its own garbage.
import { interleavedSamples } from './statistics.mjs';

const PACES = {
  full: { warmUpMs: 400, rounds: 9, sampleMs: 50 },
  quick: { warmUpMs: 200, rounds: 5, sampleMs: 30 },
};

/** For each entrant, in order: what the job's `open` gave and the `samples`, or an `error`. */
export async function raceProcesses(host, job, entrants, quick, threads = 1) {
  const { warmUpMs, rounds, sampleMs } = PACES[quick ? 'quick' : 'full'];
  const workers = await Promise.all(entrants.map(() => host.spawn(job, threads)));
  try {
    const outcomes = [];
    for (const [i, entrant] of entrants.entries()) {
      const opening = workers[i].call('open', entrant, warmUpMs);
      outcomes.push(
        await opening.then(
          (opened) => ({ opened }),
          (error) => ({ error }),
        ),
      );
    }
    const ready = workers.filter((_, i) => !outcomes[i].error);
    const timed = await interleavedSamples(ready, rounds, (each) => each.call('sample', sampleMs));
    return outcomes.map((outcome, i) => ({ ...outcome, samples: timed.get(workers[i]) }));
  } finally {
    await Promise.all(workers.map((worker) => worker.close()));
  }
}

/** The samples of each style of one program, in order. */
export async function raceProgram(host, { program, size }, styles, quick) {
  const entrants = styles.map((style) => ({ name: program, size, ...style }));
  const outcomes = await raceProcesses(host, 'program', entrants, quick);
  for (const { error } of outcomes) if (error) throw error;
  return outcomes.map(({ samples }) => samples);
}

/** The mean time of a step, as parking and collecting come in bursts. */
export async function meanTime(step, durationMs) {
  const start = performance.now();
  let runs = 0;
  for (let batch = 1; performance.now() - start < durationMs; batch = Math.ceil(runs / 8)) {
    for (let i = 0; i < batch; i++) {
      const pending = step();
      if (pending instanceof Promise) await pending;
    }
    runs += batch;
  }
  return (performance.now() - start) / runs;
}
