// Norms of vectors and of matrices. None overflows or underflows where its value fits.
import { fail, kind, show, type Tensor } from '../../core.ts';
import type { ArrayInput } from '../../numpy/arrays.ts';
import { numpy } from '../../numpy/call.ts';
import { array, keepDims } from '../../numpy/parameters.ts';
import { axesOf, moveAxes, requireRank, resolveAxes } from '../../numpy/shapes/axis.ts';
import type { Axes } from '../../types.ts';
import { svdvals } from '../orthogonal/index.ts';
import { asDivisors, inexact } from './operands.ts';

/** Any number for vectors. For matrices: ±1, ±2, ±Infinity, `'fro'` or `'nuc'`. */
export type NormOrder = number | 'fro' | 'nuc';

export interface NormOptions {
  ord?: NormOrder | null;
  axis?: Axes | null;
  keepDims?: boolean;
}

/** @internal */
export const normOrder = (name = 'ord') =>
  kind.parameter(name, 'order', (op, _, value) =>
    value === 'fro' || value === 'nuc' || (typeof value === 'number' && !Number.isNaN(value))
      ? (value as NormOrder)
      : fail('argument', op, `${name} must be a number, 'fro' or 'nuc', not ${show(value)}`),
  );

/** The largest of sizes, or the smallest if `sign` is negative. The largest of none is 0. */
function extreme(sizes: Tensor, sign: number, axes: number[], keepDims = false): Tensor {
  if (sign < 0) return sizes.min(axes, { keepDims });
  const isEmpty = axes.some((axis) => sizes.shape.at(axis) === 0);
  return isEmpty ? sizes.sum(axes, { keepDims }) : sizes.max(axes, { keepDims });
}

function ofVectors(op: string, x: Tensor, ord: NormOrder, axes: number[]): Tensor {
  if (typeof ord === 'string')
    return fail('argument', op, `ord '${ord}' is for matrices; a vector's is a number`);
  if (ord === 2) return axes.length ? x.norm(axes) : x.abs();
  const sizes = x.abs();
  if (ord === 1) return sizes.sum(axes);
  if (ord === 0) return sizes.ne(0).sum(axes).to(sizes.dtype);
  if (!Number.isFinite(ord)) return extreme(sizes, ord, axes);
  // In fp32, the rounding of 1/ord alone would cost several digits of a large root.
  const rootOfSum = (terms: Tensor) =>
    terms
      .pow(ord)
      .sum(axes)
      .to('fp64')
      .pow(1 / ord);
  // A power below 1 stays in range, whereas a quotient might lose terms that count.
  if (Math.abs(ord) < 1 || x.size === 0) return rootOfSum(sizes).to(sizes.dtype);
  const scales = asDivisors(extreme(sizes, ord, axes, true));
  const roots = rootOfSum(sizes.div(scales));
  return roots.mul(scales.reshape(roots.shape)).to(sizes.dtype);
}

/** @internal Of the matrices in the last two axes. */
export function ofMatrices(op: string, x: Tensor, ord: NormOrder): Tensor {
  if (ord === 'fro') return x.norm([-2, -1]);
  if (ord === 'nuc') return svdvals(x).sum(-1);
  const size = Math.abs(ord);
  if (size === 2) return extreme(svdvals(x), ord, [-1]);
  if (size !== 1 && size !== Infinity)
    fail('argument', op, `a matrix's norm is ±1, ±2, ±Infinity, 'fro' or 'nuc', not ${ord}`);
  return extreme(x.abs().sum(size === 1 ? -2 : -1), ord, [-1]);
}

const withAxes = (norms: Tensor, x: Tensor, axes: number[], isKept: boolean) =>
  isKept ? norms.reshape(x.shape.map((size, axis) => (axes.includes(axis) ? 1 : size))) : norms;

/** The `ord`-norm, by default 2, of the vectors that lie along some axes, by default all. */
export function vectorNorm(
  x: ArrayInput,
  options?: { axis?: Axes | null; keepDims?: boolean; ord?: number },
): Tensor;
export function vectorNorm(): Tensor {
  return numpy(
    'vectorNorm',
    arguments,
    () => [array('x'), kind.key(kind.axes('axis')), keepDims(), kind.key(normOrder(), 2)],
    (x, axis, isKept, ord) => {
      const axes = resolveAxes('vectorNorm', axis ?? axesOf(x), x.ndim);
      return withAxes(ofVectors('vectorNorm', inexact(x), ord, axes), x, axes, isKept);
    },
  );
}

/** The norm of each matrix in the last two axes, by default Frobenius's. */
export function matrixNorm(
  x: ArrayInput,
  options?: { keepDims?: boolean; ord?: NormOrder },
): Tensor;
export function matrixNorm(): Tensor {
  return numpy(
    'matrixNorm',
    arguments,
    () => [array('x'), keepDims(), kind.key(normOrder(), 'fro')],
    (x, isKept, ord) => {
      requireRank('matrixNorm', x, 2);
      return withAxes(ofMatrices('matrixNorm', inexact(x), ord), x, axesOf(x).slice(-2), isKept);
    },
  );
}

/** A vector's norm along one axis, or a matrix's along two. With neither `ord` nor `axis`, the 2-norm of all elements. */
export function norm(
  x: ArrayInput,
  ord?: NormOrder | null | NormOptions,
  axis?: Axes | null | NormOptions,
  options?: NormOptions,
): Tensor;
export function norm(): Tensor {
  return numpy(
    'norm',
    arguments,
    () => [
      array('x'),
      kind.positionOrKey(normOrder()),
      kind.positionOrKey(kind.axes('axis')),
      keepDims(),
    ],
    (x, ord, axis, isKept) => {
      const axes = resolveAxes('norm', axis ?? axesOf(x), x.ndim);
      const isOneVector = ord === undefined && !axis;
      if (!isOneVector && axes.length !== 1 && axes.length !== 2)
        fail(
          'shape',
          'norm',
          `needs one axis or two, not ${axes.length}; vectorNorm takes any number`,
        );
      const norms =
        isOneVector || axes.length === 1
          ? ofVectors('norm', inexact(x), ord ?? 2, axes)
          : ofMatrices('norm', moveAxes('norm', inexact(x), axes, [-2, -1]), ord ?? 'fro');
      return withAxes(norms, x, axes, isKept);
    },
  );
}
