import { formatRatio, formatTable, formatTime } from '../harness/format.mjs';
import { sampleOurRows } from '../harness/our-rows.mjs';
import { median, medianRatio } from '../harness/statistics.mjs';

const SIDE = 512;
const MIN_SPEED_OVER_FP32 = 1;

function product(dtype, range) {
  const matrix = { shape: [SIDE, SIDE], dtype, range };
  return { op: 'matmul', inputs: [matrix, matrix] };
}

// The whole range, as a kernel may have a shortcut for 7-bit values.
const ROWS = [product('int8', [-128.9, 128]), product('fp32')];

export const integerMatmul = {
  title: 'Integer matmul',
  async run(context) {
    const [int8, fp32] = await sampleOurRows(context, ROWS);
    const ratio = medianRatio(fp32, int8);
    const cells = [
      `${SIDE}×${SIDE}×${SIDE}`,
      formatTime(median(int8)),
      formatTime(median(fp32)),
      formatRatio(ratio),
    ];
    return {
      blocks: [formatTable(['Row', 'int8 × int8 → int32', 'Our fp32', 'Speed-up'], [cells])],
      verdicts: [
        {
          met: ratio >= MIN_SPEED_OVER_FP32,
          text: `int8 at least ${MIN_SPEED_OVER_FP32}× as fast as fp32: ${formatRatio(ratio)}`,
        },
      ],
    };
  },
};
