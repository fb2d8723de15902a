// What follows from the singular values that stand above a cutoff.
import { fail, kind, show, Tensor } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import { type ArrayInput, promote, together, toTensor } from '../../numpy/arrays.ts';
import { numpy } from '../../numpy/call.ts';
import { isComplex, partOf } from '../../numpy/dtypes/kinds.ts';
import { imag } from '../../numpy/elementwise/complex.ts';
import { array, doubles, given } from '../../numpy/parameters.ts';
import { asEquivalent, asPseudoInverse } from './marks.ts';
import { type SvdResult, svd, svdvals } from './svd.ts';

export interface LstsqResult {
  /** Of the solutions that fit best, the shortest. */
  x: Tensor;
  /** The sum of squared errors for each column of `b`. Empty unless `a` has more rows than columns. */
  residuals: Tensor;
  /** How many singular values counted. */
  rank: Tensor;
  /** The singular values of `a`. */
  s: Tensor;
}

export interface PinvOptions {
  /** Singular values up to this share of the largest count as zero. */
  rcond?: ArrayInput | null;
  /** The standard's name for `rcond`. */
  rtol?: ArrayInput | null;
  /** A promise that changes nothing here: the whole matrix is read either way. */
  hermitian?: boolean;
}

export interface MatrixRankOptions extends Omit<PinvOptions, 'rcond'> {
  /** Singular values up to this count as zero. */
  tol?: ArrayInput | null;
}

const isDouble = (dtype: DType) => partOf(dtype) === 'fp64';

/** The share of the largest singular value that rounding alone can explain. */
const noiseOf = (a: Tensor) =>
  Math.max(...a.shape.slice(-2)) * (isDouble(a.dtype) ? Number.EPSILON : 2 ** -23);

/** Of orthonormal vectors, whose parts are too small for this to overflow. */
const adjoint = (z: Tensor) => (isComplex(z.dtype) ? z.sub(imag(z).mul({ re: 0, im: 2 })) : z).mT;

/** `a` times a `factor` [..., 1] that keeps its singular values finite. */
function shrunk(name: string, input: Tensor): [a: Tensor, factor: Tensor] {
  if (input.ndim < 2)
    fail('shape', name, `needs a matrix or a batch of them, not shape ${show(input.shape)}`);
  const dtype = promote(input.dtype, 'fp32');
  const a = input.dtype === dtype ? input : input.to(dtype);
  const isHuge = a
    .abs()
    .gt(isDouble(dtype) ? 1e300 : 1e30)
    .any([-2, -1]);
  const factor = Tensor.ones([], partOf(dtype))
    .expand(isHuge.shape)
    .maskedFill(isHuge, 2 ** -20)
    .unsqueeze(-1);
  return [a.mul(factor.unsqueeze(-1)), factor];
}

/** Which of `values` are above that share of the first, the largest. */
function significant(name: string, values: Tensor, share: Tensor | number): Tensor {
  const shares = tolerance(name, toTensor(share, 'fp64'));
  return values.gt(values.slice('...', ':1').mul(shares));
}

function tolerance(name: string, given: Tensor): Tensor {
  if (isComplex(given.dtype)) fail('dtype', name, `a tolerance must be real, not ${given.dtype}`);
  return given.unsqueeze(-1);
}

function pseudoInverse(a: Tensor, factors: SvdResult, isKept: Tensor): Tensor {
  const { U, S, Vh } = factors;
  const inverses = Tensor.where(isKept, S.reciprocal(), 0).unsqueeze(-2);
  return asPseudoInverse(adjoint(Vh).mul(inverses).matmul(adjoint(U)), a, factors, isKept);
}

function refuseBoth(name: string, first: string, a?: Tensor, b?: Tensor): void {
  if (a && b) fail('argument', name, `give ${first} or rtol, not both`);
}

