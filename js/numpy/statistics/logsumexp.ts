// The logarithm of a sum of exponentials, as SciPy has it.
import { kind, Tensor } from '../../core.ts';
import type { Axes } from '../../types.ts';
import { type ArrayInput, toTensor } from '../arrays.ts';
import { numpy } from '../call.ts';
import { converted } from '../converted.ts';
import { laneDtype } from '../dtypes/kinds.ts';
import { real } from '../elementwise/complex.ts';
import { given, option } from '../parameters.ts';
import { anyAxes } from '../reductions/options.ts';
import { floatsBeside, resultDtype } from './precision.ts';

export interface LogsumexpOptions {
  axis?: Axes | null;
  /** A factor for each exponential. It broadcasts with `a`, and may be negative. */
  b?: ArrayInput | null;
  keepDims?: boolean;
}

export interface LogAndSign {
  value: Tensor;
  sign: Tensor;
}

const finiteOrZero = (a: Tensor): Tensor => Tensor.where(a.isFinite(), a, 0);

/** Gives the sum of the shifted terms, and what to add to its logarithm. */
function shiftedSum(
  a: Tensor,
  b: Tensor | undefined,
  axis: Axes | undefined,
  keepDims: boolean,
): Tensor[] {
  const sum = (terms: Tensor) => terms.sum(axis, { keepDims });
  const exponents = b ? Tensor.where(b.eq(0), -Infinity, a) : a;
  if (!exponents.size) return [sum(exponents), sum(exponents)];
  const shift = finiteOrZero(real(exponents).max(axis, { keepDims: true }));
  const all = a.sub(shift).exp();
  // A factor of 0 drops its term, whatever that is. A finite one stays, for that factor's gradient.
  const powers = b ? all.maskedFill(b.eq(0).logicalAnd(all.isFinite().logicalNot()), 0) : all;
  const terms = b ? powers.mul(b) : powers;
  // The largest terms are added apart, so that what the total rounds away of the rest is known.
  const isLargest = powers.eq(1);
  const largest = sum(Tensor.where(isLargest, terms, 0));
  const rest = sum(Tensor.where(isLargest, 0, terms));
  const total = largest.add(rest);
  const lost = finiteOrZero(largest.sub(total).add(rest).div(total));
  return [total, lost.add(shift.reshape(total.shape))];
}

/** `log(sum(b * exp(a)))`, with no overflow on the way. With `returnSign`, gives `{ value, sign }` of the sum's magnitude. */
export function logsumexp(
  a: ArrayInput,
  options: LogsumexpOptions & { returnSign: true },
): LogAndSign;
export function logsumexp(
  a: ArrayInput,
  axis: Axes | null,
  options: LogsumexpOptions & { returnSign: true },
): LogAndSign;
export function logsumexp(
  a: ArrayInput,
  axis: Axes | null,
  b: ArrayInput | null,
  options: LogsumexpOptions & { returnSign: true },
): LogAndSign;
export function logsumexp(
  a: ArrayInput,
  axis: Axes | null,
  b: ArrayInput | null,
  keepDims: boolean,
  returnSign: true,
): LogAndSign;
export function logsumexp(
  a: ArrayInput,
  axis?: Axes | null | (LogsumexpOptions & { returnSign?: false }),
  b?: ArrayInput | null | (LogsumexpOptions & { returnSign?: false }),
  keepDims?: boolean | (LogsumexpOptions & { returnSign?: false }),
  returnSign?: false,
): Tensor;
export function logsumexp(): Tensor | LogAndSign {
  return numpy(
    'logsumexp',
    arguments,
    () => [
      given('a'),
      anyAxes(),
      kind.positionOrKey(given('b')),
      option('keepDims'),
      option('returnSign'),
    ],
    (values, axis, factors, keepDims, returnSign) => {
      const inputs = factors === undefined ? [toTensor(values)] : floatsBeside(values, factors);
      const dtype = resultDtype(...inputs);
      const [a, b] = inputs.map((each) => converted(each, laneDtype(dtype)));
      const [total, offset] = shiftedSum(a, b, axis, keepDims);
      if (!returnSign) return converted(total.log().add(offset), dtype);
      const sign = converted(total.sign(), dtype);
      return { value: converted(total.abs().log().add(real(offset)), real(sign).dtype), sign };
    },
  );
}
