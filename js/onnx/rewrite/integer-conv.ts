// Packs the constant filters of integer convolutions, and gives them the arithmetic that follows.
import type { Tensor } from '../../core.ts';
import type { Node, Operator, Value } from '../graph/graph.ts';
import { integerConv } from '../kernels/integer-conv.ts';
import { packFilters, ratiosOf } from '../operators/quantized/integer-conv.ts';
import { saturate } from '../operators/quantized/scaled.ts';
import { asChannels, kernelOf } from '../operators/vision/convolution.ts';
import { windowsOf } from '../operators/vision/windows.ts';
import { constant, eitherWay, onlyFrom, producerOf, sourceOfFp32 } from './match.ts';
import type { Replacement, Rewrite, Rewrites } from './rewrite.ts';

const OP = 'IntegerConv';

// The places of the inputs that apply to the sums, in the order in which they do.
const [OFFSETS, SCALES, BIAS] = [3, 4, 5];

/** The kernel applies the operands up to the first that has another shape. */
const operator: Operator = ([x, packed, zero, ...operands], attributes) => {
  const { N: filters = 0, kernel_shape = [] } = attributes;
  const vectors = operands.map((operand) => operand && asChannels(operand, x.ndim, filters));
  const misfit = operands.findIndex((operand, i) => operand && !vectors[i]);
  const taken = misfit < 0 ? operands.length : misfit;
  const windows = windowsOf(x, kernel_shape, attributes);
  let y = integerConv(x, packed, windows, zero, ...(vectors.slice(0, taken) as []));
  const [offsets, scales, bias] = operands.map((each, i) => (i < taken ? undefined : each));
  if (offsets) y = y.add(offsets);
  if (scales) y = y.to('fp32').mul(scales);
  return bias ? y.add(bias) : y;
};

function packed(node: Node, [x, w, zero, zeros]: (Value | undefined)[]): Replacement | undefined {
  const { attributes } = node;
  if (!w?.constant?.size || (zeros && !zeros.constant) || (attributes.group ?? 1) !== 1)
    return undefined;
  const kernel_shape = kernelOf(w.constant, attributes);
  return {
    op: OP,
    operator,
    inputs: [x, constant(packFilters(w.constant, zeros?.constant, attributes)), zero],
    attributes: { ...attributes, kernel_shape, N: w.constant.shape[0] },
  };
}

/** The same convolution with one more operand, unless it has that or a later one already. */
function joined(conv: Node | undefined, place: number, operand: Value): Replacement | undefined {
  if (!conv || conv.inputs.length > place) return undefined;
  const inputs = [...Array.from({ length: place }, (_, i) => conv.inputs[i]), operand];
  return { op: OP, operator, inputs, attributes: conv.attributes };
}

const requantizing: Operator = ([x, filters, zero, offsets, ...rest], attributes) => {
  const [xScale, wScales, yScale, yZero] = rest;
  const { N = 0, kernel_shape = [] } = attributes;
  const windows = windowsOf(x, kernel_shape, attributes);
  const ratios = ratiosOf(xScale, wScales, yScale, N);
  return saturate(integerConv(x, filters, windows, zero, offsets, ratios), yZero, yZero.dtype);
};

/** The inputs of a DequantizeLinear of bytes to `fp32`, with one scale or up to `count` along axis 0. */
function dequantized(value: Value | undefined, count = 1) {
  const { inputs = [], attributes = {} } = producerOf(value, 'DequantizeLinear') ?? {};
  const [codes, scale, zero] = inputs;
  const { axis, block_size, output_dtype } = attributes;
  const scales = scale?.constant;
  const dtype = (zero ?? codes)?.constant?.dtype;
  if (scales?.dtype !== 'fp32' || !/^u?int8/.test(`${dtype}`) || block_size || output_dtype)
    return undefined;
  return scales.size === 1 || (axis === 0 && scales.size === count)
    ? { codes, scales: scales.flatten(), zero }
    : undefined;
}

/** Static quantization leaves a convolution between floats that stand for bytes. */
const ofDequantized: Rewrite = (node) => {
  const [input, weight, bias] = node.inputs;
  const shape = weight?.producer?.inputs[0]?.constant?.shape ?? [];
  const [x, w] = [dequantized(input), dequantized(weight, shape[0])];
  if (!x || !w || (bias && bias.constant?.size !== shape[0])) return undefined;
  const conv = packed(node, [x.codes, w.codes, x.zero, w.zero]);
  const alongFilters = (vector: Tensor) =>
    constant(vector.reshape([-1, ...shape.slice(2).fill(1)]));
  const rest = [undefined, x.scales.mul(w.scales), bias?.constant];
  return conv && { ...conv, inputs: [...conv.inputs, ...rest.map((v) => v && alongFilters(v))] };
};

export const integerConvolutions: Rewrites = {
  Conv: ofDequantized,
  ConvInteger: (node) => packed(node, node.inputs),
  QLinearConv(node) {
    const [x, xScale, xZero, w, wScales, wZeros, yScale, yZero, offsets] = node.inputs;
    const conv = packed(node, [x, w, xZero, wZeros]);
    const rest = [offsets, xScale, wScales, yScale, yZero];
    return (
      conv && { ...conv, op: node.op, operator: requantizing, inputs: [...conv.inputs, ...rest] }
    );
  },
  Mul: (node, readersOf) =>
    eitherWay(node, (floats, factor) => {
      const sums = sourceOfFp32(onlyFrom(floats, 'Cast', readersOf));
      return joined(onlyFrom(sums, OP, readersOf), SCALES, factor);
    }),
  Add: (node, readersOf) =>
    eitherWay(node, (sums, term) => {
      const conv = onlyFrom(sums, OP, readersOf);
      if (!conv?.inputs[SCALES]) return joined(conv, OFFSETS, term);
      // What is not constant is usually a residual, which other rewrites can do more with.
      return term.constant && joined(conv, BIAS, term);
    }),
};
