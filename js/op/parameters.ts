// The kinds of parameter that ops have. Each turns what a user gave into what the op's call takes.
import * as check from '../arguments.ts';
import { type Code, codeOf, type Element } from '../engine/dtypes.ts';
import { type ErrorCode, fail, show } from '../engine/errors.ts';
import type { View } from '../engine/view.ts';
import { anyViewOf, findView } from '../handle.ts';

export type Reader<T> = (op: string, name: string, value: unknown) => T;

export interface Parameter<T = unknown> {
  readonly name: string;
  /** What it holds, for the tools that derive calls from definitions. */
  readonly kind: string;
  readonly read: Reader<T>;
  /** Where it is given. A `rest` takes all the remaining positions, as a list. */
  readonly place: 'receiver' | 'position' | 'key' | 'position or key' | 'rest';
  readonly isNamed: boolean;
  /** Whether a tensor is read as just its view. */
  readonly takesTensor: boolean;
  readonly isOptional: boolean;
  readonly fallback: T | undefined;
}

export function parameter<T>(
  name: string,
  kind: string,
  read: Reader<T>,
  place: Parameter['place'] = 'position',
): Parameter<T> {
  const takesTensor = kind === 'tensor' || kind === 'operand';
  return {
    name,
    kind,
    read,
    place,
    isNamed: place === 'key' || place === 'position or key',
    takesTensor,
    isOptional: false,
    fallback: undefined,
  };
}

interface Optional {
  <T>(base: Parameter<T>, fallback: T): Parameter<T>;
  <T>(base: Parameter<T>): Parameter<T | undefined>;
}

const optionalAt =
  (place: Parameter['place']): Optional =>
  <T>({ name, kind, read }: Parameter<T>, fallback?: T) =>
    Object.assign(parameter(name, kind, read, place), { isOptional: true, fallback });

/** May be left out. With no fallback it is then undefined, and `null` leaves it out too. */
export const optional = optionalAt('position');
/** A key of the options, which are the last argument. There, `null` always leaves it out. */
export const key = optionalAt('key');
export const positionOrKey = optionalAt('position or key');

export function rest<T>(base: Parameter<T>): Parameter<T[]> {
  const read: Reader<T[]> = (op, name, values) =>
    (values as unknown[]).map((value) => base.read(op, name, value));
  return parameter(base.name, base.kind, read, 'rest');
}

const readView: Reader<View> = (op, _, value) => anyViewOf(op, value);

/** The tensor that a method is called on. */
export const self = parameter('this', 'tensor', readView, 'receiver');
export const tensor = (name: string) => parameter(name, 'tensor', readView);
/** The tensor to write the result to. It comes last, and reaches the call as its result. */
export const out = key(tensor('out'));

export const operand = (name: string) =>
  parameter<View | Element>(name, 'operand', (op, _, value) => {
    if (typeof value === 'number' || typeof value === 'bigint') return value;
    return (
      findView(value) ??
      (check.isComplex(value) ? check.elementOf(op, value) : anyViewOf(op, value))
    );
  });

export const tensors = (name: string) =>
  parameter(name, 'tensors', (op, _, value) => {
    if (!Array.isArray(value))
      fail('argument', op, `expected an array of tensors, not ${show(value)}`);
    return check.mapList(value, (item) => anyViewOf(op, item));
  });

export const integer = (name: string, tooLarge: ErrorCode = 'argument') =>
  parameter(name, 'integer', (op, _, value) => check.integer(op, name, value, tooLarge));
export const integerList = (name: string) => parameter(name, 'integers', check.integersOf);
export const real = (name: string) => parameter(name, 'real', check.real);
export const flag = (name: string) => parameter(name, 'flag', check.flag);
export const scalar = (name: string) =>
  parameter(name, 'scalar', (op, _, value) => check.scalarOf(op, value));
/** The same, or a complex number. */
export const element = (name: string) =>
  parameter(name, 'scalar', (op, _, value) => check.elementOf(op, value));
export const axis = (name = 'axis') =>
  parameter(name, 'axis', (op, _, value) => check.axisOf(op, value));
export const axes = (name: string) =>
  parameter(name, 'axes', (op, _, value) => check.axesOf(op, value));
export const shape = (name = 'shape') =>
  parameter(name, 'shape', (op, _, value) => check.shapeOf(op, value));

/** Left as it is, for an op that reads it in its own way. */
export const anything = (name: string) => parameter(name, 'anything', (_op, _name, value) => value);

/** One of the names of `codes`, as its number. */
export const choice = (name: string, codes: Readonly<Record<string, number>>) =>
  parameter(name, 'choice', (op, _, value) =>
    typeof value === 'string' && Object.hasOwn(codes, value)
      ? codes[value]
      : fail(
          'argument',
          op,
          `${name} must be one of ${Object.keys(codes).join(', ')}, not ${show(value)}`,
        ),
  );

const readDtype: Reader<Code> = (op, _, value) =>
  codeOf(op, check.isOptions(value) ? check.optionsOf(op, value, ['dtype']).dtype : value);

export const dtype = parameter('dtype', 'dtype', readDtype, 'position or key');
