// The rules of the elementwise ops of `numpy`.
import { Tensor } from '../../core.ts';
import { chain, conj } from '../chain.ts';
import type { Rules } from '../rule.ts';
import { byInput, byOperands, byResult, erfSlope, oneForZero, oneMinus } from './slopes.ts';

const I = { re: 0, im: 1 };

const oneMinusSquare = (x: Tensor) => oneMinus(x).mul(x.add(1));

/** Of the derivative of sin(t) / t, over t, in powers of t² from the highest down. */
const SINC_SERIES = [1 / 518918400, -1 / 3991680, 1 / 45360, -1 / 840, 1 / 30, -1 / 3];

/** Near zero the two terms of the closed form cancel. */
function sincSlope(x: Tensor): Tensor {
  const t = x.mul(Math.PI);
  const square = t.square();
  const near = SINC_SERIES.reduce(
    (sum, coefficient) => sum.mul(square).add(coefficient),
    Tensor.scalar(0, x.dtype),
  );
  const far = t.cos().sub(t.sin().div(t)).div(t);
  return Tensor.where(square.lt(0.125), near.mul(t), far).mul(Math.PI);
}

/** The part of `eᵃ + eᵇ` that is `eᵃ`. Equal infinities have half each. */
function shareOf(a: Tensor, b: Tensor): Tensor {
  const gap = b.sub(a);
  return gap.maskedFill(a.eq(b).logicalAnd(gap.isNaN()), 0).exp().add(1).reciprocal();
}

export const functions: Rules = {
  log10: byInput((x) => x.reciprocal().mul(Math.LOG10E)),
  exp2: byResult((y) => y.mul(Math.LN2)),
  cbrt: byResult((y) => y.square().mul(3).reciprocal()),
  sinh: byInput((x) => x.exp().add(x.neg().exp()).mul(0.5)),
  cosh: byInput((x) => x.expm1().sub(x.neg().expm1()).mul(0.5)),
  asin: byInput((x) => oneMinusSquare(x).rsqrt()),
  acos: byInput((x) => oneMinusSquare(x).rsqrt().neg()),
  atan: byInput((x) => x.square().add(1).reciprocal()),
  asinh: byInput((x) => x.square().add(1).rsqrt()),
  // One root of x² - 1 would have the wrong sign in the left half of the plane.
  acosh: byInput((x) => x.sub(1).rsqrt().mul(x.add(1).rsqrt())),
  atanh: byInput((x) => oneMinusSquare(x).reciprocal()),
  erfc: byInput((x) => erfSlope(x).neg()),
  sinc: byInput(sincSlope),
  deg2rad: (g) => [g.mul(Math.PI / 180)],
  rad2deg: (g) => [g.mul(180 / Math.PI)],

  hypot: byOperands(
    (a, _, size) => a.div(oneForZero(size())),
    (_, b, size) => b.div(oneForZero(size())),
  ),
  logaddexp: byOperands(shareOf, (a, b) => shareOf(b, a)),
  copysign: byOperands((a, _, result) => a.sign().mul(result().sign())),
  nextafter: (g) => [g],

  complex: (g) => [g, () => chain(g, I)],
  conj: (g) => [conj(g)],
  imag: (g) => [chain(I, g)],
};
