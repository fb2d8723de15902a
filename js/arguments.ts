// Checks that arguments have the JavaScript types that can be passed on. The engine checks values.
import { MAX_SIZE } from './engine/abi.ts';
import { type Complex, codeOfArray, type Element, type Scalar } from './engine/dtypes.ts';
import { type ErrorCode, fail, show } from './engine/errors.ts';
import { isTensor } from './handle.ts';

// Far more than any list of axes or sizes, so that the engine can name the real limit.
const MAX_LIST = 64;

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || codeOfArray(value) !== undefined;
}

/** As `Array.from`, which takes ten times as long on a short list. */
export function mapList<T>(list: ArrayLike<unknown>, read: (item: unknown) => T): T[] {
  const items: T[] = [];
  for (let i = 0; i < list.length; i++) items.push(read(list[i]));
  return items;
}

/** A whole number within 32 bits. One beyond them is an error of kind `tooLarge`. */
export function integer(op: string, name: string, value: unknown, tooLarge: ErrorCode): number {
  if (typeof value !== 'number' || !Number.isInteger(value)) {
    fail('argument', op, `${name} must be a whole number, not ${show(value)}`);
  }
  if (Math.abs(value) > MAX_SIZE) fail(tooLarge, op, `${name} ${value} is out of range`);
  return value;
}

export function axisOf(op: string, value: unknown): number {
  return integer(op, 'axis', value, 'index');
}

/** One axis, or a list of them. */
export function axesOf(op: string, value: unknown): number[] {
  if (!isList(value)) return [axisOf(op, value)];
  if (value.length > MAX_LIST) fail('argument', op, `${value.length} axes are too many`);
  return mapList(value, (axis) => axisOf(op, axis));
}

export function shapeOf(op: string, value: unknown): number[] {
  if (!isList(value)) fail('shape', op, `a shape is an array such as [2, 3], not ${show(value)}`);
  if (value.length > MAX_LIST)
    fail('shape', op, `rank ${value.length} is past the limit of 8 axes`);
  const shape: number[] = [];
  for (let axis = 0; axis < value.length; axis++) {
    const size = value[axis];
    if (typeof size !== 'number' || !Number.isInteger(size)) {
      fail('shape', op, `shape ${show(value)} must hold only whole numbers`);
    }
    if (Math.abs(size) > MAX_SIZE) {
      fail('shape', op, `shape ${show(value)} is past the limit of ${MAX_SIZE} elements`);
    }
    shape.push(size);
  }
  return shape;
}

export function isComplex(value: unknown): value is Complex {
  return (
    typeof (value as Complex | null)?.re === 'number' && typeof (value as Complex).im === 'number'
  );
}

/** A value to store in an element. A complex one is copied, so that it cannot change later. */
export function elementOf(op: string, value: unknown): Element {
  return typeof value === 'object' && isComplex(value)
    ? { re: +value.re, im: +value.im }
    : scalarOf(op, value);
}

export function scalarOf(op: string, value: unknown): Scalar {
  if (typeof value === 'number' || typeof value === 'bigint') return value;
  if (typeof value === 'boolean') return Number(value);
  return fail('argument', op, `expected a number or a bigint, not ${show(value)}`);
}

export function real(op: string, name: string, value: unknown): number {
  if (typeof value === 'number' || typeof value === 'bigint') return Number(value);
  return fail('argument', op, `${name} must be a number, not ${show(value)}`);
}

/** A list of whole numbers of any length. */
export function integersOf(op: string, name: string, value: unknown): number[] {
  if (!isList(value)) fail('argument', op, `${name} must be an array, not ${show(value)}`);
  return mapList(value, (item) => integer(op, `each of ${name}`, item, 'shape'));
}

export function flag(op: string, name: string, value: unknown): boolean {
  if (value === undefined || typeof value === 'boolean') return value === true;
  return fail('argument', op, `${name} must be true or false, not ${show(value)}`);
}

/** Whether a value in an optional argument's place is really the options. */
export function isOptions(value: unknown): value is object {
  return (
    typeof value === 'object' &&
    value !== null &&
    !isList(value) &&
    !isTensor(value) &&
    !isComplex(value)
  );
}

const NO_OPTIONS = Object.freeze({});

/** Refuses unknown keys: a misspelt option would otherwise give a wrong result in silence. */
export function optionsOf<Key extends string>(
  op: string,
  value: unknown,
  keys: readonly Key[],
): Partial<Record<Key, unknown>> {
  if (value === undefined) return NO_OPTIONS;
  const known = () => `the options are { ${keys.join(', ')} }`;
  if (!isOptions(value)) fail('argument', op, `unexpected argument ${show(value)}; ${known()}`);
  for (const key in value) {
    if (!keys.includes(key as Key)) fail('argument', op, `unknown option '${key}'; ${known()}`);
  }
  return value;
}

/** `map` and its kin follow each item with its index, and with the list. */
function isCallback(given: ArrayLike<unknown>, count: number, needsList: boolean): boolean {
  if (!Number.isInteger(given[1]) || count > 3) return false;
  return count === 2
    ? !needsList
    : isList(given[2]) && Object.is(given[2][given[1] as number], given[0]);
}

/** How many arguments count. A function of one parameter may be a callback, and ignores the rest. */
export function countOf(given: ArrayLike<unknown>, positions: number, needsList = false): number {
  let count = given.length;
  while (count && given[count - 1] === undefined) count--;
  return count > 1 && positions === 1 && isCallback(given, count, needsList) ? 1 : count;
}

export function refuseSurplus(op: string, limit: number, given: ArrayLike<unknown>): never {
  const surplus = Array.from(given).find((value, i) => i >= limit && value !== undefined);
  const takes = `takes ${limit || 'no'} argument${limit === 1 ? '' : 's'}`;
  return fail('argument', op, `${takes}, so ${show(surplus)} is one too many`);
}

/** For the functions that are no ops. Ignoring an argument would give another answer in silence. */
export function limitArguments(op: string, limit: number, given: ArrayLike<unknown>): void {
  if (countOf(given, limit) > limit) refuseSurplus(op, limit, given);
}

/** Throws its reason if it is already aborted. */
export function signalOf(op: string, value: unknown): AbortSignal | undefined {
  const signal = value as AbortSignal | undefined;
  if (signal !== undefined && typeof signal?.addEventListener !== 'function') {
    fail('argument', op, `signal must be an AbortSignal, not ${show(value)}`);
  }
  if (signal?.aborted) throw signal.reason;
  return signal;
}

export function refuseAsync(op: string): never {
  return fail('argument', op, 'the function must be synchronous, not async; await outside it');
}

export function synchronous<Fn>(op: string, fn: Fn): Fn {
  if (typeof fn !== 'function') fail('argument', op, `expected a function, not ${show(fn)}`);
  return Object.prototype.toString.call(fn) === '[object AsyncFunction]' ? refuseAsync(op) : fn;
}
