// Interpolation, convolution and polynomials.

import { apply, computes, double, fail, isTensor, kind, read, show, Tensor } from '../../core.ts';
import type { Complex } from '../../engine/dtypes.ts';
import {
  type ArrayInput,
  hasDoubles,
  promote,
  together,
  toTensor,
  withAllDigits,
} from '../arrays.ts';
import { lazyOp, numpy } from '../call.ts';
import { isComplex } from '../dtypes/kinds.ts';
import { complex, conj, imag, real } from '../elementwise/complex.ts';
import { engine } from '../module.ts';
import { given } from '../parameters.ts';
import { along } from './along.ts';

export interface InterpOptions {
  /** The value before the first point; by default, that point's. */
  left?: number | Complex | null;
  /** The value after the last point; by default, that point's. */
  right?: number | Complex | null;
  /** The period of `x`, such as 360 for degrees. `xp` then need not be sorted. */
  period?: number | null;
}

export type ConvolveMode = 'full' | 'same' | 'valid';

const doubleOrNull = (value: number | undefined) => (value === undefined ? 0 : double(value));

const interpOp = () =>
  lazyOp('interp', () => {
    const ends = [kind.optional(kind.real('left')), kind.optional(kind.real('right'))] as const;
    const list = [kind.tensor('x'), kind.tensor('xp'), kind.tensor('fp'), ...ends] as const;
    return computes(list, (result, x, xp, fp, left, right) =>
      engine().syn_interp(
        read(x),
        read(xp),
        read(fp),
        doubleOrNull(left),
        doubleOrNull(right),
        result,
      ),
    );
  });

const correlateOp = () =>
  lazyOp('correlate', () =>
    computes(
      [kind.tensor('a'), kind.tensor('v'), kind.integer('first'), kind.integer('count', 'shape')],
      (result, a, v, first, count) =>
        engine().syn_correlate(read(a), read(v), first, count, result),
    ),
  );

/** The points of one period, in order, with a neighbour from the periods on each side. */
function periodic(x: Tensor, xp: Tensor, fp: Tensor, period: number): Tensor[] {
  if (!period) fail('argument', 'interp', `period must not be ${period}`);
  if (xp.ndim !== 1 || `${xp.shape}` !== `${fp.shape}`) return [x, xp, fp];
  const wrapped = xp.to('fp64').mod(period);
  const order = wrapped.argsort();
  const around = (line: Tensor, by: number) =>
    Tensor.concat([along(line, 0, '-1:').sub(by), line, along(line, 0, ':1').add(by)]);
  const values = fp.take(order).to(promote(fp.dtype, 0.5));
  return [x.to('fp64').mod(period), around(wrapped.take(order), period), around(values, 0)];
}

/** The broken line through the points (`xp`, `fp`), at each of `x`. `xp` must be sorted. */
export function interp(
  x: ArrayInput,
  xp: ArrayInput,
  fp: ArrayInput,
  left?: number | Complex | null | InterpOptions,
  right?: number | Complex | null | InterpOptions,
  period?: number | null | InterpOptions,
): Tensor;
export function interp(): Tensor {
  return numpy(
    'interp',
    arguments,
    () => [
      given('x'),
      given('xp'),
      given('fp'),
      kind.positionOrKey(given('left')),
      kind.positionOrKey(given('right')),
      kind.positionOrKey(kind.real('period')),
    ],
    (places, knots, heights, left, right, period) => {
      // Plain coordinates such as time stamps may need all their digits.
      const [own, ownKnots] = withAllDigits([places, knots]);
      const as = [places, knots, heights].some(hasDoubles) ? 'fp64' : 'fp32';
      const points = [own, ownKnots, toTensor(heights, as)] as const;
      const [x, xp, fp] = period === undefined ? points : periodic(...points, Math.abs(period));
      const line = (part: (z: Tensor) => Tensor) => {
        const ends = [left, right].map((end) =>
          end === undefined || isTensor(end) ? undefined : part(toTensor(end, 'fp64')).item(),
        );
        let y = apply<Tensor>(interpOp(), undefined, [x, xp, part(fp), ...ends]);
        // To read a tensor would hide it from gradients and traces.
        const scalar = (end: unknown) => part(end as Tensor).reshape([]);
        if (isTensor(left)) y = Tensor.where(x.lt(xp.slice(0)), scalar(left), y);
        if (isTensor(right)) y = Tensor.where(x.gt(xp.slice(-1)), scalar(right), y);
        return y.to(as);
      };
      return isComplex(fp.dtype) ? complex(line(real), line(imag)) : line((z) => z);
    },
  );
}

function slide(name: string, list: IArguments, usual: ConvolveMode): Tensor {
  const modes = { full: 0, same: 1, valid: 2 };
  return numpy(
    name,
    list,
    () => [given('a'), given('v'), kind.positionOrKey(kind.choice('mode', modes), modes[usual])],
    (first, second, mode) => {
      const [a, v] = together([first, second]).map((each) => (each.ndim ? each : each.flatten()));
      if (a.ndim > 1 || v.ndim > 1)
        fail('shape', name, `needs 1-d arrays, not shapes ${show(a.shape)} and ${show(v.shape)}`);
      const weights = name === 'convolve' ? v.flip() : conj(v);
      const [short, long] = [Math.min(a.size, v.size), Math.max(a.size, v.size)];
      // NumPy centres `same` one place later for a correlation with a longer second operand.
      const centred = name === 'correlate' && v.size > a.size ? short >> 1 : (short - 1) >> 1;
      const skipped = [0, centred, short - 1][mode];
      const count = [long + short - 1, long, long - short + 1][mode];
      const start = skipped + 1 - v.size;
      if (v.size <= a.size)
        return apply<Tensor>(correlateOp(), undefined, [a, weights, start, count]);
      // The shorter one slides, so that most shifts overlap whole.
      const args = [weights.flip(), a.flip(), skipped + 1 - a.size, count];
      return apply<Tensor>(correlateOp(), undefined, args);
    },
  );
}

/** The convolution of two series; `mode` is `'full'` unless given. */
export function convolve(
  a: ArrayInput,
  v: ArrayInput,
  mode?: ConvolveMode | { mode?: ConvolveMode },
): Tensor;
export function convolve(): Tensor {
  return slide('convolve', arguments, 'full');
}

/** The correlation of `a` with the conjugate of `v`; `mode` is `'valid'` unless given. */
export function correlate(
  a: ArrayInput,
  v: ArrayInput,
  mode?: ConvolveMode | { mode?: ConvolveMode },
): Tensor;
export function correlate(): Tensor {
  return slide('correlate', arguments, 'valid');
}

/** The polynomial with the coefficients `p`, the highest power first, at each of `x`. */
export function polyval(p: ArrayInput, x: ArrayInput): Tensor;
export function polyval(): Tensor {
  return numpy(
    'polyval',
    arguments,
    () => [given('p'), given('x')],
    (...both) => {
      const [p, x] = together(both);
      if (!p.ndim) fail('shape', 'polyval', 'p must be a list of coefficients, not one number');
      let sum = Tensor.zeros(x.shape, p.size ? promote(x.dtype, p.dtype) : x.dtype);
      for (const coefficient of p) {
        const scaled = sum.mul(x);
        sum.dispose();
        sum = scaled.add(coefficient);
        scaled.dispose();
      }
      return sum;
    },
  );
}
