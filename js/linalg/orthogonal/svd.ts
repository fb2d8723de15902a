// The singular value decomposition.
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
import { engine } from '../module.ts';

export interface SvdOptions {
  /** Whether `U` and `Vh` are square, as they are by default. For tall data, `false` saves much. */
  fullMatrices?: boolean;
  /** With `false`, the result is only `S`. */
  computeUv?: boolean;
  /** A promise that changes nothing here: the whole matrix is read either way. */
  hermitian?: boolean;
}

export interface SvdResult {
  /** The left singular vectors, as columns. */
  U: Tensor;
  /** The singular values, the largest first. */
  S: Tensor;
  /** The conjugates of the right singular vectors, as rows. */
  Vh: Tensor;
}

type WithVectors = SvdOptions & { computeUv?: true };

const svdOp = () =>
  lazyOp('svd', () =>
    definition('computes', [kind.tensor('a'), kind.flag('fullMatrices')], (op, [a, isFull]) =>
      call(op, () => {
        const [u, s, vh] = [blank(), blank(), blank()];
        check(op, engine().syn_svd(read(a), +isFull, u, s, vh));
        return { U: adopt(u), S: adopt(s), Vh: adopt(vh) };
      }),
    ),
  );

const valuesOp = () =>
  lazyOp('svdvals', () =>
    computes([kind.tensor('a')], (result, a) => engine().syn_svdvals(read(a), result), {
      relatives: { svd },
    }),
  );

/** `a = U diag(S) Vh`. `U` and `Vh` are square unless `fullMatrices` is `false`. */
export function svd(
  a: ArrayInput,
  fullMatrices?: boolean | WithVectors,
  computeUv?: true | WithVectors,
  hermitian?: boolean | WithVectors,
): SvdResult;
export function svd(a: ArrayInput, options: SvdOptions & { computeUv: false }): Tensor;
export function svd(
  a: ArrayInput,
  fullMatrices: boolean,
  computeUv: false | (SvdOptions & { computeUv: false }),
  hermitian?: boolean | SvdOptions,
): Tensor;
export function svd(
  a: ArrayInput,
  fullMatrices?: boolean | SvdOptions,
  computeUv?: boolean | SvdOptions,
  hermitian?: boolean | SvdOptions,
): SvdResult | Tensor;
export function svd(a: ArrayInput): SvdResult | Tensor {
  // For a small matrix, the scope of the general call would be a fair share of the time.
  if (arguments.length === 1 && isTensor(a)) return apply(svdOp(), undefined, [a, true]);
  return numpy(
    'svd',
    arguments,
    () => [
      array('a'),
      kind.positionOrKey(kind.flag('fullMatrices'), true),
      kind.positionOrKey(kind.flag('computeUv'), true),
      kind.positionOrKey(kind.flag('hermitian'), false),
    ],
    (matrix, isFull, hasVectors) =>
      hasVectors
        ? apply<SvdResult>(svdOp(), undefined, [matrix, isFull])
        : apply<Tensor>(valuesOp(), undefined, [matrix]),
  );
}

/** The singular values, the largest first. */
export function svdvals(a: ArrayInput): Tensor;
export function svdvals(): Tensor {
  return numpy(
    'svdvals',
    arguments,
    () => [array('a')],
    (a) => apply<Tensor>(valuesOp(), undefined, [a]),
  );
}
