// Convolution as a product of spectra.
import { fail, kind, show, Tensor } from '../../core.ts';
import { type ArrayInput, promote, together } from '../../numpy/arrays.ts';
import { numpy } from '../../numpy/call.ts';
import { isComplex } from '../../numpy/dtypes/kinds.ts';
import { given } from '../../numpy/parameters.ts';
import { axesOf, resolveAxes } from '../../numpy/shapes/axis.ts';
import { oneOf } from '../../numpy/shapes/parameters.ts';
import type { Axes } from '../../types.ts';
import { fftn, ifftn, irfftn, rfftn } from '../transforms/index.ts';
import { inexact } from './operands.ts';

/** Every overlap, the middle part with the shape of `in1`, or only the complete overlaps. */
export type FftconvolveMode = 'full' | 'same' | 'valid';

export interface FftconvolveOptions {
  mode?: FftconvolveMode;
  /** The default is all. The others broadcast. */
  axes?: Axes | null;
}

/** The least length from `least` up with no prime factor above 5, and enough twos to fill SIMD lanes. */
function fastLength(least: number): number {
  let best = Infinity;
  for (let fives = least > 64 ? 32 : 2; fives < best; fives *= 5) {
    for (let threes = fives; threes < best; threes *= 3) {
      let length = threes;
      while (length < least) length *= 2;
      best = Math.min(best, length);
    }
  }
  return best;
}

/** The full convolution, followed by zeros up to a fast length. */
function circular(a: Tensor, b: Tensor, axes: number[]): Tensor {
  if (axes.length === 0) return a.mul(b);
  const s = axes.map((axis) => fastLength(a.shape[axis] + b.shape[axis] - 1));
  const [there, back] = isComplex(a.dtype) ? [fftn, ifftn] : [rfftn, irfftn];
  return back(there(a, { s, axes }).mul(there(b, { s, axes })), { s, axes });
}

function requireShapes(first: number[], second: number[], axes: number[], mode: string): void {
  const refuse = (need: string) =>
    fail('shape', 'fftconvolve', `cannot convolve ${show(first)} with ${show(second)}: ${need}`);
  if (first.length !== second.length) refuse('they need the same number of axes');
  const gaps = first.map((size, axis) =>
    size === 1 || second[axis] === 1 ? 0 : size - second[axis],
  );
  if (gaps.some((gap, axis) => gap && !axes.includes(axis)))
    refuse('the other axes must broadcast');
  if (mode === 'valid' && Math.min(...gaps) < 0 && Math.max(...gaps) > 0)
    refuse("for 'valid', one must be as large as the other along every axis");
}

/** The convolution of two arrays of one rank, as SciPy's. Its error is relative to the largest elements. */
export function fftconvolve(
  in1: ArrayInput,
  in2: ArrayInput,
  mode?: FftconvolveMode | FftconvolveOptions,
  axes?: Axes | null | FftconvolveOptions,
): Tensor;
export function fftconvolve(): Tensor {
  return numpy(
    'fftconvolve',
    arguments,
    () => [
      given('in1'),
      given('in2'),
      kind.positionOrKey(oneOf('mode', ['full', 'same', 'valid']), 'full'),
      kind.positionOrKey(kind.axes('axes')),
    ],
    (in1, in2, mode, named) => {
      const both = together([in1, in2]).map(inexact);
      const dtype = promote(both[0].dtype, both[1].dtype);
      const [a, b] = both.map((each) => each.to(dtype));
      if (named?.length === 0) fail('argument', 'fftconvolve', 'axes must name an axis');
      const axes = resolveAxes('fftconvolve', named ?? axesOf(a), a.ndim);
      if (a.ndim === b.ndim && !(a.size && b.size)) return Tensor.zeros([0], dtype);
      requireShapes(a.shape, b.shape, axes, mode);

      const kept = a.shape.map((size, axis) => {
        const other = b.shape[axis];
        const isConvolved = axes.includes(axis);
        const full = isConvolved ? size + other - 1 : Math.max(size, other);
        const valid = isConvolved ? Math.abs(size - other) + 1 : full;
        const length = { full, same: size, valid }[mode];
        const start = Math.floor((full - length) / 2);
        return { start, stop: start + length };
      });
      // Along an axis of one element, a convolution is a product that broadcasts.
      const transformed = axes.filter((axis) => a.shape[axis] > 1 && b.shape[axis] > 1);
      return circular(a, b, transformed)
        .slice(...kept)
        .contiguous();
    },
  );
}
