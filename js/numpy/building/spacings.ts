// A number of values between two ends. They are computed in doubles, and rounded once.
import { fail, isTensor, isWatched, kind, Shape, Tensor } from '../../core.ts';
import type { DType, DTypeName } from '../../engine/dtypes.ts';
import { type ArrayInput, promote, toTensor } from '../arrays.ts';
import { numpy } from '../call.ts';
import { converted } from '../converted.ts';
import { isComplex, isInexact, isInteger, isRealFloat } from '../dtypes/kinds.ts';
import { doubles, dtype, given } from '../parameters.ts';
import { moveAxes, resolveAxis, withRank } from '../shapes/axis.ts';
import { device } from '../shapes/parameters.ts';
import type { CreationOptions } from './filled.ts';

export interface SpacingOptions extends CreationOptions {
  /** The number of values. The default is 50. */
  num?: number;
  /** Whether `stop` is the last value, which is the default. */
  endpoint?: boolean;
  /** Where the new axis goes, if the ends are arrays. The default is 0. */
  axis?: number;
}

export interface LogspaceOptions extends SpacingOptions {
  /** The default is 10. */
  base?: ArrayInput;
}

const count = () =>
  kind.parameter('num', 'integer', (op, name, value) => {
    const num = kind.integer(name, 'shape').read(op, name, value);
    return num < 0 ? fail('argument', op, `num must be 0 or more, not ${num}`) : num;
  });

const spacing = () =>
  [
    given('start'),
    given('stop'),
    kind.positionOrKey(count(), 50),
    kind.positionOrKey(kind.flag('endpoint'), true),
  ] as const;

const placing = () =>
  [kind.positionOrKey(dtype()), kind.positionOrKey(kind.axis(), 0), device()] as const;

/** Both ends as doubles in one shape, and the result's dtype. */
function endsOf(start: unknown, stop: unknown, dtype?: DType): [Tensor, Tensor, DType] {
  // Plain numbers are only asked whether they are complex, as they need not fit a tensor's dtype.
  const own = [start, stop].map((end) => (isTensor(end) ? end : toTensor(end)) as Tensor);
  const typed = own.filter((end, i) => end === [start, stop][i] || end.dtype !== 'fp32');
  const floats = typed.map((end) => end.dtype).filter(isInexact);
  const natural = floats.length ? promote(floats[0], floats[1] ?? floats[0]) : 'fp32';
  const wide = isComplex(natural) || isComplex(dtype ?? natural) ? 'complex128' : 'fp64';
  const shape = Shape.broadcast(own[0].shape, own[1].shape);
  const [first, last] = [start, stop].map((end) => converted(end, wide).expand(shape));
  return [first, last, dtype ?? natural];
}

/** With `end` in the place of the first or last values. */
function withEnd(values: Tensor, place: 'first' | 'last', end: Tensor): Tensor {
  const edge = end.unsqueeze(0);
  return Tensor.concat(
    place === 'first' ? [edge, values.slice('1:')] : [values.slice(':-1'), edge],
  );
}

/** Along a new first axis. */
function evenly(start: Tensor, stop: Tensor, num: number, endpoint: boolean): Tensor {
  const steps = Tensor.arange(num, 'fp64').reshape([num, ...start.shape.map(() => 1)]);
  const values = steps.mul(stop.sub(start).div(Math.max(num - +endpoint, 1))).add(start);
  return endpoint && num > 1 ? withEnd(values, 'last', stop) : values;
}

function placed(op: string, values: Tensor, dtype: DType, axis: number): Tensor {
  // A conversion would wrap, but `from` refuses a number that does not fit.
  if (isInteger(dtype) && values.dtype === 'fp64' && values.size && !isWatched())
    Tensor.from([values.min().item(), values.max().item()], dtype);
  return moveAxes(op, values, [0], [axis]).to(dtype).contiguous();
}

