// Between floats and the integers that stand for them, and the products of such integers.
import type { Tensor } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import { dtypeOf } from '../dtypes.ts';
import type { Attributes } from '../graph/attributes.ts';
import type { Operator, Operators } from '../graph/graph.ts';
import { invalid, refuse } from '../refuse.ts';
import { areSame, axisIn } from '../values.ts';

/** A scale or a zero point, which is for all of `x`, an axis or blocks, in a shape that broadcasts. */
function spread(x: Tensor, given: Tensor, { axis = 1, block_size = 0 }: Attributes): Tensor {
  if (given.size === 1) return given.reshape([]);
  const at = axisIn(axis, x.shape.length);
  const length = x.shape[at];
  const along = (...sizes: number[]) => x.shape.flatMap((size, i) => (i === at ? sizes : size));
  const expected = block_size ? along(Math.ceil(length / block_size)) : [length];
  if (!areSame(given.shape, expected))
    invalid(`a scale or zero point for [${x.shape}] must be [${expected}], not [${given.shape}]`);
  if (!block_size) return given.reshape(x.shape.map((size, i) => (i === at ? size : 1)));
  return given
    .unsqueeze(at + 1)
    .expand(along(given.shape[at], Math.min(block_size, length)))
    .flatten(at, at + 1)
    .slice(...x.shape.map((stop) => ({ stop })));
}

/** Rounding comes first, since an odd zero point would turn ties the other way. */
const saturate = (steps: Tensor, zero: Tensor | undefined, dtype: DType): Tensor =>
  (zero ? steps.round().to('fp32').add(zero) : steps).to(dtype, { saturate: true });

const DequantizeLinear: Operator = ([x, scale, zero], attributes) => {
  const dtype = attributes.output_dtype ? dtypeOf(attributes.output_dtype) : scale.dtype;
  const steps = x.to('fp32', { copy: true });
  if (zero) steps.sub(spread(x, zero, attributes).to('fp32'), { out: steps });
  return steps.mul(spread(x, scale, attributes).to('fp32'), { out: steps }).to(dtype);
};

const QuantizeLinear: Operator = ([x, scale, zero], attributes) => {
  const { output_dtype, precision } = attributes;
  const working = precision ? dtypeOf(precision) : scale.dtype;
  const steps = x.to(working).div(spread(x, scale, attributes).to(working));
  const dtype = output_dtype ? dtypeOf(output_dtype) : (zero?.dtype ?? 'uint8');
  return saturate(steps, zero && spread(x, zero, attributes).to('fp32'), dtype);
};

const ConvInteger: Operator = ([x, w, xZero, wZero], attributes) => {
  const { auto_pad = 'NOTSET', group = 1, pads, strides, dilations } = attributes;
  if (auto_pad !== 'NOTSET') refuse(`auto_pad '${auto_pad}'`);
  const taps = w.shape.slice(2);
  const widths = taps.map((_, i): [number, number] => [
    pads?.[i] ?? 0,
    pads?.[i + taps.length] ?? 0,
  ]);
  let patches = x
    .to('int32')
    .sub(xZero?.reshape([]) ?? 0)
    .pad([[0, 0], [0, 0], ...widths]);
  for (const [i, size] of taps.entries())
    patches = patches.unfold(2 + i, (size - 1) * (dilations?.[i] ?? 1) + 1, strides?.[i] ?? 1);
  const places = patches.shape.slice(2, 2 + taps.length);
  const filters = w
    .to('int32')
    .flatten(1)
    .sub(wZero?.reshape([-1, 1]) ?? 0);
  const columns = patches
    .slice({}, {}, ...taps.map(() => ({})), ...taps.map((_, i) => ({ step: dilations?.[i] ?? 1 })))
    .permute([0, 1, ...taps.map((_, i) => 2 + taps.length + i), ...taps.map((_, i) => 2 + i)])
    .reshape([x.shape[0], group, filters.shape[1], -1]);
  return filters
    .reshape([group, -1, filters.shape[1]])
    .matmul(columns)
    .reshape([x.shape[0], w.shape[0], ...places]);
};

export const quantized: Operators = { ConvInteger, DequantizeLinear, QuantizeLinear };
