import { formatRatio, formatTable, formatTime, showProgress } from '../harness/format.mjs';
import { raceProgram } from '../harness/programs.mjs';
import { geometricMean, median, medianRatio } from '../harness/statistics.mjs';
import { PROGRAMS } from '../programs.mjs';
import { runCompiled } from './compiled.mjs';

const STYLES = { never: 'Never disposed', scope: 'In a scope', aliased: 'Aliased, never disposed' };
// Never disposed, over the first release. They are judged only with `--baseline`.
const TARGETS = { all: 1.5, small: 2 };

const ROWS = [0, 1].flatMap((at) =>
  Object.entries(PROGRAMS)
    .filter(([, { sizes }]) => sizes)
    .map(([program, { sizes, label }]) => ({
      name: `${program}, ${label(sizes[at])}`,
      program,
      size: sizes[at],
      isSmall: at === 0,
    })),
);

function judge(results) {
  const groups = { all: results, small: results.filter(({ isSmall }) => isSmall) };
  return Object.entries(groups)
    .filter(([, group]) => group.length > 0)
    .map(([name, group]) => {
      const gain = geometricMean(group.map(({ ratios }) => ratios.at(-1)));
      return {
        met: gain >= TARGETS[name],
        text: `never disposed, ${name} rows at least ${TARGETS[name]}× the baseline: ${formatRatio(gain)}`,
      };
    });
}

async function runEagerly({ host, contenders, isSelected, quick }) {
  const hasBaseline = contenders.includes('baseline');
  const entrants = ['loop', ...Object.keys(STYLES)].map((style) => ({ style, library: 'synor' }));
  if (hasBaseline) entrants.push({ style: 'never', library: 'baseline' });
  const results = [];
  for (const row of ROWS.filter(isSelected)) {
    showProgress(row.name);
    const [loop, never, scope, aliased, before] = await raceProgram(host, row, entrants, quick);
    const ratios = [never, scope, aliased].map((samples) => medianRatio(loop, samples));
    if (before) ratios.push(medianRatio(before, never));
    results.push({ ...row, ms: median(loop), ratios });
  }
  showProgress('');
  if (results.length === 0) return { blocks: [], verdicts: [] };
  const header = [
    'Program',
    'Plain loop',
    ...Object.values(STYLES),
    ...(hasBaseline ? ['Never disposed, over the baseline'] : []),
  ];
  const means = results[0].ratios.map((_, i) =>
    geometricMean(results.map(({ ratios }) => ratios[i])),
  );
  const cells = results.map(({ name, ms, ratios }) => [
    name,
    formatTime(ms),
    ...ratios.map(formatRatio),
  ]);
  return {
    blocks: [
      'Our speed over that of a hand-written loop into a reused array.',
      formatTable(header, [...cells, ['Geometric mean', '', ...means.map(formatRatio)]]),
    ],
    verdicts: hasBaseline ? judge(results) : [],
  };
}

export const programs = {
  title: 'Whole programs',
  nodeOnly: true,
  async run(setting) {
    const parts = [await runEagerly(setting), await runCompiled(setting)];
    return {
      blocks: parts.flatMap(({ blocks }) => blocks),
      verdicts: parts.flatMap(({ verdicts }) => verdicts),
    };
  },
};
