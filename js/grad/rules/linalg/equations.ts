// The rules of solutions and inverses.
import { Tensor } from '../../../core.ts';
import { again } from '../../again.ts';
import type { Call, Rules } from '../../rule.ts';
import { adjoint, asColumn, asRow, heightOf, passingNaN, widthOf } from './matrices.ts';

/** The gradients of `a` and `b` in `a x = b`. `form` are the op's further arguments for `aᴴ`. */
function ofSolution(g: Tensor, call: Call, ...form: boolean[]): [() => Tensor, Tensor] {
  const isVector = call.formOf(1).shape.length === 1;
  const columns = (x: Tensor) => (isVector ? asColumn(x) : x);
  const gB = passingNaN(columns(g), (b) => again(call.op, adjoint(call.at(0)), b, ...form));
  return [() => gB.neg().matmul(adjoint(columns(call.result()))), isVector ? gB.squeeze(-1) : gB];
}

/** What the singular values under the cutoff add to the gradient of `pinv`, unless they are zero. */
function ofDropped(gAdjoint: Tensor, call: Call): Tensor {
  const [U, S, Vh, isKept] = [2, 3, 4, 5].map((i) => call.at(i));
  const inverses = asColumn(Tensor.where(isKept, S, Infinity).reciprocal());
  const ratios = inverses.mul(asRow(Tensor.where(isKept, 0, S)));
  const weights = ratios.mul(inverses).mul(inverses).div(ratios.square().neg().add(1));
  const bothWays = (half: Tensor) => half.add(half.mT);
  const inner = adjoint(U).matmul(gAdjoint).matmul(adjoint(Vh));
  const mixed = inner.mul(bothWays(weights.mul(ratios))).add(adjoint(inner).mul(bothWays(weights)));
  return U.matmul(mixed).matmul(Vh);
}

/** Golub and Pereyra's, for a tall matrix, in an order that makes nothing of its height squared. */
function ofPseudoInverse(g: Tensor, a: Tensor, inverse: Tensor): Tensor {
  const [gH, inverseH] = [adjoint(g), adjoint(inverse)];
  const left = gH.matmul(inverse.matmul(inverseH));
  const right = inverseH.matmul(inverse.matmul(gH));
  return left
    .sub(a.matmul(inverse.matmul(left)))
    .add(right.sub(right.matmul(inverse.matmul(a))))
    .sub(inverseH.matmul(g.matmul(inverseH)));
}

export const equations: Rules = {
  solve: (g, call) => ofSolution(g, call),
  solveTriangular(g, call) {
    const [isLower, isUnit] = [call.at<boolean>(2), call.at<boolean>(3)];
    const [gA, gB] = ofSolution(g, call, !isLower, isUnit);
    return [() => (isLower ? gA().tril(0 - +isUnit) : gA().triu(+isUnit)), gB];
  },
  inv(g, call) {
    const inverse = adjoint(call.result());
    return [inverse.matmul(g).matmul(inverse).neg()];
  },
  pinv(g, call) {
    const [a, inverse] = [call.at(1), call.result()];
    const isWide = widthOf(a) > heightOf(a);
    const gA = isWide ? ofPseudoInverse(g.mT, a.mT, inverse.mT).mT : ofPseudoInverse(g, a, inverse);
    return [undefined, gA.add(ofDropped(adjoint(g), call))];
  },
  equivalent: (g) => [undefined, g],
};
