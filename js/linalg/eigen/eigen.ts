// Eigenvalues and eigenvectors.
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
import { solve } from '../factors/equations.ts';
import { engine } from '../module.ts';

export interface Eigenpairs {
  /** Of shape `[..., n]`. */
  eigenvalues: Tensor;
  /** Of shape `[..., n, n]`. Column `i` has length 1, and belongs to eigenvalue `i`. */
  eigenvectors: Tensor;
}

/** The lower or the upper triangle. */
export type Triangle = 'L' | 'U';

function pairs(op: string, find: (values: number, vectors: number) => number) {
  return call(op, () => {
    const [values, vectors] = [blank(), blank()];
    check(op, find(values, vectors));
    return { eigenvalues: adopt(values), eigenvectors: adopt(vectors) };
  });
}

const triangle = () => kind.positionOrKey(kind.choice('UPLO', { L: 0, U: 1 }), 0);
const hermitian = () => [kind.tensor('a'), kind.integer('isUpper')] as const;

const eighOp = () =>
  lazyOp('eigh', () =>
    definition('computes', hermitian(), (op, [a, isUpper]) =>
      pairs(op, (values, vectors) => engine().syn_eigh(read(a), isUpper, values, vectors)),
    ),
  );

const eigvalshOp = () =>
  lazyOp('eigvalsh', () =>
    computes(hermitian(), (result, a, isUpper) => engine().syn_eigvalsh(read(a), isUpper, result), {
      relatives: { eigh },
    }),
  );

const eigOp = () =>
  lazyOp('eig', () =>
    definition(
      'computes',
      [kind.tensor('a')],
      (op, [a]) => pairs(op, (values, vectors) => engine().syn_eig(read(a), values, vectors)),
      { relatives: { solve } },
    ),
  );

const eigvalsOp = () =>
  lazyOp('eigvals', () =>
    computes([kind.tensor('a')], (result, a) => engine().syn_eigvals(read(a), result), {
      relatives: { eig, solve },
    }),
  );

/** The ascending eigenvalues and orthogonal eigenvectors of a symmetric or Hermitian matrix, of which only the triangle `UPLO` is read: `'L'` unless given. */
export function eigh(a: ArrayInput, UPLO?: Triangle | { UPLO?: Triangle }): Eigenpairs;
export function eigh(): Eigenpairs {
  return numpy(
    'eigh',
    arguments,
    () => [array('a'), triangle()],
    (a, isUpper) => apply<Eigenpairs>(eighOp(), undefined, [a, isUpper]),
  );
}

/** The eigenvalues of `eigh` alone, which is faster. */
export function eigvalsh(a: ArrayInput, UPLO?: Triangle | { UPLO?: Triangle }): Tensor;
export function eigvalsh(): Tensor {
  return numpy(
    'eigvalsh',
    arguments,
    () => [array('a'), triangle()],
    (a, isUpper) => apply<Tensor>(eigvalshOp(), undefined, [a, isUpper]),
  );
}

/** The eigenvalues and eigenvectors of any square matrix, always complex and in no particular order. */
export function eig(a: ArrayInput): Eigenpairs;
export function eig(): Eigenpairs {
  return numpy(
    'eig',
    arguments,
    () => [array('a')],
    (a) => apply<Eigenpairs>(eigOp(), undefined, [a]),
  );
}

/** The eigenvalues of `eig` alone, which is faster. */
export function eigvals(a: ArrayInput): Tensor;
export function eigvals(): Tensor {
  return numpy(
    'eigvals',
    arguments,
    () => [array('a')],
    (a) => apply<Tensor>(eigvalsOp(), undefined, [a]),
  );
}
