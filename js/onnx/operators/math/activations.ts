// Activations. Each uses nn's kernel if there is one for its dtype, and its formula otherwise.
import { Tensor } from '../../../core.ts';
import * as nn from '../../../nn/index.ts';
import { erfc, logaddexp } from '../../../numpy/index.ts';
import type { Attributes } from '../../graph/attributes.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { choose, invalid } from '../../refuse.ts';
import { areSame, axisIn, countAlong, productOf } from '../../values.ts';
import { type Formula, suitsLayers, widened } from '../precision.ts';

const sigmoid = (x: Tensor) => (suitsLayers(x) ? nn.sigmoid(x) : x.neg().exp().add(1).reciprocal());

const softplus = (x: Tensor) => (suitsLayers(x) ? nn.softplus(x) : logaddexp(x, 0));

const elu = (x: Tensor, alpha: number) =>
  suitsLayers(x) ? nn.elu(x, alpha) : Tensor.where(x.lt(0), x.expm1().mul(alpha), x);

const leaky = (x: Tensor, slope: Tensor | number) => Tensor.where(x.lt(0), x.mul(slope), x);

const hardSigmoid = (x: Tensor, alpha: number, beta: number) => x.mul(alpha).add(beta).clamp(0, 1);

const swish = (x: Tensor, { alpha = 1 }: Attributes) =>
  alpha === 1 && suitsLayers(x) ? nn.silu(x) : x.mul(sigmoid(x.mul(alpha)));

function gelu(x: Tensor, { approximate = 'none' }: Attributes): Tensor {
  const isTanh = choose({ none: false, tanh: true }, 'approximate', approximate);
  if (suitsLayers(x)) return nn.gelu(x, { approximate: isTanh });
  if (!isTanh) return x.mul(erfc(x.mul(-Math.SQRT1_2))).mul(0.5);
  const cubic = x.pow(3).mul(0.044715).add(x);
  return x.mul(sigmoid(cubic.mul(Math.sqrt(8 / Math.PI))));
}

const gated = (activation: typeof gelu) =>
  widened(([gate, x], attributes) => {
    if (!areSame(gate.shape, x.shape)) invalid(`shapes [${gate.shape}] and [${x.shape}] differ`);
    return activation(gate, attributes).mul(x);
  });

export function logSoftmax(x: Tensor, axis: number): Tensor {
  if (suitsLayers(x)) return nn.logSoftmax(x, axis);
  const shifted = x.sub(x.max(axis, { keepDims: true }));
  // The 1 of the largest element stays out of the sum, where it would swamp the small terms.
  const isLargest = shifted.eq(0);
  const ties = isLargest.sum(axis, { keepDims: true }).sub(1);
  const others = shifted.exp().maskedFill(isLargest, 0).sum(axis, { keepDims: true });
  return shifted.sub(others.add(ties).log1p());
}

export const softmax = (x: Tensor, axis: number): Tensor =>
  suitsLayers(x) ? nn.softmax(x, axis) : logSoftmax(x, axis).exp();

/** Before opset 13, a line is all the axes from `axis` on. */
const byLine =
  (transform: (x: Tensor, axis: number) => Tensor): Operator =>
  ([x], { axis }, { opset }) => {
    const along = axisIn(axis ?? (opset < 13 ? 1 : -1), x.ndim);
    if (!x.size) return x;
    if (opset >= 13 || along === x.ndim - 1) return transform(x, along);
    return transform(x.reshape([-1, productOf(x.shape.slice(along))]), 1).reshape(x.shape);
  };

const Shrink: Formula = ([x], { bias = 0, lambd = 0.5 }) =>
  Tensor.where(x.lt(-lambd), x.add(bias), Tensor.where(x.gt(lambd), x.sub(bias), 0));

export const activations: Operators = {
  Relu: ([x]) => (suitsLayers(x) ? nn.relu(x) : x.maximum(0)),
  LeakyRelu: ([x], { alpha = 0.01 }) => (suitsLayers(x) ? nn.leakyRelu(x, alpha) : leaky(x, alpha)),
  PRelu: ([x, slope]) => leaky(x, slope),
  ThresholdedRelu: widened(([x], { alpha = 1 }) => Tensor.where(x.gt(alpha), x, 0)),
  Shrink: widened(Shrink),
  Elu: ([x], { alpha = 1 }) => elu(x, alpha),
  Selu: widened(([x], { alpha = 1.6732631921768188, gamma = 1.0507010221481323 }) =>
    elu(x, alpha).mul(gamma),
  ),
  Celu: widened(([x], { alpha = 1 }) =>
    x.maximum(0).add(x.div(alpha).expm1().mul(alpha).minimum(0)),
  ),
  Sigmoid: ([x]) => sigmoid(x),
  HardSigmoid: widened(([x], { alpha = 0.2, beta = 0.5 }) => hardSigmoid(x, alpha, beta)),
  HardSwish: ([x]) => (suitsLayers(x) ? nn.hardSwish(x) : x.mul(hardSigmoid(x, 1 / 6, 0.5))),
  Softplus: ([x]) => softplus(x),
  Softsign: widened(([x]) => x.div(x.abs().add(1))),
  Mish: widened(([x]) => x.mul(softplus(x).tanh())),
  Swish: widened(([x], attributes) => swish(x, attributes)),
  Gelu: ([x], attributes) => gelu(x, attributes),
  'com.microsoft.Gelu': ([x]) => gelu(x, {}),
  'com.microsoft.BiasGelu': ([x, bias]) => gelu(x.add(bias), {}),
  'com.microsoft.FastGelu': ([x, bias]) => gelu(bias ? x.add(bias) : x, { approximate: 'tanh' }),
  'com.microsoft.QuickGelu': widened(([x], { alpha = 1.702 }) => swish(x, { alpha })),
  SwiGLU: gated(swish),
  GeGLU: gated(gelu),

  Softmax: byLine(softmax),
  LogSoftmax: byLine(logSoftmax),
  Hardmax: byLine((x, axis) =>
    countAlong(x.shape[axis], axis, x.ndim)
      .eq(x.argmax(axis, { keepDims: true }))
      .to(x.dtype),
  ),
};
