// Gives a convolution the padding, the norm, the sum and the activations around it.
import { Tensor } from '../../core.ts';
import type { Attributes } from '../graph/attributes.ts';
import type { Node, Value } from '../graph/graph.ts';
import { asChannels } from '../operators/vision/convolution.ts';
import { fusedConv, suitsVocoder } from '../operators/vision/fused-conv.ts';
import { areSame, numbersOf } from '../values.ts';
import { constant, eitherWay, ofActivations, onlyFrom, producerOf, scalarOf } from './match.ts';
import type { Readers, Replacement, Rewrite, Rewrites } from './rewrite.ts';

/** A Pad's widths, if it adds only zeros, and to neither the batch nor the channels. */
function widthsOf(pad: Node, rank: number): readonly number[] | undefined {
  const { mode = 'constant', pads, value = 0 } = pad.attributes;
  const [, given, filler, axes] = pad.inputs;
  const widths = pad.opset < 11 ? pads : numbersOf(given?.constant);
  if (mode !== 'constant' || axes || (filler ? scalarOf(filler) : value) !== 0) return undefined;
  if (widths?.length !== 2 * rank) return undefined;
  if (widths.some((width, i) => (i % rank < 2 ? width !== 0 : width < 0))) return undefined;
  return widths.filter((_, i) => i % rank >= 2);
}

const withPad: Rewrite = ({ op, operator, attributes, inputs: [x, ...rest] }) => {
  const pad = producerOf(x, 'Pad');
  const widths = pad && widthsOf(pad, rest[0]?.constant?.ndim ?? -1);
  const { auto_pad = 'NOTSET', pads: own = widths?.map(() => 0) } = attributes;
  if (!widths || auto_pad !== 'NOTSET' || own?.length !== widths.length) return undefined;
  const pads = widths.map((width, i) => width + own[i]);
  return { op, operator, attributes: { ...attributes, pads }, inputs: [pad.inputs[0], ...rest] };
};

interface Layer {
  readonly node: Node;
  readonly weight: Tensor;
  readonly bias: Tensor | undefined;
  /** The weight's axis of output channels. */
  readonly axis: number;
}

/** The convolution that gives a value, if its weights can be changed. Halves would round twice. */
function layerOf(value: Value | undefined, readersOf: Readers): Layer | undefined {
  const node = onlyFrom(value, 'Conv', readersOf) ?? onlyFrom(value, 'ConvTranspose', readersOf);
  const [weight, bias] = [1, 2].map((i) => node?.inputs[i]?.constant);
  if (!node || weight?.dtype !== 'fp32' || weight.ndim < 3) return undefined;
  const axis = +(node.op === 'ConvTranspose');
  if (axis && (node.attributes.group ?? 1) !== 1) return undefined;
  if (node.inputs[2] && !areSame(bias?.shape ?? [], [weight.shape[axis]])) return undefined;
  return { node, weight, bias, axis };
}

/** The layer times `scale` plus `shift`, which have an element for each channel. */
function affine({ node, weight, bias, axis }: Layer, scale?: Tensor, shift?: Tensor): Replacement {
  let sum = bias ?? Tensor.zeros([weight.shape[axis]]);
  if (scale) sum = sum.mul(scale);
  if (shift) sum = sum.add(shift);
  const scaled =
    scale && weight.mul(scale.reshape(weight.shape.map((_, i) => (i === axis ? -1 : 1))));
  return {
    op: node.op,
    operator: node.operator,
    attributes: node.attributes,
    inputs: [node.inputs[0], scaled ? constant(scaled) : node.inputs[1], constant(sum)],
  };
}

/** Scaling shared weights would keep them twice. */
const ownsWeight = ({ node }: Layer, readersOf: Readers): boolean =>
  readersOf(node.inputs[1] as Value).length === 1;

/** A constant as a vector, if it varies only along the channels of the layer's result. */
const channelsOf = ({ constant: tensor }: Value, { weight, axis }: Layer): Tensor | undefined =>
  tensor?.dtype === 'fp32' ? asChannels(tensor, weight.ndim, weight.shape[axis]) : undefined;

export const convolutionFolds: Rewrites = {
  Conv: withPad,
  BatchNormalization({ inputs: [x, ...rest], outputs, attributes }, readersOf) {
    const { epsilon = 1e-5, spatial = 1, training_mode } = attributes;
    const layer = layerOf(x, readersOf);
    if (!layer || !ownsWeight(layer, readersOf)) return undefined;
    if (!spatial || training_mode || outputs.slice(1).some(Boolean)) return undefined;
    const shape = [layer.weight.shape[layer.axis]];
    const vectors = rest.flatMap((each) =>
      each?.constant && areSame(each.constant.shape, shape) ? [each.constant.to('fp32')] : [],
    );
    if (vectors.length !== 4) return undefined;
    const [gain, shift, mean, variance] = vectors;
    const scale = gain.div(variance.add(epsilon).sqrt());
    return affine(layer, scale, shift.sub(mean.mul(scale)));
  },
  Add: (node, readersOf) =>
    eitherWay(node, (y, term) => {
      const layer = layerOf(y, readersOf);
      const shift = layer && channelsOf(term, layer);
      return shift && affine(layer, undefined, shift);
    }),
  Mul: (node, readersOf) =>
    eitherWay(node, (y, factor) => {
      const layer = layerOf(y, readersOf);
      const scale = layer && ownsWeight(layer, readersOf) ? channelsOf(factor, layer) : undefined;
      return layer && scale?.isFinite().all().item() ? affine(layer, scale) : undefined;
    }),
};

const fused = (inputs: Node['inputs'], attributes: Attributes): Replacement => ({
  op: 'FusedConv',
  operator: fusedConv,
  inputs,
  attributes,
});

/** What of a node's attributes and inputs is a Conv's, as a file may list more. */
function partsOf({ op, inputs, attributes }: Node): Pick<Node, 'inputs' | 'attributes'> {
  if (op !== 'Conv') return { inputs, attributes };
  return {
    inputs: inputs.slice(0, 3),
    attributes: { ...attributes, alpha: undefined, activation: undefined },
  };
}

/** The parts of the convolution that gives a value, if it has no activation yet. */
function openConv(value: Value | undefined, readersOf: Readers) {
  const node = onlyFrom(value, 'Conv', readersOf) ?? onlyFrom(value, 'FusedConv', readersOf);
  const parts = node && partsOf(node);
  return parts?.attributes.activation ? undefined : parts;
}

export const convolutionFusions: Rewrites = {
  Conv(node) {
    const {
      inputs: [x, ...rest],
      attributes,
    } = partsOf(node);
    const weight = rest[0]?.constant;
    if (!weight || !suitsVocoder(weight, attributes)) return undefined;
    const leak = producerOf(x, 'LeakyRelu');
    const alpha = leak && (leak.attributes.alpha ?? 0.01);
    return fused([leak ? leak.inputs[0] : x, ...rest], { ...attributes, alpha });
  },
  Add: (node, readersOf) =>
    eitherWay(node, (y, residual) => {
      const conv = openConv(y, readersOf);
      if (!conv || conv.inputs[3]) return undefined;
      const [x, weight, bias] = conv.inputs;
      return fused([x, weight, bias, residual], conv.attributes);
    }),
  ...ofActivations((y, activation, readersOf) => {
    const conv = openConv(y, readersOf);
    return conv && fused(conv.inputs, { ...conv.attributes, activation });
  }),
};