/** `num` evenly spaced values from `start` to `stop`. */
export function linspace(
  start: ArrayInput,
  stop: ArrayInput,
  num?: number | SpacingOptions,
  endpoint?: boolean | SpacingOptions,
  options?: SpacingOptions,
): Tensor;
export function linspace(): Tensor {
  return numpy(
    'linspace',
    arguments,
    () => [...spacing(), kind.key(dtype()), kind.key(kind.axis(), 0), device()],
    (start, stop, num, endpoint, dtype, axis) => {
      // The core refuses an end that does not fit an integer dtype, even one that is left out.
      const isDirect = endpoint ? !isComplex(dtype ?? 'fp32') : isRealFloat(dtype ?? 'fp32');
      if (typeof start === 'number' && typeof stop === 'number' && isDirect) {
        resolveAxis('linspace', axis, 1);
        return Tensor.linspace(start, stop, num + +!endpoint, dtype).slice({ stop: num });
      }
      const [first, last, result] = endsOf(start, stop, dtype);
      const values = evenly(first, last, num, endpoint);
      return placed('linspace', isInexact(result) ? values : values.floor(), result, axis);
    },
  );
}

/** `num` powers of `base`, with evenly spaced exponents from `start` to `stop`. */
export function logspace(
  start: ArrayInput,
  stop: ArrayInput,
  num?: number | LogspaceOptions,
  endpoint?: boolean | LogspaceOptions,
  base?: ArrayInput | LogspaceOptions,
  dtype?: DTypeName | null | LogspaceOptions,
  axis?: number | LogspaceOptions,
): Tensor;
export function logspace(): Tensor {
  return numpy(
    'logspace',
    arguments,
    () => [...spacing(), kind.positionOrKey(doubles('base')), ...placing()],
    (start, stop, num, endpoint, base = Tensor.scalar(10, 'fp64'), dtype, axis) => {
      const [first, last, result] = endsOf(start, stop, dtype);
      const exponents = evenly(
        withRank(first, base.ndim),
        withRank(last, base.ndim),
        num,
        endpoint,
      );
      return placed('logspace', base.pow(exponents), result, axis);
    },
  );
}

function checkGeometric(start: Tensor, stop: Tensor): void {
  const isAny = (mask: Tensor) => mask.any().item();
  if (isAny(start.eq(0)) || isAny(stop.eq(0)))
    fail('argument', 'geomspace', 'neither start nor stop may be 0; use linspace');
  if (!isComplex(start.dtype) && isAny(start.sign().mul(stop).lt(0)))
    fail('argument', 'geomspace', 'start and stop differ in sign; give a complex dtype');
}

// The host's logarithm is exact on powers of ten, so that decades come out whole.
const log10 = (value: Tensor, plain: unknown) =>
  typeof plain === 'number' && !isComplex(value.dtype)
    ? Tensor.full(value.shape, Math.log10(Math.abs(plain)), 'fp64')
    : value.log().div(Math.LN10);

/** `num` values from `start` to `stop`, each a fixed multiple of the one before. */
export function geomspace(
  start: ArrayInput,
  stop: ArrayInput,
  num?: number | SpacingOptions,
  endpoint?: boolean | SpacingOptions,
  dtype?: DTypeName | null | SpacingOptions,
  axis?: number | SpacingOptions,
): Tensor;
export function geomspace(): Tensor {
  return numpy(
    'geomspace',
    arguments,
    () => [...spacing(), ...placing()],
    (start, stop, num, endpoint, dtype, axis) => {
      const [first, last, result] = endsOf(start, stop, dtype);
      // A trace cannot read values, so there bad ends give NaN.
      if (!isWatched()) checkGeometric(first, last);
      const size = first.abs();
      const sign = first.div(size);
      const exponents = evenly(log10(size, start), log10(last.div(sign), stop), num, endpoint);
      let values = Tensor.scalar(10, 'fp64').pow(exponents).mul(sign);
      if (num > 0) values = withEnd(values, 'first', first);
      if (num > 1 && endpoint) values = withEnd(values, 'last', last);
      return placed('geomspace', values, result, axis);
    },
  );
}
