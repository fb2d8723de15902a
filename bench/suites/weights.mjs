import { formatRatio, formatTable, formatTime } from '../harness/format.mjs';
import { median, medianRatio } from '../harness/statistics.mjs';

const SIDE = 4096;
const NO_SLOWER = 1 / 1.1;
// The least speed over our fp32, by rows.
const TARGETS = {
  1: { fp16: 1.3, bf16: 1.3, q8_0: 2, q4_0: 3 },
  128: { fp16: NO_SLOWER, bf16: NO_SLOWER, q8_0: 1.4, q4_0: NO_SLOWER },
};

export const weights = {
  title: `Linear, with ${SIDE}×${SIDE} weights in each precision`,
  async run({ host, threads, quick }) {
    const [cells, verdicts] = [[], []];
    for (const [rows, targets] of Object.entries(TARGETS)) {
      const precisions = ['fp32', ...Object.keys(targets)];
      const job = { rows: Number(rows), side: SIDE, precisions, threads, rounds: quick ? 7 : 21 };
      const worker = await host.spawn('linear', threads);
      const [fp32, ...others] = await worker.call('measure', job).finally(worker.close);
      const ratios = others.map((samples) => medianRatio(fp32, samples));
      cells.push([rows, formatTime(median(fp32)), ...ratios.map(formatRatio)]);
      for (const [i, [name, least]] of Object.entries(targets).entries())
        verdicts.push({
          met: ratios[i] >= least,
          text: `${name} on ${rows}, at least ${formatRatio(least)}`,
        });
    }
    return { blocks: [formatTable(['Rows', 'fp32', ...Object.keys(TARGETS[1])], cells)], verdicts };
  },
};
