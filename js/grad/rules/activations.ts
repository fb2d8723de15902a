// The rules of the activations.
import { apply, kind, maps, read, Tensor } from '../../core.ts';
import { Activation } from '../../engine/abi.ts';
import { sigmoid } from '../../nn/index.ts';
import { widened } from '../axes.ts';
import { chain } from '../chain.ts';
import { engine } from '../module.ts';
import type { Call, Rules } from '../rule.ts';
import { oneMinus, tanhSlope } from './slopes.ts';

const slope = maps([kind.tensor('x'), kind.integer('activation')], (result, x, code) =>
  engine().syn_activation_slope(code, read(x), result),
)('activationSlope');

/** The second derivative of `x sigmoid(u)`, where `u` is `linear·x + cubic·x³`. */
function gatedCurvature(x: Tensor, linear: number, cubic: number): Tensor {
  const bend = x.square().mul(cubic);
  const tanh = bend.add(linear).mul(x).mul(0.5).tanh();
  const rate = bend.mul(3).add(linear);
  const factor = bend
    .mul(12)
    .add(2 * linear)
    .sub(rate.square().mul(x).mul(tanh));
  return chain(factor, tanhSlope(tanh).mul(0.25));
}

const DENSITY_AT_ZERO = 1 / Math.sqrt(2 * Math.PI);

function curvature(x: Tensor, code: number): Tensor {
  if (code === Activation.silu) return gatedCurvature(x, 1, 0);
  if (code === Activation.geluTanh)
    return gatedCurvature(x, 4 * DENSITY_AT_ZERO, 4 * DENSITY_AT_ZERO * 0.044715);
  const square = x.square();
  return chain(square.sub(2).mul(-DENSITY_AT_ZERO), square.mul(-0.5).exp());
}

const through = (code: number, g: Tensor, call: Call) => [
  chain(g, apply<Tensor>(slope, undefined, [call.at(0), code])),
];

export const activations: Rules = {
  relu: (g, call) => [Tensor.where(call.result().le(0), 0, g)],
  sigmoid(g, call) {
    const y = widened(call.result());
    return [chain(g, y.mul(oneMinus(y)))];
  },
  silu: (g, call) => through(Activation.silu, g, call),
  gelu: (g, call) => through(call.at<number>(1), g, call),
  leakyRelu: (g, call) => [Tensor.where(call.at(0).gt(0), g, g.mul(call.at<number>(1)))],
  elu(g, call) {
    const x = call.at(0).to('fp32');
    return [chain(g, Tensor.where(x.gt(0), 1, x.exp().mul(call.at<number>(1))))];
  },
  softplus(g, call) {
    const scaled = call.at(0).to('fp32').mul(call.at<number>(1));
    return [chain(g, Tensor.where(scaled.gt(call.at<number>(2)), 1, sigmoid(scaled)))];
  },
  hardSwish(g, call) {
    const x = call.at(0).to('fp32');
    return [chain(g, x.div(3).add(0.5).maskedFill(x.le(-3), 0).maskedFill(x.ge(3), 1))];
  },
  activationSlope: (g, call) => [chain(g, curvature(call.operand(0), call.at<number>(1)))],
};
