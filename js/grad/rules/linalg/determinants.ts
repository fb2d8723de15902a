// The rules of determinants. That of `det` holds for singular matrices too.
import { Tensor } from '../../../core.ts';
import { again } from '../../again.ts';
import { chain, conj } from '../../chain.ts';
import type { Rules } from '../../rule.ts';
import { productsOfOthers } from '../scans.ts';
import {
  asColumn,
  asRow,
  gradientOrZeros,
  isDiagonal,
  type Linalg,
  linalgOf,
  opaque,
  perMatrix,
  skew,
  widthOf,
} from './matrices.ts';

/** The identity stands in for the other matrices, which a factorisation might refuse. */
const only = (isChosen: Tensor, a: Tensor) =>
  Tensor.where(isChosen, a, Tensor.eye(widthOf(a), a.dtype));

/** The decomposition, and the determinant of its two rotations. */
function rotated(a: Tensor, { det, svd }: Linalg) {
  const { U, S, Vh } = svd(a);
  return { U, S, Vh, phase: perMatrix(det(U).mul(det(Vh))) };
}

function bySingularValues(a: Tensor, linalg: Linalg): Tensor {
  const { U, S, Vh, phase } = rotated(a, linalg);
  return conj(U.mul(asRow(productsOfOthers(S, -1))).matmul(Vh)).mul(phase);
}

/** The determinant times the inverse is accurate however near to singular a matrix is (Stewart, 1998). */
const cofactors = opaque<Linalg>('cofactors', (a, linalg) => {
  const determinant = perMatrix(linalg.det(a));
  const isRegular = determinant.ne(0).logicalAnd(determinant.isFinite());
  const quick = linalg.inv(only(isRegular, a)).mT.mul(determinant);
  const areFinite = (x: Tensor) => perMatrix(x.isFinite().all([-2, -1]));
  const needsCare = isRegular.logicalAnd(areFinite(quick)).logicalNot().logicalAnd(areFinite(a));
  if (!needsCare.any().item()) return quick;
  return Tensor.where(needsCare, bySingularValues(only(needsCare, a), linalg), quick);
});

export const determinants: Rules = {
  det: (g, call) => [chain(perMatrix(g), again(cofactors, call.at(0), linalgOf(call)))],
  cofactors(g, call) {
    const { U, S, Vh, phase } = rotated(call.at(0), call.at<Linalg>(1));
    const diagonal = isDiagonal(U);
    const pairs = productsOfOthers(Tensor.where(diagonal, 1, asRow(S)), -1).maskedFill(diagonal, 0);
    const inner = U.mT.matmul(g).matmul(Vh.mT);
    const sums = pairs.matmul(asColumn(Tensor.where(diagonal, inner, 0).sum(-1)));
    const mixed = Tensor.where(diagonal, sums, inner.mT.mul(pairs).neg());
    return [U.matmul(mixed).matmul(Vh).mul(conj(phase))];
  },
  slogdet(_, call) {
    const turn = perMatrix(chain(gradientOrZeros(call, 'sign'), call.result('sign')));
    const gLog = skew(turn)
      .mul(0.5)
      .add(perMatrix(gradientOrZeros(call, 'logabsdet')));
    const isRegular = perMatrix(call.result('logabsdet').isFinite());
    const inverse = linalgOf(call).inv(only(isRegular, call.at(0)));
    return [chain(gLog, Tensor.where(isRegular, inverse.mT, Number.NaN))];
  },
};
