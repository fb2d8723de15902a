// One step of Adam, with its loss read back, against TensorFlow.js and jax-js's `jit`.
import assert from 'node:assert/strict';
import {
  formatRatio,
  formatReason,
  formatTable,
  formatTime,
  showProgress,
} from '../harness/format.mjs';
import { raceProcesses } from '../harness/programs.mjs';
import { geometricMean, median, medianRatio } from '../harness/statistics.mjs';
import { NETWORKS } from '../networks.mjs';

const TARGETS = { mean: 3, everyRow: 1.5, forwardPasses: 3.5 };
const OURS = ['compiled', 'eager', 'forward'].map((style) => ({ library: 'synor', style }));
const PEERS = [
  { library: 'tfjs', style: 'plain' },
  { library: 'tfjs', style: 'copy first' },
  { library: 'jax-js', style: 'jit' },
];
const LOSS_TOLERANCE = 0.01;

const fastest = (outcomes) =>
  outcomes
    .filter(({ samples }) => samples)
    .sort((a, b) => median(a.samples) - median(b.samples))[0];

async function raceNetwork(host, { name }, quick) {
  const entrants = [...OURS, ...PEERS].map((entrant) => ({ name, ...entrant }));
  const [compiled, eager, forward, ...peers] = await raceProcesses(
    host,
    'training',
    entrants,
    quick,
  );
  for (const { error } of [compiled, eager, forward]) if (error) throw error;
  for (const { opened = [] } of peers) {
    const isNear = (loss, i) =>
      Math.abs(loss - compiled.opened[i]) <= LOSS_TOLERANCE * compiled.opened[0];
    assert.ok(
      opened.every(isNear),
      `${name}: the losses are ${opened}, but ours ${compiled.opened}`,
    );
  }
  const shown = [fastest(peers.slice(0, 2)), peers[2], compiled];
  return {
    name,
    times: shown.map((each) => (each?.samples ? formatTime(median(each.samples)) : 'n/a')),
    ratios: [compiled, eager].map(({ samples }) => medianRatio(fastest(peers).samples, samples)),
    passes: medianRatio(compiled.samples, forward.samples),
    notes: peers.flatMap(({ error }, i) =>
      error ? `- ${PEERS[i].library} cannot run ${name}: ${formatReason(error)}` : [],
    ),
  };
}

export const training = {
  title: 'Training',
  nodeOnly: true,
  setting: 'one thread',
  async run({ host, isSelected, quick }) {
    const results = [];
    for (const network of NETWORKS.filter(isSelected)) {
      showProgress(network.name);
      results.push(await raceNetwork(host, network, quick));
    }
    showProgress('');
    if (results.length === 0) return { blocks: [], verdicts: [] };
    const speedUps = results.map(({ ratios }) => ratios[0]);
    const [mean, lowest] = [geometricMean(speedUps), Math.min(...speedUps)];
    const most = Math.max(...results.map(({ passes }) => passes));
    const header = [
      'Network',
      'tfjs',
      'jax-js',
      'Ours',
      'Speed-up',
      'Without compile',
      'Forward passes',
    ];
    const cells = results.map(({ name, times, ratios, passes }) => [
      name,
      ...times,
      ...[...ratios, passes].map(formatRatio),
    ]);
    return {
      blocks: [
        formatTable(header, cells),
        [...new Set(results.flatMap(({ notes }) => notes))].join('\n'),
      ],
      verdicts: [
        {
          met: mean >= TARGETS.mean,
          text: `at least ${TARGETS.mean}× in the mean: ${formatRatio(mean)}`,
        },
        {
          met: lowest >= TARGETS.everyRow,
          text: `every row at least ${TARGETS.everyRow}×: the lowest is ${formatRatio(lowest)}`,
        },
        {
          met: most <= TARGETS.forwardPasses,
          text: `a step costs at most ${TARGETS.forwardPasses} forward passes: the most is ${formatRatio(most)}`,
        },
      ],
    };
  },
};
