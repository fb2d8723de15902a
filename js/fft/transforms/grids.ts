// Transforms along several axes, one after another.
import { apply, fail, kind, show, type Tensor } from '../../core.ts';
import type { ArrayInput } from '../../numpy/arrays.ts';
import { numpy } from '../../numpy/call.ts';
import { array, orNull, out } from '../../numpy/parameters.ts';
import { axesOf, resolveAxis } from '../../numpy/shapes/axis.ts';
import type { FftNorm } from './lines.ts';
import { norm, type Transform, transformOp } from './op.ts';

export interface FftnOptions {
  /** The length of the transform along each of `axes`; -1 keeps the input's. */
  s?: readonly number[] | null;
  /** By default, the last two for `fft2` and its kin, and else the last `s.length`, or all. */
  axes?: readonly number[] | null;
  /** By default, `'backward'`. */
  norm?: FftNorm | null;
  out?: Tensor;
}

/** `last` is the transform of the last of the axes, and the others get a complex one. */
function transform(name: string, given: IArguments, last: Transform, usual?: number[]): Tensor {
  return numpy(
    name,
    given,
    () => [
      array('a'),
      kind.positionOrKey(kind.integerList('s')),
      kind.positionOrKey(orNull(kind.axes('axes')), usual ?? null),
      norm(),
      out(),
    ],
    (a, s, chosen, scaling, target) => {
      const listed = chosen ?? s?.map((_, i) => i - s.length) ?? axesOf(a);
      if (s && s.length !== listed.length)
        fail('argument', name, `s ${show(s)} and axes ${show(listed)} differ in length`);
      const axes = listed.map((axis) => resolveAxis(name, axis, a.ndim));
      if (!axes.length && last.includes('r')) fail('index', name, 'needs an axis to transform');
      const lengths = axes.map((axis, i): number | undefined =>
        (s?.[i] ?? -1) === -1 ? a.shape[axis] : s?.[i],
      );
      if (last === 'irfft' && !s) lengths.pop();
      const others = last[0] === 'i' ? 'ifft' : 'fft';
      const steps = axes.map((axis, i) => ({
        op: transformOp(i === axes.length - 1 ? last : others),
        n: lengths[i],
        axis,
      }));
      // Real numbers are the first to go and the last to come.
      if (last !== 'irfft') steps.reverse();
      let result = axes.length ? a : a.clone();
      for (const [i, { op, n, axis }] of steps.entries()) {
        const before = result;
        const options = { out: i === axes.length - 1 ? target : undefined };
        result = apply<Tensor>(op, undefined, [before, n, axis, scaling, options]);
        if (i) before.dispose();
      }
      return result;
    },
  );
}

/** The transform along `axes`, by default all. */
export function fftn(
  a: ArrayInput,
  s?: readonly number[] | null | FftnOptions,
  axes?: readonly number[] | null | FftnOptions,
  norm?: FftNorm | null | FftnOptions,
  out?: Tensor | FftnOptions,
): Tensor;
export function fftn(): Tensor {
  return transform('fftn', arguments, 'fft');
}

/** The inverse of `fftn`. */
export function ifftn(
  a: ArrayInput,
  s?: readonly number[] | null | FftnOptions,
  axes?: readonly number[] | null | FftnOptions,
  norm?: FftNorm | null | FftnOptions,
  out?: Tensor | FftnOptions,
): Tensor;
export function ifftn(): Tensor {
  return transform('ifftn', arguments, 'ifft');
}

/** The transform of real numbers along `axes`, by default all; the last of them keeps `n / 2 + 1` terms. */
export function rfftn(
  a: ArrayInput,
  s?: readonly number[] | null | FftnOptions,
  axes?: readonly number[] | null | FftnOptions,
  norm?: FftNorm | null | FftnOptions,
  out?: Tensor | FftnOptions,
): Tensor;
export function rfftn(): Tensor {
  return transform('rfftn', arguments, 'rfft');
}

/** The inverse of `rfftn`. Give `s` if the last length is odd. */
export function irfftn(
  a: ArrayInput,
  s?: readonly number[] | null | FftnOptions,
  axes?: readonly number[] | null | FftnOptions,
  norm?: FftNorm | null | FftnOptions,
  out?: Tensor | FftnOptions,
): Tensor;
export function irfftn(): Tensor {
  return transform('irfftn', arguments, 'irfft');
}

/** The transform along the last two axes. */
export function fft2(
  a: ArrayInput,
  s?: readonly number[] | null | FftnOptions,
  axes?: readonly number[] | null | FftnOptions,
  norm?: FftNorm | null | FftnOptions,
  out?: Tensor | FftnOptions,
): Tensor;
export function fft2(): Tensor {
  return transform('fft2', arguments, 'fft', [-2, -1]);
}

/** The inverse of `fft2`. */
export function ifft2(
  a: ArrayInput,
  s?: readonly number[] | null | FftnOptions,
  axes?: readonly number[] | null | FftnOptions,
  norm?: FftNorm | null | FftnOptions,
  out?: Tensor | FftnOptions,
): Tensor;
export function ifft2(): Tensor {
  return transform('ifft2', arguments, 'ifft', [-2, -1]);
}

/** The transform of real numbers along the last two axes; the last of them keeps `n / 2 + 1` terms. */
export function rfft2(
  a: ArrayInput,
  s?: readonly number[] | null | FftnOptions,
  axes?: readonly number[] | null | FftnOptions,
  norm?: FftNorm | null | FftnOptions,
  out?: Tensor | FftnOptions,
): Tensor;
export function rfft2(): Tensor {
  return transform('rfft2', arguments, 'rfft', [-2, -1]);
}

/** The inverse of `rfft2`. Give `s` if the last length is odd. */
export function irfft2(
  a: ArrayInput,
  s?: readonly number[] | null | FftnOptions,
  axes?: readonly number[] | null | FftnOptions,
  norm?: FftNorm | null | FftnOptions,
  out?: Tensor | FftnOptions,
): Tensor;
export function irfft2(): Tensor {
  return transform('irfft2', arguments, 'irfft', [-2, -1]);
}
