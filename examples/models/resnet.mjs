// Image classification with ResNet-18 or ResNet-34, as timm saves them.
import { scope } from 'synor-tensor';
import { conv2d, linear, maxPool2d, relu } from 'synor-tensor/nn';
import { checkConfig, tensorOf } from './checkpoint.mjs';

export const RESNET = 'timm/resnet18.a1_in1k';

// The blocks in each of the four stages.
const DEPTHS = { resnet18: [2, 2, 2, 2], resnet34: [3, 4, 6, 3] };
const SUPPORTED = {
  // Set by transformers, whose ResNets have other weights.
  model_type: ['timm_wrapper'],
  architecture: Object.keys(DEPTHS),
  global_pool: ['avg'],
  model_args: [],
};

/** Gives `classify(images)`, the logits of normalised [batch, 3, height, width]. */
export async function openResNet(files) {
  const config = await files.json('config.json');
  checkConfig(config, SUPPORTED);
  if (!config.architecture) throw new Error('config.json has no architecture, as timm gives one.');
  const tensors = await files.tensors('model.safetensors');

  /** A convolution with its batch norm folded in. */
  function convolution(name, normName, options) {
    const statistic = (part) => tensorOf(tensors, `${normName}.${part}`);
    const scale = statistic('weight').mul(statistic('running_var').add(1e-5).rsqrt());
    const weight = tensorOf(tensors, `${name}.weight`).mul(scale.reshape([-1, 1, 1, 1]));
    const bias = statistic('bias').sub(statistic('running_mean').mul(scale));
    return (x) => conv2d(x, weight, bias, { padding: weight.shape[2] >> 1, ...options });
  }

  function block(at) {
    const stride = tensors.has(`${at}.downsample.0.weight`) ? 2 : 1;
    const first = convolution(`${at}.conv1`, `${at}.bn1`, { stride, activation: 'relu' });
    const second = convolution(`${at}.conv2`, `${at}.bn2`);
    const shortcut =
      stride > 1 ? convolution(`${at}.downsample.0`, `${at}.downsample.1`, { stride }) : (x) => x;
    return (x) => relu(second(first(x)).add(shortcut(x)));
  }

  const steps = [
    convolution('conv1', 'bn1', { stride: 2, activation: 'relu' }),
    (x) => maxPool2d(x, 3, { stride: 2, padding: 1 }),
    ...DEPTHS[config.architecture].flatMap((length, stage) =>
      Array.from({ length }, (_, i) => block(`layer${stage + 1}.${i}`)),
    ),
    (x) => linear(x.mean([2, 3]), tensorOf(tensors, 'fc.weight'), tensorOf(tensors, 'fc.bias')),
  ];
  return (images) => scope(() => steps.reduce((x, step) => step(x), images));
}
