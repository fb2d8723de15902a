// Transforms along one axis.
import { apply, isTensor, kind, type Tensor } from '../../core.ts';
import type { ArrayInput } from '../../numpy/arrays.ts';
import { numpy } from '../../numpy/call.ts';
import { array, out } from '../../numpy/parameters.ts';
import { norm, type Transform, transformOp } from './op.ts';

/** Which direction is divided by the length. `'ortho'` divides both by its root. */
export type FftNorm = 'backward' | 'ortho' | 'forward';

export interface FftOptions {
  /** The length of the transform. */
  n?: number | null;
  /** By default, the last. */
  axis?: number;
  /** By default, `'backward'`. */
  norm?: FftNorm | null;
  out?: Tensor;
}

const parameters = () =>
  [
    array('a'),
    kind.positionOrKey(kind.integer('n')),
    kind.positionOrKey(kind.axis(), -1),
    norm(),
    out(),
  ] as const;

function transform(name: Transform, given: IArguments): Tensor {
  const op = transformOp(name);
  // The commonest call makes no temporary, and a scope would cost as much as a short transform.
  if (given.length === 1 && isTensor(given[0])) return apply(op, undefined, given);
  return numpy(name, given, parameters, (a, n, axis, scaling, target) =>
    apply<Tensor>(op, undefined, [a, n, axis, scaling, { out: target }]),
  );
}

/** The discrete Fourier transform along `axis`, of `n` elements: the input is cut, or padded with zeros. */
export function fft(
  a: ArrayInput,
  n?: number | null | FftOptions,
  axis?: number | FftOptions,
  norm?: FftNorm | null | FftOptions,
  out?: Tensor | FftOptions,
): Tensor;
export function fft(): Tensor {
  return transform('fft', arguments);
}

/** The inverse of `fft`. */
export function ifft(
  a: ArrayInput,
  n?: number | null | FftOptions,
  axis?: number | FftOptions,
  norm?: FftNorm | null | FftOptions,
  out?: Tensor | FftOptions,
): Tensor;
export function ifft(): Tensor {
  return transform('ifft', arguments);
}

/** The transform of real numbers: only its first `n / 2 + 1` terms, as the rest are their conjugates. */
export function rfft(
  a: ArrayInput,
  n?: number | null | FftOptions,
  axis?: number | FftOptions,
  norm?: FftNorm | null | FftOptions,
  out?: Tensor | FftOptions,
): Tensor;
export function rfft(): Tensor {
  return transform('rfft', arguments);
}

/** The inverse of `rfft`: `n` real numbers. Give `n` if it is odd, as it is `2 * (terms - 1)` by default. */
export function irfft(
  a: ArrayInput,
  n?: number | null | FftOptions,
  axis?: number | FftOptions,
  norm?: FftNorm | null | FftOptions,
  out?: Tensor | FftOptions,
): Tensor;
export function irfft(): Tensor {
  return transform('irfft', arguments);
}

/** The `n` real terms of the transform of a Hermitian signal, given its first half. */
export function hfft(
  a: ArrayInput,
  n?: number | null | FftOptions,
  axis?: number | FftOptions,
  norm?: FftNorm | null | FftOptions,
  out?: Tensor | FftOptions,
): Tensor;
export function hfft(): Tensor {
  return transform('hfft', arguments);
}

/** The inverse of `hfft`. */
export function ihfft(
  a: ArrayInput,
  n?: number | null | FftOptions,
  axis?: number | FftOptions,
  norm?: FftNorm | null | FftOptions,
  out?: Tensor | FftOptions,
): Tensor;
export function ihfft(): Tensor {
  return transform('ihfft', arguments);
}
