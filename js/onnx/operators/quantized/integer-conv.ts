// Convolutions of 8-bit integers.
import { Tensor } from '../../../core.ts';
import type { Attributes } from '../../graph/attributes.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { integerConv } from '../../kernels/integer-conv.ts';
import { packIntegers } from '../../kernels/integers.ts';
import { invalid } from '../../refuse.ts';
import { conv, kernelOf, perChannel } from '../vision/convolution.ts';
import { windowsOf } from '../vision/windows.ts';
import { saturate } from './scaled.ts';

/** `fp32` holds every sum of this many products of bytes. */
const EXACT_TAPS = 256;

/** The channels go last. Without dilation, a row of taps is then one run of the input's bytes. */
export function packFilters(w: Tensor, zeros: Tensor | undefined, attributes: Attributes): Tensor {
  const kernel = kernelOf(w, attributes);
  const joined = (attributes.dilations?.at(-1) ?? 1) === 1 ? kernel[kernel.length - 1] : 1;
  // Two copies along long axes are quicker than one along the few taps.
  const taps = w.flatten(2).permute([1, 2, 0]).contiguous().transpose(0, 1);
  const runs = taps.reshape([taps.shape[0] / joined, joined * w.shape[1], w.shape[0]]);
  return packIntegers(runs, zeros);
}

const less = (codes: Tensor, zeros?: Tensor) => codes.to('fp32').sub(zeros ?? 0);

const ConvInteger: Operator = ([x, w, zero, zeros], attributes) => {
  const { group = 1 } = attributes;
  const windows = windowsOf(x, kernelOf(w, attributes), attributes);
  const [filters, channels] = w.shape;
  if (group < 1 || filters % group || x.shape[1] !== channels * group || !channels)
    invalid(`input [${x.shape}] and weight [${w.shape}] do not make ${group} groups`);
  if (group > 1 && channels === 1 && w.size <= filters * EXACT_TAPS) {
    const weights = less(w, zeros?.reshape([-1, ...w.shape.slice(1).fill(1)]));
    return conv([less(x, zero), weights], attributes).to('int32');
  }
  const [ws, zs] = [w.split(group), zeros?.flatten().expand([filters]).split(group)];
  const parts = x
    .split(group, 1)
    .map((part, i) => integerConv(part, packFilters(ws[i], zs?.[i], attributes), windows, zero));
  return group > 1 ? Tensor.concat(parts, 1) : parts[0];
};

/** What a step of the sums is in steps of the result, for each filter. */
export const ratiosOf = (xScale: Tensor, wScales: Tensor, yScale: Tensor, filters: number) =>
  xScale.mul(wScales).div(yScale).flatten().expand([filters]);

const QLinearConv: Operator = (inputs, attributes, context) => {
  const [x, xScale, xZero, w, wScales, wZeros, yScale, yZero, offsets] = inputs;
  const sums = ConvInteger([x, w, xZero, wZeros], attributes, context) as Tensor;
  if (offsets) sums.add(perChannel(offsets, sums), { out: sums });
  const ratios = perChannel(ratiosOf(xScale, wScales, yScale, w.shape[0]), sums);
  return saturate(sums.to('fp32').mul(ratios), yZero, yZero.dtype);
};

export const integerConvolution: Operators = { ConvInteger, QLinearConv };
