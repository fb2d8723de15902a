// The QR decomposition.
import {
  adopt,
  apply,
  blank,
  call,
  check,
  computes,
  definition,
  isTensor,
  kind,
  read,
  type Tensor,
} from '../../core.ts';
import type { ArrayInput } from '../../numpy/arrays.ts';
import { lazyOp, numpy } from '../../numpy/call.ts';
import { array } from '../../numpy/parameters.ts';
import { solveTriangular } from '../factors/equations.ts';
import { engine } from '../module.ts';

export type QrMode = 'reduced' | 'complete' | 'r';

export interface QrResult {
  /** Has orthonormal columns. */
  Q: Tensor;
  /** Upper triangular, with a real diagonal. */
  R: Tensor;
}

const qrOp = () =>
  lazyOp('qr', () =>
    definition(
      'computes',
      [kind.tensor('a'), kind.flag('complete')],
      (op, [a, isComplete]) =>
        call(op, () => {
          const [q, r] = [blank(), blank()];
          check(op, engine().syn_qr(read(a), +isComplete, q, r));
          return { Q: adopt(q), R: adopt(r) };
        }),
      { relatives: { solveTriangular } },
    ),
  );

const triangleOp = () =>
  lazyOp('qrTriangle', () =>
    computes([kind.tensor('a')], (result, a) => engine().syn_qr_triangle(read(a), result), {
      relatives: { qr, solveTriangular },
    }),
  );

/** `a = Q R`. The mode `'complete'` makes `Q` square, and `'r'` gives only `R`. */
export function qr(
  a: ArrayInput,
  mode?: 'reduced' | 'complete' | { mode?: 'reduced' | 'complete' },
): QrResult;
export function qr(a: ArrayInput, mode: 'r' | { mode: 'r' }): Tensor;
export function qr(a: ArrayInput, mode?: QrMode | { mode?: QrMode }): QrResult | Tensor;
export function qr(a: ArrayInput): QrResult | Tensor {
  // For a small matrix, the scope of the general call costs as much as the arithmetic.
  if (arguments.length === 1 && isTensor(a)) return apply(qrOp(), undefined, [a, false]);
  const modes = { reduced: 0, complete: 1, r: 2 };
  return numpy(
    'qr',
    arguments,
    () => [array('a'), kind.positionOrKey(kind.choice('mode', modes), modes.reduced)],
    (matrix, mode) =>
      mode === modes.r
        ? apply<Tensor>(triangleOp(), undefined, [matrix])
        : apply<QrResult>(qrOp(), undefined, [matrix, mode === modes.complete]),
  );
}
