import { formatRatio, formatTable, showProgress } from '../harness/format.mjs';
import { cliffsAmong, DTYPE_TWINS, describeCliffs } from './twins.mjs';

// Large enough to hide the cost of a call, and small enough to stay in the cache.
const SIZE = 62_500;
const GROWTH_SIZES = [25_000, 250_000];
// A quadratic op would show 10×; leaving a cache can explain up to about half of that.
const MAX_GROWTH = 5;
// These allocate on the host, whose page faults jump with size. They are shown but not judged.
const ALLOCATES_ON_HOST = /^(toArray|toTypedArray|toBytes|serialize|deserialize)$/;
const CELL_MS = { full: 8, quick: 2 };

const DTYPES =
  'fp32 fp64 fp16 bf16 int8 int16 int32 int64 uint8 uint16 uint32 uint64 int4 bool'.split(' ');
const LAYOUTS = [
  'contiguous',
  '[N, 3]',
  '[N, 3] of [N, 4]',
  'transposed',
  'reversed',
  'stepped',
  'row broadcast',
  'column broadcast',
];
const STATES = ['resident', 'exposed'];

function formatCell({ ns, lacksDtype }) {
  if (ns === undefined) return lacksDtype ? '–' : 'failed';
  return ns.toFixed(ns < 10 ? 2 : 0);
}

const tableOf = (names, columns) =>
  formatTable(
    ['Op', ...columns.keys()],
    names.map((name) => [name, ...[...columns.values()].map((cells) => formatCell(cells[name]))]),
  );

/** Each op on a vector of two sizes, in fp32 or else int32. */
async function measureGrowth(names, time) {
  const growths = [];
  for (const name of names) {
    for (const dtype of ['fp32', 'int32']) {
      const cells = [];
      for (const size of GROWTH_SIZES)
        cells.push((await time([name], { dtype, layout: 'vector', size }))[name]);
      const [small, large] = cells;
      if (small.lacksDtype) continue;
      growths.push({ name, dtype, cells, ratio: large.ns / small.ns });
      break;
    }
  }
  return growths.filter(({ ratio }) => ratio).sort((a, b) => b.ratio - a.ratio);
}

async function measure(worker, names, quick) {
  const failures = new Map();
  async function time(ops, setting, durationMs = CELL_MS[quick ? 'quick' : 'full']) {
    showProgress(`${setting.dtype}, ${setting.layout}`);
    const cells = await worker.call('timeOps', ops, { size: SIZE, ...setting }, durationMs);
    for (const [name, { error }] of Object.entries(cells)) {
      if (error && !failures.has(name)) failures.set(name, `${setting.dtype}: \`${error}\``);
    }
    return cells;
  }

  const byDtype = new Map();
  for (const dtype of DTYPES) {
    // V8 optimises a kernel in the background, so a first pass starts it on all of them.
    await time(names, { dtype, layout: 'contiguous' }, 0);
    byDtype.set(dtype, await time(names, { dtype, layout: 'contiguous' }));
  }
  const [byLayout, byState] = [new Map(), new Map()];
  for (const layout of LAYOUTS) byLayout.set(layout, await time(names, { dtype: 'fp32', layout }));
  for (const state of STATES)
    byState.set(state, await time(names, { dtype: 'fp32', layout: 'contiguous', state }));
  return { byDtype, byLayout, byState, growths: await measureGrowth(names, time), failures };
}

function describeGrowth(growths) {
  const sizes = GROWTH_SIZES.map((size) => size.toLocaleString('en-US'));
  return formatTable(
    ['Op', 'Dtype', ...sizes, 'Growth'],
    growths.map(({ name, dtype, cells, ratio }) => [
      name,
      dtype,
      ...cells.map(formatCell),
      formatRatio(ratio),
    ]),
  );
}

function judge({ growths, failures }, missing) {
  const steepest = growths.find(({ name }) => !ALLOCATES_ON_HOST.test(name));
  const noneOf = (text, names) => ({
    met: names.length === 0,
    text: names.length === 0 ? text : `${text}: not ${names.join(', ')}`,
  });
  return [
    noneOf('every op has a row', missing),
    noneOf('every op runs or refuses the dtype', [...failures.keys()]),
    steepest && {
      met: steepest.ratio <= MAX_GROWTH,
      text:
        `in the engine, time per element grows at most ${MAX_GROWTH}× at ten times the size: ` +
        `the highest is ${formatRatio(steepest.ratio)} (${steepest.name})`,
    },
  ].filter(Boolean);
}

export const cliffs = {
  title: 'Nanoseconds per element',
  // A page's clock is too coarse for single calls.
  nodeOnly: true,
  async run({ host, isSelected, quick }) {
    // Imported late, as it reads the built package.
    const { EVERY_OP, UNCOVERED } = await import('../every-op.mjs');
    const names = Object.keys(EVERY_OP).filter((name) => isSelected({ name }));
    if (names.length === 0) return { blocks: ['No row matches the filter.'], verdicts: [] };
    const worker = await host.spawn('cliffs');
    try {
      const findings = await measure(worker, names, quick);
      const { byDtype, byLayout, byState, growths, failures } = findings;
      const byWidth = DTYPE_TWINS.map((dtypes) =>
        dtypes.map((dtype) => [dtype, byDtype.get(dtype)]),
      );
      // A broadcast reads fewer bytes, and so is nobody's twin.
      const byOrder = [...byLayout].filter(([layout]) => !layout.includes('broadcast'));
      return {
        blocks: [
          `The best call on ${SIZE.toLocaleString('en-US')} elements, by dtype. A dash marks a dtype that the op refuses.`,
          tableOf(names, byDtype),
          'By layout and storage state of the first operand, in fp32:',
          tableOf(names, new Map([...byLayout, ['exposed', byState.get('exposed')]])),
          ...describeCliffs(
            [...byWidth, byOrder, byState].flatMap((twins) => cliffsAmong(twins, names)),
          ),
          'The ops that grow most, on a vector:',
          describeGrowth(growths.slice(0, 15)),
          [...failures].map(([name, reason]) => `- ${name} fails in ${reason}`).join('\n'),
        ],
        verdicts: judge(findings, UNCOVERED),
      };
    } finally {
      showProgress('');
      await worker.close();
    }
  },
};
