import { setTimeout as pause } from 'node:timers/promises';
import { filesOf, modelFile } from '../../examples/models/files.mjs';
import { MINILM } from '../../examples/models/minilm.mjs';
import { formatRatio, formatTable, formatTime } from '../harness/format.mjs';
import { versionOf } from '../harness/packages.mjs';
import { interleavedSamples, median, medianRatio } from '../harness/statistics.mjs';

const TARGET = 1.3;
const PEER_MODEL = 'Xenova/all-MiniLM-L6-v2';
const PEER_FILES = { fp32: 'onnx/model.onnx', q8_0: 'onnx/model_quantized.onnx' };
// The peer's quantised model is the rougher of the two.
const LEAST_COSINE = { fp32: 0.9999, q8_0: 0.95 };

const idsOf = (length) => [
  101,
  ...Array.from({ length: length - 2 }, (_, i) => 2000 + 37 * i),
  102,
];

async function measure([ours, peer], precision, tokens, quick) {
  const ids = idsOf(tokens);
  const [a, b] = [await ours.call('vectorOf', ids), await peer.call('vectorOf', ids)];
  const cosine = a.reduce((sum, value, i) => sum + value * b[i], 0);
  if (!(cosine > LEAST_COSINE[precision]))
    throw new Error(`the embeddings differ: cosine ${cosine}`);
  for (const worker of [ours, peer]) await worker.call('sample', ids, 1000);
  // The pause lets the other side's idle workers stop spinning.
  const sample = (worker) => pause(25).then(() => worker.call('sample', ids, 60));
  const [own, other] = (await interleavedSamples([ours, peer], quick ? 7 : 21, sample)).values();
  return { name: `${precision}, ${tokens} tokens`, own, other, ratio: medianRatio(other, own) };
}

export const minilm = {
  title: 'MiniLM, from token ids to an embedding',
  async run({ host, threads, quick }) {
    const config = await filesOf(MINILM).json('config.json');
    const placeOf = async (...file) => host.share(await modelFile(...file));
    const results = [];
    for (const [precision, peerFile] of Object.entries(PEER_FILES)) {
      const workers = [await host.spawn('minilm', threads), await host.spawn('minilm', threads)];
      try {
        await workers[0].call('openOurs', {
          config,
          file: await placeOf(MINILM, 'model.safetensors'),
          precision,
          threads,
        });
        await workers[1].call('openPeer', { file: await placeOf(PEER_MODEL, peerFile), threads });
        for (const tokens of [16, 128])
          results.push(await measure(workers, precision, tokens, quick));
      } finally {
        await Promise.all(workers.map((worker) => worker.close()));
      }
    }
    const cells = results.map(({ name, own, other, ratio }) => [
      name,
      formatTime(median(own)),
      formatTime(median(other)),
      formatRatio(ratio),
    ]);
    return {
      blocks: [
        formatTable(
          ['Row', 'synor', `onnxruntime-web ${versionOf('onnxruntime-web')}`, 'Speed-up'],
          cells,
        ),
      ],
      verdicts: results.map(({ name, ratio }) => ({
        met: ratio >= TARGET,
        text: `${name}: at least ${TARGET}×`,
      })),
    };
  },
};
