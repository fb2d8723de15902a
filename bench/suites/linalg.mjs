import { OURS } from '../contenders.mjs';
import { formatTable, formatTime } from '../harness/format.mjs';
import { race } from '../harness/race.mjs';
import { describeRace, judgeRace, ourTime } from '../harness/race-report.mjs';

const TARGETS = { mean: 3, everyRow: 1.2, shareOfMatmul: 0.5 };
const RIVALS = [OURS, 'baseline', 'numpy-ts', 'jax-js', 'ml-matrix'];

// A peer may need seconds for one large matrix, so such a row gets few rounds.
const PACES = {
  full: {
    warmUpMs: 100,
    sampleMs: 4,
    rounds: 21,
    minRounds: 2,
    rowBudgetMs: 500,
    deadlineMs: 3000,
  },
  quick: { warmUpMs: 30, sampleMs: 2, rounds: 9, rowBudgetMs: 150, deadlineMs: 1200 },
};

const OPS = ['solve', 'inv', 'cholesky', 'qr', 'eigh', 'svd'];
const FORMS = { cholesky: 'definite', eigh: 'symmetric' };
const LARGE = 1024;

function row(op, dtype, n, batch = []) {
  const matrix = { shape: [...batch, n, n], dtype, form: FORMS[op] };
  const side = { shape: [...batch, n, 1], dtype };
  const size = batch.length ? `${batch} of ${n}×${n}` : `${n}×${n}`;
  const inputs = op === 'solve' ? [matrix, side] : [matrix];
  return { name: `${op} ${size} ${dtype}`, entry: 'linalg', op, inputs };
}

// Two of the three peers compute mostly in doubles, so those are the even race.
const ROWS = OPS.flatMap((op) => [
  ...[16, 128, 512].map((n) => row(op, 'fp64', n)),
  row(op, 'fp64', 4, [1000]),
  row(op, 'fp32', 128),
]);

/** Our `solve`, of ⅔n³ operations, beside our matmul, of 2n³. */
async function raceOurMatmul(context) {
  const solves = ['fp32', 'fp64']
    .map((dtype) => row('solve', dtype, LARGE))
    .filter(context.isSelected);
  if (solves.length === 0 || !context.contenders.includes(OURS))
    return { blocks: [], verdicts: [] };
  const rows = solves.flatMap((solve) => {
    const [matrix] = solve.inputs;
    return [solve, { name: 'matmul', op: 'matmul', inputs: [matrix, matrix] }];
  });
  const { results } = await race({ ...context, contenders: [OURS] }, rows, {
    full: { ...PACES.full, minRounds: 7 },
    quick: PACES.quick,
  });
  const lines = solves.map(({ name }, at) => {
    const [solveMs, matmulMs] = results.slice(2 * at, 2 * at + 2).map(ourTime);
    const share = matmulMs / 3 / solveMs;
    return { name, times: [solveMs, matmulMs], share, percent: `${Math.round(100 * share)}%` };
  });
  const cellsOf = ({ name, times, percent }) => [
    name,
    ...times.map((ms) => (ms ? formatTime(ms) : 'n/a')),
    percent,
  ];
  return {
    blocks: [formatTable(['Row', 'solve', 'matmul', "Share of matmul's rate"], lines.map(cellsOf))],
    verdicts: lines.map(({ name, share, percent }) => ({
      met: share >= TARGETS.shareOfMatmul,
      text: `${name} at ${100 * TARGETS.shareOfMatmul}% of our matmul's rate or more: ${percent}`,
    })),
  };
}

export const linalg = {
  title: 'Linear algebra',
  async run(context) {
    const contenders = context.contenders.filter((name) => RIVALS.includes(name));
    const outcome = await race({ ...context, contenders }, ROWS.filter(context.isSelected), PACES);
    const large = await raceOurMatmul(context);
    return {
      blocks: [...describeRace(outcome, contenders), ...large.blocks],
      verdicts: [...judgeRace(outcome.results, TARGETS), ...large.verdicts],
    };
  },
};
