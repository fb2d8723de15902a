import { formatRatio, formatTable, formatTime } from '../harness/format.mjs';
import { sampleOurRows } from '../harness/our-rows.mjs';
import { race } from '../harness/race.mjs';
import { describeRace, judgeRace } from '../harness/race-report.mjs';
import { median, medianRatio } from '../harness/statistics.mjs';

const TARGETS = { everyRow: 1.2 };
const MIN_SPEED_OVER_MATMUL = 1.5;
const PACES = { full: { deadlineMs: 8000, rowBudgetMs: 2000 }, quick: { deadlineMs: 4000 } };

const operand = (shape, range) => ({ shape, dtype: 'fp32', range });
const row = (title, op, shape, more = [], options = {}) => ({
  name: `${title} [${shape.join(', ')}]`,
  op,
  inputs: [operand(shape, [-3, 3]), ...more.map((each) => operand(each))],
  options,
});

const layerNorm = (shape) =>
  row('layer norm', 'layerNorm', shape, [shape.slice(-1), shape.slice(-1)]);
const attention = (shape) => row('attention', 'attention', shape, [shape, shape]);

function conv(inputs, side, outputs, size, stride = 1, groups = 1) {
  const title = `${groups > 1 ? 'depthwise' : 'conv'} ${size}×${size}${stride > 1 ? `/${stride}` : ''} to ${outputs}`;
  const weights = [[outputs, inputs / groups, size, size], [outputs]];
  return row(title, 'conv2d', [1, inputs, side, side], weights, {
    stride,
    padding: size >> 1,
    groups,
  });
}

const ROWS = [
  row('softmax', 'softmax', [1536, 128]),
  row('softmax', 'softmax', [8, 49152]),
  layerNorm([128, 384]),
  layerNorm([512, 1024]),
  row('GELU', 'gelu', [128, 1536]),
  attention([1, 12, 128, 32]),
  attention([1, 8, 512, 64]),
  // ResNet-18's, and one of MobileNet's.
  conv(3, 224, 64, 7, 2),
  conv(64, 56, 64, 3),
  conv(64, 56, 128, 3, 2),
  conv(64, 56, 128, 1, 2),
  conv(128, 28, 128, 3),
  conv(256, 14, 256, 3),
  conv(512, 7, 512, 3),
  conv(128, 28, 128, 3, 1, 128),
];

const suitsWinograd = ({ op, inputs, options }) =>
  op === 'conv2d' && inputs[1].shape[2] === 3 && options.stride === 1 && options.groups === 1;

/** Each convolution against our matmul with the multiply-adds of its formula. */
async function compareWithMatmul(context, convs) {
  if (convs.length === 0) return { blocks: [], verdicts: [] };
  const results = [];
  for (const own of convs) {
    const [[, channels, height, width], [filters]] = own.inputs.map(({ shape }) => shape);
    const inputs = [operand([filters, 9 * channels]), operand([9 * channels, height * width])];
    const [ours, product] = await sampleOurRows(context, [own, { op: 'matmul', inputs }]);
    results.push({ name: own.name, times: [ours, product], ratio: medianRatio(product, ours) });
  }
  const cells = results.map(({ name, times, ratio }) => [
    name,
    ...times.map((samples) => formatTime(median(samples))),
    formatRatio(ratio),
  ]);
  const [worst] = results.toSorted((a, b) => a.ratio - b.ratio);
  const lowest = `${formatRatio(worst.ratio)} (${worst.name})`;
  return {
    blocks: [formatTable(['Row', 'Our conv2d', 'Our matmul', 'Speed-up'], cells)],
    verdicts: [
      {
        met: worst.ratio >= MIN_SPEED_OVER_MATMUL,
        text: `3×3 filters at least ${MIN_SPEED_OVER_MATMUL}× as fast as matmul: the lowest is ${lowest}`,
      },
    ],
  };
}

export const nn = {
  title: 'Layers',
  async run(context) {
    const rows = ROWS.filter(context.isSelected);
    const outcome = await race(context, rows, PACES);
    const winograd = await compareWithMatmul(context, rows.filter(suitsWinograd));
    return {
      blocks: [...describeRace(outcome, context.contenders), ...winograd.blocks],
      verdicts: [...judgeRace(outcome.results, TARGETS), ...winograd.verdicts],
    };
  },
};
