// Rounding to a number of decimal places.
import { kind, Tensor } from '../../core.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { isRealFloat } from '../dtypes/kinds.ts';
import { array, out } from '../parameters.ts';
import { byParts } from './parts.ts';

export interface RoundOptions {
  /** A negative count rounds to tens, hundreds and so on. The default is 0. */
  decimals?: number;
  out?: Tensor;
}

/** As NumPy does it, but in fp64 if the scale is past fp32, and keeping what has no digits there. */
function roundFloats(x: Tensor, decimals: number): Tensor {
  const places = Math.abs(decimals);
  const wide = x.to(x.dtype === 'fp64' || places > 38 ? 'fp64' : 'fp32');
  // A scale past fp64 is taken in two steps. After 340 places, more change nothing.
  const exponents = places > 308 ? [300, Math.min(places - 300, 40)] : [places];
  const scales = exponents.map((exponent) => Number(`1e${exponent}`));
  const up = (values: Tensor) => scales.reduce((result, scale) => result.mul(scale), values);
  const down = (values: Tensor) => scales.reduce((result, scale) => result.div(scale), values);
  if (decimals < 0) return up(down(wide).round()).to(x.dtype);
  const whole = up(wide).round();
  return Tensor.where(whole.isFinite(), down(whole), wide).to(x.dtype);
}

/** Exact, where NumPy goes through doubles. A result that is past the dtype wraps. */
function roundIntegers(x: Tensor, places: number): Tensor {
  const isUnsigned = x.dtype === 'uint64';
  if (places > (isUnsigned ? 19 : 18)) return Tensor.zeros(x.shape, x.dtype);
  const wide = isUnsigned ? x : x.to('int64');
  const unit = 10n ** BigInt(places);
  const count = wide.floorDiv(unit);
  // A tie goes up only from an odd count.
  const goesUp = wide
    .mod(unit)
    .add(count.bitwiseAnd(1))
    .gt(unit / 2n);
  return count.add(goesUp).mul(unit).to(x.dtype);
}

/** Rounds to `decimals` places, halves to even. */
export function round(
  a: ArrayInput,
  decimals?: number | RoundOptions,
  out?: Tensor | RoundOptions,
): Tensor;
export function round(): Tensor {
  return numpy(
    'round',
    arguments,
    () => [array('a'), kind.positionOrKey(kind.integer('decimals'), 0), out()],
    (a, decimals, out) => {
      if (!decimals) return a.round({ out });
      return byParts(a, (part) => {
        if (isRealFloat(part.dtype)) return roundFloats(part, decimals);
        return decimals > 0 ? part.clone() : roundIntegers(part, -decimals);
      });
    },
  );
}
