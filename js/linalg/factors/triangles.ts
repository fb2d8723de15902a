// Factorisations into triangles.
import {
  adopt,
  apply,
  blank,
  call,
  check,
  computes,
  definition,
  kind,
  read,
  type Tensor,
} from '../../core.ts';
import type { ArrayInput } from '../../numpy/arrays.ts';
import { lazyOp, numpy } from '../../numpy/call.ts';
import { array } from '../../numpy/parameters.ts';
import { engine } from '../module.ts';
import { areTensors } from './direct.ts';
import { solveTriangular } from './equations.ts';

export interface LuResult {
  /** A permutation matrix, which is real. */
  P: Tensor;
  /** Lower triangular, with ones on its diagonal. */
  L: Tensor;
  /** Upper triangular. */
  U: Tensor;
}

const luOp = () =>
  lazyOp('lu', () =>
    definition(
      'computes',
      [kind.tensor('a')],
      (op, [a]) =>
        call(op, () => {
          const [p, l, u] = [blank(), blank(), blank()];
          check(op, engine().syn_lu(read(a), p, l, u));
          return { P: adopt(p), L: adopt(l), U: adopt(u) };
        }),
      { relatives: { solveTriangular } },
    ),
  );

const choleskyOp = () =>
  lazyOp('cholesky', () =>
    computes(
      [kind.tensor('a'), kind.optional(kind.flag('upper'), false)],
      (result, a, isUpper) => engine().syn_cholesky(read(a), +isUpper, result),
      { relatives: { solveTriangular } },
    ),
  );

/** The factors of `a = P @ L @ U`, by partial pivoting. `a` may have any shape, and be singular. */
export function lu(a: ArrayInput): LuResult;
export function lu(): LuResult {
  return numpy(
    'lu',
    arguments,
    () => [array('a')],
    (a) => apply<LuResult>(luOp(), undefined, [a]),
  );
}

/** The lower triangle `L` with `a = L @ Lᴴ`, or with `upper`, `Lᴴ`. Only that triangle of `a` is read. */
export function cholesky(a: ArrayInput, upper?: boolean | { upper?: boolean }): Tensor;
export function cholesky(): Tensor {
  if (areTensors(arguments, 1)) return apply(choleskyOp(), undefined, arguments);
  return numpy(
    'cholesky',
    arguments,
    () => [array('a'), kind.positionOrKey(kind.flag('upper'), false)],
    (...values) => apply<Tensor>(choleskyOp(), undefined, values),
  );
}
