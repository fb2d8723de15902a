// Whether two arrays are the same, or nearly.
import { fail, kind, show, type Tensor } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import { type ArrayInput, promote, toTensor, withAllDigits } from '../arrays.ts';
import { numpy } from '../call.ts';
import { isInexact } from '../dtypes/kinds.ts';
import { given, option } from '../parameters.ts';

export interface EqualOptions {
  /** Whether NaN equals NaN. */
  equalNan?: boolean;
}

export interface CloseOptions extends EqualOptions {
  /** The default is 1e-5. */
  rtol?: ArrayInput;
  /** The default is 1e-8. */
  atol?: ArrayInput;
}

type Tolerance = Tensor | number;

const tolerance = (name: string) =>
  kind.parameter<Tolerance>(name, 'array', (op, _, value) => {
    if (typeof value !== 'number') return toTensor(value, 'fp64');
    return value >= 0
      ? value
      : fail('argument', op, `${name} must be 0 or more, not ${show(value)}`);
  });

const closeParameters = () =>
  [
    given('a'),
    given('b'),
    kind.positionOrKey(tolerance('rtol'), 1e-5),
    kind.positionOrKey(tolerance('atol'), 1e-8),
    option('equalNan'),
  ] as const;

/** Halves could not hold the tolerances, nor fp32 every integer. */
function workingDtype(a: Tensor, b: Tensor): DType {
  const [first, second] = [a, b].map((x) => (isInexact(x.dtype) ? x.dtype : 'fp64'));
  return promote(promote(first, second), 'fp32');
}

function closeness(
  first: unknown,
  second: unknown,
  rtol: Tolerance,
  atol: Tolerance,
  equalNan: boolean,
): Tensor {
  const [a, b] = withAllDigits([first, second]);
  const dtype = workingDtype(a, b);
  const [x, y] = [a.to(dtype), b.to(dtype)];
  const limit = y.abs().mul(rtol).add(atol);
  if (a.dtype === b.dtype && a.dtype.endsWith('int64')) {
    // Doubles would lose the last digits, which are all that near neighbours differ in.
    const gap = a.maximum(b).sub(a.minimum(b));
    return gap.to('uint64').le(limit);
  }
  const isClose = x.sub(y).abs().le(limit).logicalAnd(y.isFinite()).logicalOr(x.eq(y));
  return equalNan ? isClose.logicalOr(x.isNaN().logicalAnd(y.isNaN())) : isClose;
}

/** Whether `|a - b| <= atol + rtol * |b|`, for each pair. An infinity is close only to itself. */
export function isclose(
  a: ArrayInput,
  b: ArrayInput,
  rtol?: ArrayInput | CloseOptions,
  atol?: ArrayInput | CloseOptions,
  equalNan?: boolean | CloseOptions,
): Tensor;
export function isclose(): Tensor {
  return numpy('isclose', arguments, closeParameters, closeness);
}

/** Whether `isclose` holds throughout. */
export function allclose(
  a: ArrayInput,
  b: ArrayInput,
  rtol?: ArrayInput | CloseOptions,
  atol?: ArrayInput | CloseOptions,
  equalNan?: boolean | CloseOptions,
): boolean;
export function allclose(): boolean {
  return numpy('allclose', arguments, closeParameters, (...values) =>
    Boolean(
      closeness(...values)
        .all()
        .item(),
    ),
  );
}

/** Whether the shapes and the values are the same. */
export function arrayEqual(
  a1: ArrayInput,
  a2: ArrayInput,
  equalNan?: boolean | EqualOptions,
): boolean;
export function arrayEqual(): boolean {
  return numpy(
    'arrayEqual',
    arguments,
    () => [given('a1'), given('a2'), option('equalNan')],
    (first, second, equalNan) => {
      const [a, b] = withAllDigits([first, second]);
      if (!equalNan || `${a.shape}` !== `${b.shape}`) return a.equals(b);
      return Boolean(a.eq(b).logicalOr(a.isNaN().logicalAnd(b.isNaN())).all().item());
    },
  );
}
