// What a Conv becomes once it has taken in the nodes around it.
import type { Tensor } from '../../../core.ts';
import * as nn from '../../../nn/index.ts';
import type { Attributes } from '../../graph/attributes.ts';
import type { Operator } from '../../graph/graph.ts';
import { vocoderConv } from '../../kernels/vocoder.ts';
import { areSame } from '../../values.ts';
import { conv, kernelOf } from './convolution.ts';
import { windowsOf } from './windows.ts';

// Below these, the transforms cost more than they save.
const FEWEST_CHANNELS = 16;
const FEWEST_TILES = 24;

/** Whether Winograd's method suits these filters, given a signal that is long enough. */
export function suitsVocoder({ shape, dtype }: Tensor, attributes: Attributes): boolean {
  const { group = 1, strides: [stride = 1] = [], dilations: [dilation = 1] = [] } = attributes;
  const [filters, channels, taps] = shape;
  const isPlain = dtype === 'fp32' && shape.length === 3 && group === 1 && stride === 1;
  const isWide = channels % 4 === 0 && Math.min(filters, channels) >= FEWEST_CHANNELS;
  return isPlain && isWide && taps % 2 === 1 && taps >= 3 && taps <= 15 && dilation <= 64;
}

function byVocoder(
  [x, weight, bias, residual]: Tensor[],
  attributes: Attributes,
): Tensor | undefined {
  if (x.ndim !== 3 || !suitsVocoder(weight, attributes)) return undefined;
  const [{ size, dilation, before, after }] = windowsOf(
    x,
    kernelOf(weight, attributes),
    attributes,
  );
  const [batch, , length] = x.shape;
  const keepsLength = before === after && before + after === (size - 1) * dilation;
  if (!keepsLength || length < Math.max(FEWEST_TILES, 4 * dilation) * 5) return undefined;
  if (residual && !areSame(residual.shape, [batch, weight.shape[0], length])) return undefined;
  return vocoderConv([x, weight, bias, residual], dilation, attributes.alpha ?? 1);
}

const ACTIVATIONS: Record<nn.ActivationName, (y: Tensor, options: { out: Tensor }) => Tensor> = {
  none: (y) => y,
  relu: nn.relu,
  sigmoid: nn.sigmoid,
  silu: nn.silu,
  gelu: nn.gelu,
  geluTanh: (y, options) => nn.gelu(y, { approximate: true, ...options }),
  tanh: (y, options) => y.tanh(options),
};

const activate = (y: Tensor, name: nn.ActivationName = 'none') => ACTIVATIONS[name](y, { out: y });

/** `activation(Conv(LeakyRelu(x, alpha), weight, bias) + residual)`, of which each extra may be absent. */
export const fusedConv: Operator = (inputs, attributes) => {
  const activation = attributes.activation as nn.ActivationName | undefined;
  const quick = byVocoder(inputs, attributes);
  if (quick) return activate(quick, activation);
  const [given, weight, bias, residual] = inputs;
  const x = attributes.alpha === undefined ? given : nn.leakyRelu(given, attributes.alpha);
  if (!residual) return conv([x, weight, bias], attributes, activation);
  const y = conv([x, weight, bias], attributes);
  return activate(y.add(residual, areSame(y.shape, residual.shape) ? { out: y } : {}), activation);
};
