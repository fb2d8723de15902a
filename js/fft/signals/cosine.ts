// The discrete cosine transform of type 2, through a real FFT of the same length (Makhoul, 1980).
import { fail, kind, Tensor } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import type { ArrayInput } from '../../numpy/arrays.ts';
import { numpy } from '../../numpy/call.ts';
import { isComplex } from '../../numpy/dtypes/kinds.ts';
import { imag, real } from '../../numpy/elementwise/complex.ts';
import { array } from '../../numpy/parameters.ts';
import { resolveAxis } from '../../numpy/shapes/axis.ts';
import { oneOf } from '../../numpy/shapes/parameters.ts';
import { irfft, rfft } from '../transforms/index.ts';
import { inexact, joined, padded, requirePositive, resized } from './operands.ts';

/** Which direction is scaled, by 1/2n. `'ortho'` makes both orthogonal. */
export type CosineNorm = 'backward' | 'ortho' | 'forward';

export interface CosineOptions {
  /** Only SciPy's default exists. */
  type?: 2;
  /** The input is cut to this length, or filled up with zeros. */
  n?: number | null;
  /** The default is the last. */
  axis?: number;
  norm?: CosineNorm | null;
}

/** The factors between the FFT's bins up to n/2 and the cosine terms, or with `sign` -1 their reciprocals. */
function twiddles(n: number, norm: CosineNorm, sign: number, dtype: DType): Tensor {
  const bins = Tensor.arange(0, Math.floor(n / 2) + 1, 1, 'fp64');
  const scale = { backward: 2, ortho: Math.sqrt(2 / n), forward: 1 / n }[norm];
  const firstScale = norm === 'ortho' ? Math.sqrt(1 / n) : scale;
  const scales = Tensor.full(bins.shape, scale ** sign, 'fp64').maskedFill(
    bins.eq(0),
    firstScale ** sign,
  );
  const angles = bins.mul((-sign * Math.PI) / (2 * n));
  return joined(angles.cos().mul(scales).to(dtype), angles.sin().mul(scales).to(dtype));
}

const evens = (x: Tensor) => x.slice('...', '::2');
const oddsReversed = (x: Tensor) => x.slice('...', '1::2').flip(-1);

function forward(x: Tensor, n: number, norm: CosineNorm): Tensor {
  const reordered = Tensor.concat([evens(x), oddsReversed(x)], -1);
  // Bin k holds term k in its real part, and term n − k, negated, in the other.
  const bins = rfft(reordered).mul(twiddles(n, norm, 1, x.dtype));
  const high = imag(bins).slice('...', { start: 1, stop: Math.ceil(n / 2) });
  return Tensor.concat([real(bins), high.flip(-1).neg()], -1);
}

function backward(terms: Tensor, n: number, norm: CosineNorm): Tensor {
  const half = Math.ceil(n / 2);
  const high = padded(terms.slice('...', { start: half }).flip(-1).neg(), 1, 0);
  const bins = joined(resized(terms, Math.floor(n / 2) + 1), high);
  const reordered = irfft(bins.mul(twiddles(n, norm, -1, terms.dtype)), n);
  const x = Tensor.zeros(terms.shape, terms.dtype);
  evens(x).assign(resized(reordered, half));
  oddsReversed(x).assign(reordered.slice('...', { start: half }));
  return x;
}

const parameters = () =>
  [
    array('x'),
    kind.positionOrKey(kind.integer('type'), 2),
    kind.positionOrKey(kind.integer('n')),
    kind.positionOrKey(kind.axis(), -1),
    kind.positionOrKey(oneOf('norm', ['backward', 'ortho', 'forward'])),
  ] as const;

const alongAxis = (op: string, given: IArguments, transform: typeof forward): Tensor =>
  numpy(op, given, parameters, (x, type, length, axis, norm = 'backward') => {
    if (type !== 2) fail('argument', op, `type must be 2, not ${type}; a length is given as { n }`);
    const n = length ?? x.shape[resolveAxis(op, axis, x.ndim)];
    requirePositive(op, 'the length', n);
    const lines = resized(inexact(x).transpose(axis, -1), n);
    const of = (part: Tensor) => transform(part, n, norm);
    const result = isComplex(x.dtype) ? joined(of(real(lines)), of(imag(lines))) : of(lines);
    return result.transpose(axis, -1).contiguous();
  });

/** The discrete cosine transform of type 2 along an axis, as SciPy's. */
export function dct(
  x: ArrayInput,
  type?: 2 | CosineOptions,
  n?: number | null | CosineOptions,
  axis?: number | CosineOptions,
  norm?: CosineNorm | null | CosineOptions,
): Tensor;
export function dct(): Tensor {
  return alongAxis('dct', arguments, forward);
}

/** The inverse of `dct` with the same `norm`. */
export function idct(
  x: ArrayInput,
  type?: 2 | CosineOptions,
  n?: number | null | CosineOptions,
  axis?: number | CosineOptions,
  norm?: CosineNorm | null | CosineOptions,
): Tensor;
export function idct(): Tensor {
  return alongAxis('idct', arguments, backward);
}
