// Condition numbers.
import { fail, kind, show, Tensor } from '../../core.ts';
import type { ArrayInput } from '../../numpy/arrays.ts';
import { numpy } from '../../numpy/call.ts';
import { array } from '../../numpy/parameters.ts';
import { requireRank } from '../../numpy/shapes/axis.ts';
import { inv, slogdet } from '../factors/index.ts';
import { svdvals } from '../orthogonal/index.ts';
import { type NormOrder, normOrder, ofMatrices } from './norms.ts';
import { asDivisors, inexact, orderOf, powersOfTwo } from './operands.ts';

function bySingularValues(x: Tensor, p: number): Tensor {
  const values = svdvals(x);
  const [largest, smallest] = [values.max(-1), values.min(-1)];
  return (p > 0 ? largest.div(smallest) : smallest.div(largest)).maskedFill(
    largest.eq(0),
    Infinity,
  );
}

function byInverse(x: Tensor, p: NormOrder): Tensor {
  const identity = Tensor.eye(orderOf('cond', x), x.dtype);
  // The answer does not depend on the scale, but whether the inverse fits does.
  const largest = asDivisors(x.abs().max([-2, -1], { keepDims: true }));
  const exponents = largest.log2().floor();
  // The logarithm of the largest floats rounds up, to a power that does not fit.
  const scaled = x.div(powersOfTwo(exponents.sub(exponents.gt(0))));
  const isSingular = slogdet(scaled).sign.eq(0);
  const invertible = Tensor.where(isSingular.unsqueeze(-1).unsqueeze(-1), identity, scaled);
  const norms = [scaled, inv(invertible)].map((each) => ofMatrices('cond', each, p));
  return norms[0].mul(norms[1]).maskedFill(isSingular, Infinity);
}

/** The condition number of each matrix in the norm `p`, by default 2. A singular matrix gives `Infinity` or a huge number. */
export function cond(x: ArrayInput, p?: NormOrder | null | { p?: NormOrder | null }): Tensor;
export function cond(): Tensor {
  return numpy(
    'cond',
    arguments,
    () => [array('x'), kind.positionOrKey(normOrder('p'))],
    (x, p = 2) => {
      requireRank('cond', x, 2);
      if (x.shape.slice(-2).includes(0))
        fail(
          'shape',
          'cond',
          `an empty matrix has no condition number; the shape is ${show(x.shape)}`,
        );
      return p === 2 || p === -2 ? bySingularValues(inexact(x), p) : byInverse(inexact(x), p);
    },
  );
}
