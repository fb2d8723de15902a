// Determinants.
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
import { svd } from '../orthogonal/svd.ts';
import { areTensors } from './direct.ts';
import { inv } from './equations.ts';

export interface SlogdetResult {
  /** 1, -1 or a complex number of modulus 1; 0 for a singular matrix. */
  sign: Tensor;
  /** The natural logarithm of the determinant's magnitude. */
  logabsdet: Tensor;
}

const detOp = () =>
  lazyOp('det', () =>
    computes([kind.tensor('a')], (result, a) => engine().syn_det(read(a), result), {
      relatives: { det, inv, svd },
    }),
  );

const slogdetOp = () =>
  lazyOp('slogdet', () =>
    definition(
      'computes',
      [kind.tensor('a')],
      (op, [a]) =>
        call(op, () => {
          const [sign, logabsdet] = [blank(), blank()];
          check(op, engine().syn_slogdet(read(a), sign, logabsdet));
          return { sign: adopt(sign), logabsdet: adopt(logabsdet) };
        }),
      { relatives: { inv } },
    ),
  );

/** The determinant of each matrix: 0 for a singular one, and NaN for one that is not finite. */
export function det(a: ArrayInput): Tensor;
export function det(): Tensor {
  if (areTensors(arguments, 1)) return apply(detOp(), undefined, arguments);
  return numpy(
    'det',
    arguments,
    () => [array('a')],
    (a) => apply<Tensor>(detOp(), undefined, [a]),
  );
}

/** The determinant as `sign * exp(logabsdet)`, for when `det` would overflow or vanish. */
export function slogdet(a: ArrayInput): SlogdetResult;
export function slogdet(): SlogdetResult {
  return numpy(
    'slogdet',
    arguments,
    () => [array('a')],
    (a) => apply<SlogdetResult>(slogdetOp(), undefined, [a]),
  );
}
