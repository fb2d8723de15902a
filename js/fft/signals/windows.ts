// Windows that are sums of cosines.
import { fail, kind, Tensor } from '../../core.ts';
import type { DTypeLike } from '../../engine/dtypes.ts';
import { numpy } from '../../numpy/call.ts';
import { isRealFloat } from '../../numpy/dtypes/kinds.ts';
import { dtype } from '../../numpy/parameters.ts';

export interface WindowOptions {
  /** The default, `true`, suits spectra. `false` gives NumPy's symmetric window, which suits filters. */
  periodic?: boolean;
  dtype?: DTypeLike | null;
}

const parameters = () =>
  [
    kind.integer('n'),
    kind.positionOrKey(kind.flag('periodic'), true),
    kind.key(dtype(), 'fp32'),
  ] as const;

const cosineWindow = (op: string, given: IArguments, weights: number[]): Tensor =>
  numpy(op, given, parameters, (n, isPeriodic, dtype) => {
    if (n < 0) fail('argument', op, `n must not be negative, but is ${n}`);
    if (!isRealFloat(dtype)) fail('dtype', op, `dtype must be a real float, not ${dtype}`);
    if (n < 2) return Tensor.ones([n], dtype);
    const period = isPeriodic ? n : n - 1;
    // Angles from the middle make the two halves mirror each other to the last bit.
    const angles = Tensor.arange(-period, 2 * n - period, 2, 'fp64')
      .div(period)
      .mul(Math.PI);
    const terms = weights.map((weight, k) => angles.mul(k).cos().mul(weight));
    return terms.reduce((sum, term) => sum.add(term)).to(dtype);
  });

/** Hann's window of `n` samples: a raised cosine. */
export function hann(
  n: number,
  periodic?: boolean | WindowOptions,
  options?: WindowOptions,
): Tensor;
export function hann(): Tensor {
  return cosineWindow('hann', arguments, [0.5, 0.5]);
}

/** Hamming's window of `n` samples, whose nearest side lobe is lower than Hann's. */
export function hamming(
  n: number,
  periodic?: boolean | WindowOptions,
  options?: WindowOptions,
): Tensor;
export function hamming(): Tensor {
  return cosineWindow('hamming', arguments, [0.54, 0.46]);
}

/** Blackman's window of `n` samples, which leaks least of the three and has the widest peak. */
export function blackman(
  n: number,
  periodic?: boolean | WindowOptions,
  options?: WindowOptions,
): Tensor;
export function blackman(): Tensor {
  return cosineWindow('blackman', arguments, [0.42, 0.5, 0.08]);
}
