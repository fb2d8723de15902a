// The kinds of parameter that NumPy's functions have, beyond those of `kind`.
import { anyViewOf, DTYPE_NAMES, fail, kind, type Tensor } from '../core.ts';
import type { DType } from '../engine/dtypes.ts';
import type { Parameter } from '../op/parameters.ts';
import { toIntegers, toTensor } from './arrays.ts';

/** An array that meets no other; plain numbers give `fp32`. */
export const array = (name: string) =>
  kind.parameter(name, 'array', (op, _, value) => toTensor(given(name).read(op, name, value)));

/** The same for quantiles, ranges and tolerances, whose plain numbers stay doubles. */
export const doubles = (name: string) =>
  kind.parameter(name, 'array', (op, _, value) =>
    toTensor(given(name).read(op, name, value), 'fp64'),
  );

/** The same for indices and counts. Booleans stay `bool`. */
export const wholes = (name: string) =>
  kind.parameter(name, 'array', (op, _, value) =>
    toIntegers(op, name, given(name).read(op, name, value)),
  );

/** An array as it was given, for `together` or `operands`. */
export const given = (name: string) =>
  kind.parameter<unknown>(
    name,
    'array',
    (op, _, value) => value ?? fail('argument', op, `${name} is missing`),
  );

/** For a parameter whose `null` is NumPy's `None`, and means something else than its default. */
export const orNull = <T>({ name, read }: Parameter<T>) =>
  kind.parameter<T | null>(name, 'nullable', (op, _, value) =>
    value === null ? null : read(op, name, value),
  );

/** By our name, whichever spelling was given. */
export const dtype = (name = 'dtype') =>
  kind.parameter<DType>(
    name,
    'dtype',
    (op, _, value) => DTYPE_NAMES[kind.dtype.read(op, name, value)],
  );

/** The last parameter that may come by position. */
export const out = () =>
  kind.positionOrKey(
    kind.parameter('out', 'out', (op, _, value) => anyViewOf(op, value) && (value as Tensor)),
  );

export const keepDims = () => kind.key(kind.flag('keepDims'), false);

/** A flag that is off unless it is given. */
export const option = (name: string) => kind.positionOrKey(kind.flag(name), false);

export const lastAxis = (name = 'axis') => kind.positionOrKey(kind.axis(name), -1);

export const factors = () => [given('a'), given('b')] as const;
