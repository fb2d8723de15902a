// The frequency of each term, and the order of the terms.
import { fail, kind, Tensor } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import type { ArrayInput } from '../../numpy/arrays.ts';
import { numpy } from '../../numpy/call.ts';
import { array, dtype } from '../../numpy/parameters.ts';
import { axesOf, narrow, resolveAxis } from '../../numpy/shapes/axis.ts';

export interface FftfreqOptions {
  /** The time between samples; by default, 1. */
  d?: number;
  /** A float dtype; by default, `fp32`. */
  dtype?: DType;
}

type Axes = number | readonly number[] | null;

/** The elements from `cut` on come first. */
const rotated = (a: Tensor, axis: number, cut: number): Tensor =>
  Tensor.concat([narrow(a, axis, cut), narrow(a, axis, 0, cut)], axis);

function frequencies(name: string, given: IArguments, countsOf: (n: number) => Tensor): Tensor {
  return numpy(
    name,
    given,
    () => [kind.integer('n'), kind.positionOrKey(kind.real('d'), 1), kind.key(dtype(), 'fp32')],
    (n, d, as) => {
      if (n < 1) fail('argument', name, `needs a length n of 1 or more, not ${n}`);
      if (!d) fail('argument', name, `d, the time between samples, must not be ${d}`);
      if (!/^(fp|bf)/.test(as)) fail('dtype', name, `dtype must be a float dtype, not ${as}`);
      return countsOf(n)
        .mul(1 / (n * d))
        .to(as);
    },
  );
}

const counting = (start: number, stop: number) => Tensor.arange(start, stop, 1, 'fp64');

/** The frequency of each term of `fft`, for `n` samples that are `d` apart. */
export function fftfreq(n: number, d?: number | FftfreqOptions, options?: FftfreqOptions): Tensor;
export function fftfreq(): Tensor {
  return frequencies('fftfreq', arguments, (n) =>
    rotated(counting(0 - (n >> 1), n - (n >> 1)), 0, n >> 1),
  );
}

/** The frequency of each term of `rfft`, for `n` samples that are `d` apart. */
export function rfftfreq(n: number, d?: number | FftfreqOptions, options?: FftfreqOptions): Tensor;
export function rfftfreq(): Tensor {
  return frequencies('rfftfreq', arguments, (n) => counting(0, (n >> 1) + 1));
}

function shift(name: string, given: IArguments, round: (half: number) => number): Tensor {
  return numpy(
    name,
    given,
    () => [array('x'), kind.positionOrKey(kind.axes('axes'))],
    (x, chosen) => {
      const axes = (chosen ?? axesOf(x)).map((axis) => resolveAxis(name, axis, x.ndim));
      if (!axes.length) return x.clone();
      return axes.reduce((a, axis) => rotated(a, axis, round(x.shape[axis] / 2)), x);
    },
  );
}

/** Moves the term of frequency 0 to the middle of `axes`, by default all. */
export function fftshift(x: ArrayInput, axes?: Axes | { axes?: Axes }): Tensor;
export function fftshift(): Tensor {
  return shift('fftshift', arguments, Math.ceil);
}

/** The inverse of `fftshift`, from which it differs for odd lengths. */
export function ifftshift(x: ArrayInput, axes?: Axes | { axes?: Axes }): Tensor;
export function ifftshift(): Tensor {
  return shift('ifftshift', arguments, Math.floor);
}
