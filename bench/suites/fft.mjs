import { OURS } from '../contenders.mjs';
import { race } from '../harness/race.mjs';
import { describeRace, judgeRace } from '../harness/race-report.mjs';

const TARGETS = { mean: 2 };
// Level, within what the clock can tell.
const AGAINST_PFFFT = { everyRow: 0.95 };
const RIVALS = [OURS, 'baseline', 'numpy-ts', 'fft.js', 'pffft'];

const PACES = {
  full: { warmUpMs: 100, sampleMs: 4, rounds: 25, rowBudgetMs: 700, deadlineMs: 4000 },
  quick: { warmUpMs: 30, sampleMs: 2, rounds: 9, rowBudgetMs: 150, deadlineMs: 2500 },
};

const SIZES = [
  ['1024', [1024]],
  ['65536', [65_536]],
  ['1048576', [2 ** 20]],
  ['3000 frames of 400', [3000, 400]],
  ['10007 (prime)', [10_007]],
  ['512×512', [512, 512], '2'],
];
const KINDS = [
  ['rfft', 'fp32'],
  ['fft', 'complex64'],
  ['rfft', 'fp64'],
  ['fft', 'complex128'],
];

const ROWS = KINDS.flatMap(([kind, dtype]) =>
  SIZES.map(([label, shape, suffix = '']) => ({
    name: `${kind}${suffix} ${label} ${dtype}`,
    entry: 'fft',
    op: kind + suffix,
    inputs: [{ shape, dtype }],
  })),
);

function judgeAgainstPffft(results) {
  const duels = results
    .filter(({ outcomes }) => outcomes[OURS]?.samples && outcomes.pffft)
    .map(({ row, outcomes }) => ({
      row,
      outcomes: { [OURS]: outcomes[OURS], pffft: outcomes.pffft },
    }));
  return judgeRace(duels, AGAINST_PFFFT).map(({ met, text }) => ({
    met,
    text: `against PFFFT, ${text}`,
  }));
}

export const fft = {
  title: 'Fourier transforms',
  async run(context) {
    const contenders = context.contenders.filter((name) => RIVALS.includes(name));
    const outcome = await race({ ...context, contenders }, ROWS.filter(context.isSelected), PACES);
    return {
      blocks: describeRace(outcome, contenders),
      verdicts: [...judgeRace(outcome.results, TARGETS), ...judgeAgainstPffft(outcome.results)],
    };
  },
};
