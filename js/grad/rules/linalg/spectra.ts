// The rules of eigenvalues, singular values and their vectors.
import { Tensor } from '../../../core.ts';
import { isComplex } from '../../../numpy/dtypes/kinds.ts';
import { real } from '../../../numpy/elementwise/complex.ts';
import { conj } from '../../chain.ts';
import type { Call, Rules } from '../../rule.ts';
import { ignoringPhases, reduced } from './bases.ts';
import {
  adjoint,
  asColumn,
  asRow,
  cut,
  gradientOrZeros,
  heightOf,
  isDiagonal,
  linalgOf,
  passingNaN,
  skew,
  widthOf,
} from './matrices.ts';

/** Zero over zero is zero where `isIdle`, so that vectors which nothing used do no harm. */
const quotient = (a: Tensor, b: Tensor, isIdle = a.eq(0)) =>
  a.div(Tensor.where(b.eq(0).logicalAnd(isIdle), 1, b));

/**
 * `turns` over the gaps between `values`, with `gValues` on the diagonal. `inner` is the vectors'
 * gradient in their own basis, which `turns` come from.
 */
function overGaps(turns: Tensor, inner: Tensor, values: Tensor, gValues: Tensor): Tensor {
  const diagonal = isDiagonal(inner);
  const checked = isComplex(inner.dtype)
    ? ignoringPhases(turns, Tensor.where(diagonal, skew(inner), 0))
    : turns;
  const isIdle = inner.eq(0).logicalAnd(inner.mT.eq(0)).logicalOr(diagonal);
  const gaps = conj(asRow(values).sub(asColumn(values)));
  return Tensor.where(diagonal, asRow(gValues), quotient(checked, gaps, isIdle));
}

const scaled = (vectors: Tensor, values: Tensor) => vectors.mul(asRow(values));

/** The part of the gradient of `U` that lies outside its columns' span, over `S`. */
const outside = (U: Tensor, gU: Tensor, inner: Tensor, S: Tensor) =>
  quotient(gU.sub(U.matmul(inner)), asRow(S));

function ofSvd(call: Call): Tensor {
  const [S, gS] = [call.result('S'), gradientOrZeros(call, 'S')];
  const count = widthOf(S);
  const [left, right] = [call.result('U'), adjoint(call.result('Vh'))];
  if (!call.gradientOf('U') && !call.gradientOf('Vh'))
    return scaled(cut(left, count)[0], gS).matmul(adjoint(cut(right, count)[0]));
  const [U, gU] = reduced(left, gradientOrZeros(call, 'U'), count);
  const [V, gV] = reduced(right, adjoint(gradientOrZeros(call, 'Vh')), count);
  const [innerU, innerV] = [adjoint(U).matmul(gU), adjoint(V).matmul(gV)];
  // Sums and differences of the values, as their squares could overflow.
  const together = innerU.add(innerV).mul(0.5);
  const apart = quotient(skew(innerU.sub(innerV)).mul(0.5), asRow(S).add(asColumn(S)));
  const within = U.matmul(overGaps(skew(together), together, S, gS).add(apart));
  if (heightOf(U) > count) return within.add(outside(U, gU, innerU, S)).matmul(adjoint(V));
  const gA = within.matmul(adjoint(V));
  return heightOf(V) > count ? gA.add(U.matmul(adjoint(outside(V, gV, innerV, S)))) : gA;
}

export const spectra: Rules = {
  svd: (_, call) => [ofSvd(call)],
  svdvals(g, call) {
    const { U, Vh } = linalgOf(call).svd(call.at(0), false);
    return [scaled(U, g).matmul(Vh)];
  },
  eigh(g, call) {
    const [V, gV] = [call.result('eigenvectors'), call.gradientOf('eigenvectors')];
    if (!gV) return [scaled(V, g).matmul(adjoint(V))];
    const inner = adjoint(V).matmul(gV);
    const mixed = overGaps(skew(inner).mul(0.5), inner, call.result('eigenvalues'), g);
    return [V.matmul(mixed).matmul(adjoint(V))];
  },
  eigvalsh(g, call) {
    const V = linalgOf(call).eigh(call.at(0), call.at<number>(1) ? 'U' : 'L').eigenvectors;
    return [scaled(V, g).matmul(adjoint(V))];
  },
  eig(g, call) {
    const V = call.result('eigenvectors');
    const Vh = adjoint(V);
    const inner = Vh.matmul(gradientOrZeros(call, 'eigenvectors'));
    // The vectors keep their length of 1.
    const stretches = real(Tensor.where(isDiagonal(V), inner, 0).sum(-1));
    const turns = inner.sub(Vh.matmul(scaled(V, stretches)));
    const mixed = overGaps(turns, inner, call.result('eigenvalues'), g);
    return [passingNaN(mixed.matmul(Vh), (b) => linalgOf(call).solve(Vh, b))];
  },
  eigvals(g, call) {
    const { eig, solve } = linalgOf(call);
    const Vh = adjoint(eig(call.at(0)).eigenvectors);
    return [passingNaN(asColumn(g).mul(Vh), (b) => solve(Vh, b))];
  },
  ignoringPhases: (g) => [g],
  ignoringCompletion: (g) => [g],
};
