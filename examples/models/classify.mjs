// Names what a JPEG photo shows.
import fs from 'node:fs';
import jpeg from 'jpeg-js';
import { Tensor } from 'synor-tensor';
import { avgPool2d, interpolate, softmax } from 'synor-tensor/nn';
import { checkConfig } from './checkpoint.mjs';
import { runCommand } from './command.mjs';
import { filesOf } from './files.mjs';
import { openResNet, RESNET } from './resnet.mjs';

// timm's files lack the names of ImageNet's classes, which this model's have.
const NAMED_MODEL = 'microsoft/resnet-50';

async function classNames({ label_names, num_classes }) {
  if (label_names || num_classes !== 1000) return label_names ?? {};
  const config = await filesOf(NAMED_MODEL)
    .json('config.json')
    .catch(() => ({}));
  return config.id2label ?? {};
}

function prepare({ width, height, data }, config) {
  const {
    mean,
    std,
    crop_pct = 0.875,
    input_size: [, size],
  } = config.pretrained_cfg;
  checkConfig(config, {
    'pretrained_cfg.crop_mode': ['center'],
    'pretrained_cfg.input_size.0': [3],
    'pretrained_cfg.input_size.2': [size],
  });
  const side = Math.round(Math.min(width, height) * Math.min(crop_pct, 1));
  const middle = (length) => ({ start: (length - side) >> 1, stop: (length + side) >> 1 });
  const pixels = Tensor.from(data, { shape: [1, height, width, 4] });
  const square = pixels.slice(':', middle(height), middle(width), ':3').permute([0, 3, 1, 2]);
  // Averaging first keeps fine detail from turning into noise.
  const small = interpolate(avgPool2d(square, Math.ceil(side / size / 2)), size, {
    mode: 'bilinear',
  });
  const perChannel = (values) => Tensor.from(values).reshape([3, 1, 1]);
  return small.div(255).sub(perChannel(mean)).div(perChannel(std));
}

await runCommand({ usage: 'classify.mjs PHOTO.jpg', model: RESNET }, async ({ files, words }) => {
  const photo = jpeg.decode(fs.readFileSync(words[0]), { useTArray: true });
  const classify = await openResNet(files);
  const config = await files.json('config.json');
  const image = prepare(photo, config);
  const { values, indices } = softmax(classify(image)).flatten().topk(5);
  const names = await classNames(config);
  for (const [rank, index] of indices.toArray().entries())
    console.log(`${(100 * values.get(rank)).toFixed(1)}%`, names[index] ?? `class ${index}`);
});
