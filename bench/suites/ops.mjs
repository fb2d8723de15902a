import { race } from '../harness/race.mjs';
import { describeRace, judgeRace } from '../harness/race-report.mjs';

const TARGETS = { mean: 2, everyRow: 0.95 };

// There are many rows and no call should be long, so each gets less time than a matmul.
export const PACES = {
  full: { warmUpMs: 100, sampleMs: 4, rounds: 25, rowBudgetMs: 700, deadlineMs: 2500 },
  quick: { warmUpMs: 30, sampleMs: 2, rounds: 9, rowBudgetMs: 150, deadlineMs: 1200 },
};

const MILLION = { label: '1M', size: 1_000_000, matrix: [1000, 1000] };
const THOUSAND = { label: '1k', size: 1000, matrix: [25, 40] };
const SHORT_INNER_AXIS = { label: '1000000×3', size: 3_000_000, matrix: [1_000_000, 3] };

/** Every case at one size and dtype, by name. An op's entry in each adapter reads `options`. */
function casesOf({ size, matrix: [rows, columns] }, dtype) {
  const operand = (...shape) => ({ shape, dtype });
  const [vector, matrix] = [operand(size), operand(rows, columns)];
  const call = (op, inputs, options) => ({ op, inputs, options });
  const reductions = (op) => ({
    [op]: call(op, [vector]),
    [`${op} first axis`]: call(op, [matrix], { axis: 0 }),
    [`${op} last axis`]: call(op, [matrix], { axis: 1 }),
  });
  const castTo = dtype === 'fp32' ? 'int32' : 'fp32';
  return {
    add: call('add', [vector, vector]),
    'row broadcast': call('add', [matrix, operand(columns)]),
    'column broadcast': call('add', [matrix, operand(rows, 1)]),
    'strided add': call('stridedAdd', [operand(2 * size), vector]),
    compare: call('less', [vector, vector]),
    where: call('where', [{ shape: [size], dtype: 'bool' }, vector, vector]),
    [`cast to ${castTo}`]: call(
      'cast',
      [dtype === 'fp32' ? { ...vector, range: [-1000, 1000] } : vector],
      { dtype: castTo },
    ),
    exp: call('exp', [{ ...vector, range: [-2, 2] }]),
    log: call('log', [{ ...vector, range: [0.01, 2] }]),
    tanh: call('tanh', [{ ...vector, range: [-2, 2] }]),
    ...reductions('sum'),
    ...reductions('max'),
    argmax: call('argmax', [vector]),
    cumsum: call('cumsum', [vector]),
    'transposing copy': call('transposingCopy', [matrix]),
    concat: call('concat', [operand(size / 2), operand(size / 2)]),
    // The indices come first, so that a peer may hold the table as a constant.
    take: call('take', [{ shape: [size], dtype: 'int32', range: [0, size] }, vector]),
    sort: call('sort', [vector]),
    'topk 10': call('topk', [vector], { k: 10 }),
    randn: call('randn', [], { shape: [size] }),
  };
}

/** The named cases, or all of them. */
function rowsOf(extent, dtype, names) {
  const cases = casesOf(extent, dtype);
  return (names ?? Object.keys(cases)).map((name) => ({
    ...cases[name],
    name: `${name}, ${dtype}, ${extent.label}`,
  }));
}

export const ROWS = [
  ...rowsOf(MILLION, 'fp32'),
  ...rowsOf(THOUSAND, 'fp32'),
  ...rowsOf(MILLION, 'fp64', ['add', 'exp', 'sum']),
  ...rowsOf(MILLION, 'fp16', ['add', 'cast to fp32', 'max']),
  ...rowsOf(MILLION, 'int32', ['add', 'sum', 'sort']),
  ...rowsOf(MILLION, 'int8', ['add', 'compare', 'max']),
  ...['fp64', 'fp16', 'int32', 'int8'].flatMap((dtype) => rowsOf(THOUSAND, dtype, ['add'])),
  ...rowsOf(SHORT_INNER_AXIS, 'fp32', [
    'row broadcast',
    'column broadcast',
    'sum first axis',
    'sum last axis',
  ]),
];

export const ops = {
  title: 'Ops',
  async run(context) {
    const outcome = await race(context, ROWS.filter(context.isSelected), PACES);
    return {
      blocks: describeRace(outcome, context.contenders),
      verdicts: judgeRace(outcome.results, TARGETS),
    };
  },
};
