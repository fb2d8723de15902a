// The second half of the suite `programs`: the same code under `compile`.
import { formatRatio, formatTable, formatTime, showProgress } from '../harness/format.mjs';
import { raceProgram } from '../harness/programs.mjs';
import { geometricMean, median, medianRatio } from '../harness/statistics.mjs';
import { PROGRAMS } from '../programs.mjs';

const TARGETS = { mean: 3, everyRow: 1, replayMs: 0.003, firstCallMs: 10 };
const ENTRANTS = [
  { style: 'loop', library: 'synor' },
  { style: 'jit', library: 'jax-js' },
  { style: 'compiled', library: 'synor' },
  { style: 'compiled, never disposed', library: 'synor' },
];
const FRESH_PROCESSES = 5;

const ROWS = Object.entries(PROGRAMS).flatMap(([program, { fusedSizes = [], label }]) =>
  fusedSizes.map((size) => ({ name: `compiled ${program}, ${label(size)}`, program, size })),
);

async function measureOverheads(host) {
  const runs = [];
  for (let i = 0; i < FRESH_PROCESSES; i++) {
    const worker = await host.spawn('program');
    runs.push(await worker.call('overheads').finally(worker.close));
  }
  return ['first', 'second', 'replay'].map((key) => median(runs.map((run) => run[key])));
}

export async function runCompiled({ host, isSelected, quick }) {
  const results = [];
  for (const row of ROWS.filter(isSelected)) {
    showProgress(row.name);
    const [loop, jit, ...ours] = await raceProgram(host, row, ENTRANTS, quick);
    const best = median(loop) < median(jit) ? loop : jit;
    const times = [loop, jit, ours[0]].map((samples) => formatTime(median(samples)));
    results.push({ ...row, times, ratios: ours.map((samples) => medianRatio(best, samples)) });
  }
  showProgress('');
  if (results.length === 0) return { blocks: [], verdicts: [] };
  const means = [0, 1].map((i) => geometricMean(results.map(({ ratios }) => ratios[i])));
  const lowest = Math.min(...results.map(({ ratios }) => ratios[0]));
  const [first, second, replay] = await measureOverheads(host);
  const header = ['Program', 'Plain loop', 'jax-js', 'Ours', 'Speed-up', 'If never disposed'];
  const cells = results.map(({ name, times, ratios }) => [
    name,
    ...times,
    ...ratios.map(formatRatio),
  ]);
  return {
    blocks: [
      "Under `compile`, our speed over the faster of that loop and jax-js's `jit`.",
      formatTable(header, [...cells, ['Geometric mean', '', '', '', ...means.map(formatRatio)]]),
    ],
    verdicts: [
      {
        met: means[0] >= TARGETS.mean,
        text: `compiled, at least ${TARGETS.mean}× in the mean: ${formatRatio(means[0])}`,
      },
      {
        met: lowest >= TARGETS.everyRow,
        text: `compiled, every row at least ${TARGETS.everyRow}×: the lowest is ${formatRatio(lowest)}`,
      },
      {
        met: replay <= TARGETS.replayMs,
        text: `a replay of 50 tiny ops takes at most ${formatTime(TARGETS.replayMs)}: ${formatTime(replay)}`,
      },
      {
        met: first <= TARGETS.firstCallMs,
        text: `the first call adds at most ${formatTime(TARGETS.firstCallMs)}: ${formatTime(first)}, and the second adds ${formatTime(second)}`,
      },
    ],
  };
}
