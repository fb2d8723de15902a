// The rules of the main entry's elementwise ops.
import { Tensor } from '../../core.ts';
import { isComplex } from '../../numpy/dtypes/kinds.ts';
import { widened } from '../axes.ts';
import { chain, times } from '../chain.ts';
import type { Call, Rule, Rules } from '../rule.ts';
import { byInput, byOperands, byResult, erfSlope, flat, oneForZero, tanhSlope } from './slopes.ts';

const only = (mask: Tensor, g: Tensor) => Tensor.where(mask, g, 0);
const unless = (mask: Tensor, g: Tensor) => Tensor.where(mask, 0, g);

/** A complex sign moves only along the circle. */
const sign: Rule = (g, call) => {
  if (!isComplex(g.dtype)) return [];
  const size = call.at(0).abs();
  const across = g.sub(chain(call.result().square(), g));
  return [chain(across, unless(size.eq(0), size.mul(2).reciprocal()))];
};

function byBase(g: Tensor, call: Call): Tensor | undefined {
  const exponent = call.at<unknown>(1);
  if (exponent === 0) return undefined;
  if (exponent === 1) return g;
  const base = widened(call.operand(0));
  // A plain number keeps the short cuts of pow.
  if (typeof exponent === 'number')
    return chain(g, (exponent === 2 ? base : base.pow(exponent - 1)).mul(exponent));
  const power = widened(call.operand(1));
  return chain(g, times(power, base.pow(power.sub(1))));
}

/** As in PyTorch, it is zero at 0⁰. */
function byExponent(g: Tensor, call: Call): Tensor {
  const [base, y] = [widened(call.operand(0)), call.result()];
  return chain(g, times(y, Tensor.where(base.eq(0).logicalAnd(y.isFinite()), 1, base).log()));
}

/** A tie shares evenly. */
const extreme =
  (loses: 'lt' | 'gt'): Rule =>
  (g, call) => {
    const [a, b] = [call.operand(0), call.operand(1)];
    const shared = Tensor.where(a.eq(b), g.mul(0.5), g);
    return [() => unless(a[loses](b), shared), () => unless(b[loses](a), shared)];
  };

/** An element on a bound keeps its gradient, and the upper bound wins if the two cross. */
const clamp: Rule = (g, call) => {
  const x = call.operand(0);
  const [min, max] = [-Infinity, Infinity].map((open, i) =>
    call.at(i + 1) === undefined ? Tensor.scalar(open, x.dtype) : call.operand(i + 1),
  );
  return [
    () => only(x.ge(min).logicalAnd(x.le(max)), g),
    () => only(x.lt(min).logicalAnd(min.le(max)), g),
    () => only(x.gt(max).logicalOr(min.gt(max)), g),
  ];
};

/** `a / (a² + b²)`, scaled so that the squares stay in range, and 0 at the origin. */
function overSquares(a: Tensor, b: Tensor): Tensor {
  const scale = oneForZero(a.abs().maximum(b.abs()));
  const [p, q] = [a.div(scale), b.div(scale)];
  return p.div(oneForZero(p.square().add(q.square()))).div(scale);
}

export const elementwise: Rules = {
  chain: (g, call) => [() => times(g, call.operand(1)), () => chain(call.operand(0), g)],
  neg: (g) => [g.neg()],
  abs: (g, call) => [chain(call.at(0).sign(), g)],
  sign,
  square: byInput((x) => x.add(x)),
  sqrt: byResult((y) => y.add(y).reciprocal()),
  rsqrt: byResult((y) => y.square().mul(y.mul(-0.5))),
  reciprocal: byResult((y) => y.square().neg()),
  exp: (g, call) => [chain(g, call.result())],
  expm1: byInput((x) => x.exp()),
  log: byInput((x) => x.reciprocal()),
  log1p: byInput((x) => x.add(1).reciprocal()),
  log2: byInput((x) => x.reciprocal().mul(Math.LOG2E)),
  sin: byInput((x) => x.cos()),
  cos: byInput((x) => x.sin().neg()),
  tan: byResult((y) => y.square().add(1)),
  tanh: byResult(tanhSlope),
  erf: byInput(erfSlope),
  floor: flat,
  ceil: flat,
  round: flat,
  trunc: flat,

  add: (g) => [g, g],
  sub: (g) => [g, () => g.neg()],
  mul: (g, call) => [() => chain(g, call.operand(1)), () => chain(g, call.operand(0))],
  div: (g, call) => {
    const share = chain(g, widened(call.operand(1)).reciprocal());
    return [share, () => chain(share, call.result()).neg()];
  },
  floorDiv: flat,
  truncDiv: flat,
  mod: (g, call) => [g, () => chain(g, widened(call.operand(0)).floorDiv(call.operand(1)).neg())],
  pow: (g, call) => [() => byBase(g, call), () => byExponent(g, call)],
  minimum: extreme('gt'),
  maximum: extreme('lt'),
  atan2: byOperands(
    (y, x) => overSquares(x, y),
    (y, x) => overSquares(y, x).neg(),
  ),

  clamp,
  where: (g, call) => [undefined, () => only(call.at(0), g), () => unless(call.at(0), g)],
  maskedFill: (g, call) => [() => unless(call.at(1), g), undefined, () => only(call.at(1), g)],
};