/** The `x` that brings `a x` closest to `b`, and the shortest if many do. Like NumPy's, it computes in doubles. */
export function lstsq(
  a: ArrayInput,
  b: ArrayInput,
  rcond?: number | null | { rcond?: number | null },
): LstsqResult;
export function lstsq(): LstsqResult {
  return numpy(
    'lstsq',
    arguments,
    () => [given('a'), given('b'), kind.positionOrKey(kind.real('rcond'))],
    (first, second, rcond) => {
      if (Number.isNaN(rcond)) fail('argument', 'lstsq', 'rcond must not be NaN');
      const dtype = together([first, second])
        .map((each) => each.dtype)
        .reduce(promote, 'fp32');
      // Rounded to fp32, plain columns that are dependent would no longer be so.
      const [left, right] = [first, second].map((each) => toTensor(each, 'fp64'));
      const [a, factor] = shrunk('lstsq', left.to(promote(left.dtype, 'fp64')));
      const [rows, cols] = a.shape.slice(-2);
      const b = right.ndim === 1 ? right.unsqueeze(-1) : right;
      if (b.shape.at(-2) !== rows)
        fail(
          'shape',
          'lstsq',
          `b ${show(right.shape)} must have as many rows as a ${show(a.shape)}`,
        );
      const { U, S, Vh } = svd(a, false);
      const share = rcond === undefined ? noiseOf(a) : rcond < 0 ? Number.EPSILON / 2 : rcond;
      const isKept = significant('lstsq', S, share);
      const [toValues, toSolution] = [adjoint(U), adjoint(Vh)];
      const divisors = Tensor.where(isKept, S, 1).unsqueeze(-1);
      const kept = (y: Tensor) => Tensor.where(isKept.unsqueeze(-1), toValues.matmul(y), 0);
      const solved = (along: Tensor) => toSolution.matmul(along.div(divisors));
      const along = kept(b);
      const rough = solved(along);
      // One step of refinement wins back the digits that columns of unlike sizes cost.
      const refined = asEquivalent(rough.add(solved(kept(b.sub(a.matmul(rough))))), () =>
        pseudoInverse(a, { U, S, Vh }, isKept).matmul(b),
      );
      const x = refined.mul(factor.unsqueeze(-1));
      const fitted = () => asEquivalent(U.matmul(along), () => a.matmul(refined));
      const residuals =
        rows > cols
          ? b.sub(fitted()).abs().square().sum(-2)
          : Tensor.zeros([...x.shape.slice(0, -2), 0]);
      return {
        x: (right.ndim === 1 ? x.squeeze(-1) : x).to(dtype),
        residuals: residuals.to(partOf(dtype)),
        rank: isKept.sum(-1),
        s: S.div(factor).to(partOf(dtype)),
      };
    },
  );
}

/** The Moore–Penrose pseudo-inverse. By default `rcond` is 1e-15 for doubles, and else max(m, n)·ε. */
export function pinv(
  a: ArrayInput,
  rcond?: ArrayInput | null | PinvOptions,
  hermitian?: boolean | PinvOptions,
): Tensor;
export function pinv(): Tensor {
  return numpy(
    'pinv',
    arguments,
    () => [
      array('a'),
      kind.positionOrKey(doubles('rcond')),
      kind.positionOrKey(kind.flag('hermitian'), false),
      kind.key(doubles('rtol')),
    ],
    (input, rcond, _, rtol) => {
      refuseBoth('pinv', 'rcond', rcond, rtol);
      const [a, factor] = shrunk('pinv', input);
      const factors = svd(a, false);
      // NumPy's 1e-15 would invert the rounding errors of fp32, which plain numbers are here.
      const share = rcond ?? rtol ?? (isDouble(a.dtype) ? 1e-15 : noiseOf(a));
      const isKept = significant('pinv', factors.S, share);
      return pseudoInverse(a, factors, isKept).mul(factor.unsqueeze(-1));
    },
  );
}

/** How many singular values are above `tol`, or above `rtol` times the largest; by default, max(m, n)·ε times it. */
export function matrixRank(
  A: ArrayInput,
  tol?: ArrayInput | null | MatrixRankOptions,
  hermitian?: boolean | MatrixRankOptions,
): Tensor;
export function matrixRank(): Tensor {
  return numpy(
    'matrixRank',
    arguments,
    () => [
      array('A'),
      kind.positionOrKey(doubles('tol')),
      kind.positionOrKey(kind.flag('hermitian'), false),
      kind.key(doubles('rtol')),
    ],
    (input, tol, _, rtol) => {
      refuseBoth('matrixRank', 'tol', tol, rtol);
      if (input.ndim < 2) return input.ne(0).any().to('int32');
      const [a, factor] = shrunk('matrixRank', input);
      const values = svdvals(a);
      const isKept = tol
        ? values.gt(tolerance('matrixRank', tol).mul(factor))
        : significant('matrixRank', values, rtol ?? noiseOf(a));
      return isKept.sum(-1);
    },
  );
}
