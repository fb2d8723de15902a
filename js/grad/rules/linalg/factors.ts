// The rules of the factorisations with a triangle.
import { fail, Tensor, TensorError } from '../../../core.ts';
import type { Call, Rules } from '../../rule.ts';
import { reduced } from './bases.ts';
import {
  adjoint,
  cut,
  gradientOrZeros,
  heightOf,
  hermitianPart,
  linalgOf,
  passingNaN,
  widthOf,
} from './matrices.ts';

/** `U⁻¹ b`, for an upper triangle. */
function solved(call: Call, upper: Tensor, b: Tensor): Tensor {
  try {
    return passingNaN(b, (finite) => linalgOf(call).solveTriangular(upper, finite));
  } catch (error) {
    if (!(error instanceof TensorError && error.code === 'linalg')) throw error;
    const remedy = 'add a small multiple of the identity, or use svd';
    return fail(
      'linalg',
      'grad',
      `qr and lu have no gradient where a factor is singular; ${remedy}`,
    );
  }
}

/** `b U⁻ᴴ`. */
const divided = (call: Call, b: Tensor, upper: Tensor) => adjoint(solved(call, upper, adjoint(b)));

/** The lower triangle, with half of the diagonal. */
const lowerHalf = (a: Tensor) => a.tril().add(a.tril(-1)).mul(0.5);

function ofQr(call: Call, Q: Tensor, gQ: Tensor, R: Tensor, gR: Tensor): Tensor {
  const order = heightOf(R);
  if (widthOf(R) > order) {
    const [[square, rest], [gSquare, gRest]] = [cut(R, order), cut(gR, order)];
    const gAll = gQ.add(Q.matmul(rest.matmul(adjoint(gRest))));
    return Tensor.concat([ofQr(call, Q, gAll, square, gSquare), Q.matmul(gRest)], -1);
  }
  const half = lowerHalf(R.matmul(adjoint(gR.triu())).sub(adjoint(gQ).matmul(Q)));
  return divided(call, gQ.add(Q.matmul(half.add(adjoint(half)))), R);
}

/** The gradient of `L U`. With a `shift` of 1, the ones are on the diagonal of `U`. */
function ofLu(call: Call, L: Tensor, gL: Tensor, U: Tensor, gU: Tensor, shift = 0): Tensor {
  const order = heightOf(U);
  if (heightOf(L) > order) return ofLu(call, U.mT, gU.mT, L.mT, gL.mT, 1).mT;
  if (widthOf(U) > order) {
    const [[square, rest], [gSquare, gRest]] = [cut(U, order), cut(gU, order)];
    const right = solved(call, adjoint(L), gRest);
    const left = ofLu(call, L, gL.sub(right.matmul(adjoint(rest))), square, gSquare, shift);
    return Tensor.concat([left, right], -1);
  }
  const lower = adjoint(L)
    .matmul(gL.tril(shift - 1))
    .tril(shift - 1);
  const upper = gU.triu(shift).matmul(adjoint(U)).triu(shift);
  return divided(call, solved(call, adjoint(L), lower.add(upper)), U);
}

export const factors: Rules = {
  cholesky(g, call) {
    const isUpper = call.at<boolean>(1);
    const [U, gL] = isUpper ? [call.result(), adjoint(g)] : [adjoint(call.result()), g];
    return [hermitianPart(divided(call, solved(call, U, lowerHalf(U.matmul(gL.tril()))), U))];
  },
  lu(_, call) {
    const [[L, gL], [U, gU]] = ['L', 'U'].map((key) => [
      call.result(key),
      gradientOrZeros(call, key),
    ]);
    return [call.result('P').matmul(ofLu(call, L, gL, U, gU))];
  },
  qr(_, call) {
    const order = Math.min(...call.formOf(0).shape.slice(-2));
    const [Q, gQ] = reduced(call.result('Q'), gradientOrZeros(call, 'Q'), order);
    const top = (a: Tensor) => a.slice('...', { stop: order }, ':');
    return [ofQr(call, Q, gQ, top(call.result('R')), top(gradientOrZeros(call, 'R')))];
  },
  qrTriangle(g, call) {
    const { Q, R } = linalgOf(call).qr(call.at(0));
    return [ofQr(call, Q, Tensor.zeros(Q.shape, Q.dtype), R, g)];
  },
};
