// Real model files against onnxruntime-web.
import fs from 'node:fs';
import {
  formatBytes,
  formatRatio,
  formatTable,
  formatTime,
  showProgress,
} from '../harness/format.mjs';
import { versionOf } from '../harness/packages.mjs';
import { geometricMean, interleavedSamples, median, medianRatio } from '../harness/statistics.mjs';
import { difference, MODELS } from '../onnx/models.mjs';

const TARGETS = {
  mean: 1.5,
  everyRow: 1.2,
  firstMean: 3,
  everyFirst: 1.5,
  newLength: 1.2,
  memory: 1.5,
};
const PACES = {
  full: { warmUpMs: 1000, sampleMs: 100, rounds: 11, leastRounds: 3, budgetMs: 8000 },
  quick: { warmUpMs: 300, sampleMs: 50, rounds: 5, leastRounds: 1, budgetMs: 2000 },
};

const floatsIn = (text) => new Float32Array(Uint8Array.from(Buffer.from(text, 'base64')).buffer);

async function raceModel({ host, threads, quick }, model) {
  const { warmUpMs, sampleMs, rounds, leastRounds, budgetMs } = PACES[quick ? 'quick' : 'full'];
  const row = { name: model.name, file: await model.file(), threads };
  const workers = await Promise.all([0, 1, 2].map(() => host.spawn('onnx', threads)));
  const [ours, peer, fresh] = workers;
  try {
    const own = await ours.call('open', { ...row, library: 'synor' }, warmUpMs);
    const other = await peer.call('open', { ...row, library: 'ort' }, warmUpMs);
    const fault =
      !model.isChaotic && difference(model, floatsIn(own.values), floatsIn(other.values));
    const sample = (worker) => worker.call('sample', sampleMs);
    const affordable = Math.floor(budgetMs / (2 * Math.max(sampleMs, await sample(peer))));
    const count = Math.max(leastRounds, Math.min(rounds, affordable));
    const [mine, theirs] = (await interleavedSamples([ours, peer], count, sample)).values();
    const lengths = Array.from(
      { length: model.length ? count : 0 },
      (_, i) => model.length + 1 + i,
    );
    const pairs = await ours.call('timesAt', lengths);
    return {
      ...row,
      fault,
      isChaotic: model.isChaotic,
      times: [median(theirs), median(mine)],
      ratio: medianRatio(theirs, mine),
      firstMs: own.firstMs,
      firstRatio: other.firstMs / own.firstMs,
      newLength: model.length && median(pairs.map(([first, second]) => first / second)),
      bytes: fs.statSync(row.file).size,
      ...(await fresh.call('peaks', row)),
    };
  } finally {
    await Promise.all(workers.map((worker) => worker.close()));
  }
}

function judge(results) {
  const column = (key) => results.map((result) => result[key]).filter(Boolean);
  const atLeast = (what, value, target) => ({
    met: value >= target,
    text: `${what} at least ${target}×: ${formatRatio(value)}`,
  });
  const atMost = (what, values, target) => ({
    met: values.every((value) => value <= target),
    text: `${what} at most ${target}×: ${formatRatio(Math.max(0, ...values))}`,
  });
  const faults = results
    .filter(({ fault }) => fault)
    .map(({ name, fault }) => `; ${name} has ${fault}`);
  const unchecked = results
    .filter(({ isChaotic }) => isChaotic)
    .map(({ name }) => `; ${name} is not compared`);
  return [
    { met: !faults.length, text: `the outputs agree${[...faults, ...unchecked].join('')}` },
    atLeast('the geometric mean', geometricMean(column('ratio')), TARGETS.mean),
    atLeast('every row', Math.min(...column('ratio')), TARGETS.everyRow),
    atLeast(
      'to the first result, the mean',
      geometricMean(column('firstRatio')),
      TARGETS.firstMean,
    ),
    atLeast(
      'to the first result, every row',
      Math.min(...column('firstRatio')),
      TARGETS.everyFirst,
    ),
    atMost('a new length over a repeated one', column('newLength'), TARGETS.newLength),
    atMost(
      'peak memory in loading over the file',
      results.map(({ loaded, bytes }) => loaded / bytes),
      TARGETS.memory,
    ),
  ];
}

export const onnx = {
  title: 'ONNX models',
  nodeOnly: true,
  async run(setting) {
    const results = [];
    for (const model of MODELS.filter(setting.isSelected)) {
      showProgress(model.name);
      results.push(await raceModel(setting, model));
    }
    showProgress('');
    if (results.length === 0) return { blocks: [], verdicts: [] };
    const header = [
      'Model',
      'Peer',
      'Ours',
      'Speed-up',
      'First result',
      'Speed-up',
      'New length',
      'File',
      'Peak, loaded',
      'Running',
    ];
    const cells = results.map((result) => [
      result.name,
      ...result.times.map(formatTime),
      formatRatio(result.ratio),
      formatTime(result.firstMs),
      formatRatio(result.firstRatio),
      result.newLength ? formatRatio(result.newLength) : '',
      ...[result.bytes, result.loaded, result.running].map(formatBytes),
    ]);
    return {
      blocks: [
        `The peer is onnxruntime-web ${versionOf('onnxruntime-web')}.`,
        formatTable(header, cells),
      ],
      verdicts: judge(results),
    };
  },
};
