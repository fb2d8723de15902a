// Between floats and the integers that stand for them, and the products of such integers.
import type { Tensor } from '../../../core.ts';
import type { DType } from '../../../engine/dtypes.ts';
import { dtypeOf } from '../../dtypes.ts';
import type { Attributes } from '../../graph/attributes.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { invalid } from '../../refuse.ts';
import { areSame, axisIn } from '../../values.ts';
import { matmulIntegers } from './integers.ts';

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
export const saturate = (steps: Tensor, zero: Tensor | undefined, dtype: DType): Tensor =>
  (zero ? steps.round().to('fp32').add(zero.to('fp32')) : steps).to(dtype, { saturate: true });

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
  return saturate(steps, zero && spread(x, zero, attributes), dtype);
};

/** A vector goes by the rows of a matrix. */
const byRow = (given: Tensor) => (given.ndim === 1 && given.size > 1 ? given.unsqueeze(1) : given);

const QLinearMatMul: Operator = ([a, aScales, aZeros, b, bScales, bZeros, yScale, yZero]) => {
  const ratios = byRow(aScales).to('fp32').mul(bScales).div(yScale);
  const steps = matmulIntegers(a, b, aZeros, bZeros).to('fp32').mul(ratios);
  return saturate(steps, yZero, yZero.dtype);
};

export const quantized: Operators = { DequantizeLinear, QLinearMatMul, QuantizeLinear };
