// The rules of the activations, which layers also apply as they write.
import { apply, kind, maps, read, Tensor } from '../../core.ts';
import { Activation } from '../../engine/abi.ts';
import { chain } from '../chain.ts';
import { engine } from '../module.ts';
import type { Call, Rules } from '../rule.ts';
import { oneMinus, tanhSlope, widened } from './slopes.ts';

const slope = maps([kind.tensor('x'), kind.integer('activation')], (result, x, code) =>
  engine().syn_activation_slope(code, read(x), result),
)('activationSlope');

/**
 * The gradient before the activation `code`, from `g` after it. It asks for only one of the two:
 * the `input` for SiLU and the GELUs, and otherwise the `result`. For halves it may be `fp32`.
 */
export function activationGradient(
  code: number,
  g: Tensor,
  input: () => Tensor,
  result: () => Tensor,
): Tensor {
  switch (code) {
    case Activation.none:
      return g;
    case Activation.relu:
      return Tensor.where(result().le(0), 0, g);
    case Activation.sigmoid: {
      const y = widened(result());
      return chain(g, y.mul(oneMinus(y)));
    }
    case Activation.tanh:
      return chain(g, tanhSlope(widened(result())));
    default:
      return chain(g, apply<Tensor>(slope, undefined, [input(), code]));
  }
}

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
  activationGradient(
    code,
    g,
    () => call.at(0),
    () => call.result(),
  ),
];

export const activations: Rules = {
  relu: (g, call) => through(Activation.relu, g, call),
  sigmoid: (g, call) => through(Activation.sigmoid, g, call),
  silu: (g, call) => through(Activation.silu, g, call),
  gelu: (g, call) => through(call.at<number>(1), g, call),
  activationSlope: (g, call) => [chain(g, curvature(call.operand(0), call.at<number>(1)))],
};
