// Operators that draw from the engine's generator. `seed()` repeats them; a node's own seed is unused.
import { Tensor } from '../../../core.ts';
import type { DType } from '../../../engine/dtypes.ts';
import { dtypeOf } from '../../dtypes.ts';
import type { Attributes } from '../../graph/attributes.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { invalid, required } from '../../refuse.ts';
import { numberOf } from '../../values.ts';
import { workingDtype } from '../precision.ts';

type Draw = (shape: readonly number[], dtype: DType, attributes: Attributes) => Tensor;

const normal: Draw = (shape, dtype, { mean = 0, scale = 1 }) =>
  Tensor.normal(shape, mean, scale, dtype);

const uniform: Draw = (shape, dtype, { low = 0, high = 1 }) =>
  low === high ? Tensor.full(shape, low, dtype) : Tensor.uniform(shape, low, high, dtype);

const dtypeIn = ({ dtype }: Attributes, fallback: DType) =>
  dtype === undefined ? fallback : dtypeOf(dtype);

/** The shape and the dtype are an input's, if there is one. */
const drawing =
  (draw: Draw): Operator =>
  ([like], attributes) => {
    const shape = like?.shape ?? required(attributes.shape, 'shape');
    return draw(shape, dtypeIn(attributes, like?.dtype ?? 'fp32'), attributes);
  };

const chancesFor = (x: Tensor) => Tensor.random(x.shape, workingDtype(x));

const Dropout: Operator = ([x, given, isTraining], _, { opset }) => {
  const ratio = numberOf(isTraining, 0) ? numberOf(given, 0.5) : 0;
  if (!(ratio >= 0 && ratio < 1)) invalid(`ratio must be at least 0 and below 1, not ${ratio}`);
  if (!ratio) return [x, Tensor.scalar(1, opset < 10 ? x.dtype : 'bool').expand(x.shape)];
  const isKept = chancesFor(x).ge(ratio);
  return [x.mul(isKept).div(1 - ratio), isKept];
};

export const random: Operators = {
  RandomNormal: drawing(normal),
  RandomNormalLike: drawing(normal),
  RandomUniform: drawing(uniform),
  RandomUniformLike: drawing(uniform),
  Bernoulli: ([p], attributes) => chancesFor(p).lt(p).to(dtypeIn(attributes, p.dtype)),
  Multinomial([logs], attributes) {
    const weights = logs.sub(logs.max(-1, { keepDims: true })).exp();
    return weights.multinomial(attributes.sample_size ?? 1).to(dtypeIn(attributes, 'int32'));
  },
  Dropout,
};
