import { race } from '../harness/race.mjs';
import { describeRace, judgeRace } from '../harness/race-report.mjs';
import { ELEMENTWISE, isBinary } from '../numpy-calls.mjs';
import { PACES } from './ops.mjs';

const TARGETS = { mean: 4, everyRow: 1.2 };
// The others have few of these functions.
const RIVALS = ['synor', 'numpy-ts', 'jax-js'];

const floats = (shape, more) => ({ shape, dtype: 'fp32', ...more });
const MILLION = floats([1e6]);
const row = (name, op, inputs, options) => ({ name, op, inputs, options });
const einsum = (subscripts, ...shapes) =>
  row(
    `einsum ${subscripts}`,
    'einsum',
    shapes.map((shape) => floats(shape)),
    { subscripts },
  );

const ROWS = [
  row('median, 1M', 'median', [MILLION]),
  row('median of 1000 rows of 1000', 'median', [floats([1000, 1000])], { axis: 1 }),
  row('quantile, 1M', 'quantile', [MILLION], { q: 0.9 }),
  row('histogram, 1M in 64 bins', 'histogram', [MILLION], { bins: 64, range: [-1, 1] }),
  row('unique, 1M int32 of 2000 values', 'unique', [{ shape: [1e6], dtype: 'int32' }]),
  row('unique, 100k fp32', 'unique', [floats([1e5])]),
  row('cov, 50×10000', 'cov', [floats([50, 10_000])]),
  row('nanmean, 1M', 'nanmean', [floats([1e6], { gaps: 0.1 })]),
  row('searchsorted, 1M in 10k', 'searchsorted', [floats([1e4], { isSorted: true }), MILLION]),
  row('interp, 1M in 1000', 'interp', [
    MILLION,
    floats([1000], { isSorted: true }),
    floats([1000]),
  ]),
  einsum('bij,bjk->bik', [16, 64, 64], [16, 64, 64]),
  einsum('ij,jk,kl->il', [100, 20], [20, 100], [100, 10]),
  ...Object.entries(ELEMENTWISE).map(([op, [range]]) =>
    row(`${op}, 1M`, op, Array(isBinary(op) ? 2 : 1).fill(floats([1e6], { range }))),
  ),
];

export const numpy = {
  title: "NumPy's functions",
  async run(context) {
    const contenders = context.contenders.filter((name) => RIVALS.includes(name));
    const outcome = await race({ ...context, contenders }, ROWS.filter(context.isSelected), PACES);
    return {
      blocks: describeRace(outcome, contenders),
      verdicts: judgeRace(outcome.results, TARGETS),
    };
  },
};
