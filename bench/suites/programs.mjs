import { formatRatio, formatTable, formatTime, showProgress } from '../harness/format.mjs';
import { geometricMean, interleavedSamples, median, medianRatio } from '../harness/statistics.mjs';
import { PROGRAMS } from '../programs.mjs';

const STYLES = { never: 'Never disposed', scope: 'In a scope', aliased: 'Aliased, never disposed' };
// Never disposed, over the first release. They are judged only with `--baseline`.
const TARGETS = { all: 1.5, small: 2 };
const PACES = {
  full: { warmUpMs: 400, rounds: 9, sampleMs: 50 },
  quick: { warmUpMs: 200, rounds: 5, sampleMs: 30 },
};

const ROWS = [0, 1].flatMap((at) =>
  Object.entries(PROGRAMS).map(([program, { sizes, label }]) => ({
    name: `${program}, ${label(sizes[at])}`,
    program,
    size: sizes[at],
    isSmall: at === 0,
  })),
);

/** The samples of each entrant, in order. */
async function measure(host, { program, size }, entrants, { warmUpMs, rounds, sampleMs }) {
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

export const programs = {
  title: 'Whole programs',
  nodeOnly: true,
  async run({ host, contenders, isSelected, quick }) {
    const hasBaseline = contenders.includes('baseline');
    const entrants = ['loop', ...Object.keys(STYLES)].map((style) => ({ style, library: 'synor' }));
    if (hasBaseline) entrants.push({ style: 'never', library: 'baseline' });
    const results = [];
    for (const row of ROWS.filter(isSelected)) {
      showProgress(row.name);
      const [loop, never, scope, aliased, before] = await measure(
        host,
        row,
        entrants,
        PACES[quick ? 'quick' : 'full'],
      );
      const ratios = [never, scope, aliased].map((samples) => medianRatio(loop, samples));
      if (before) ratios.push(medianRatio(before, never));
      results.push({ ...row, ms: median(loop), ratios });
    }
    showProgress('');
    if (results.length === 0) return { blocks: ['No row matches the filter.'], verdicts: [] };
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
  },
};
