// What operators share: small tensors as JavaScript's numbers, and axes.
import { Tensor } from '../core.ts';
import type { Datum } from './graph/graph.ts';
import { invalid } from './refuse.ts';

// Nothing writes to a model's values, so each is read only once.
const read = new WeakMap<Tensor, readonly number[]>();

/** A view may claim any size, and a longer array could end the process. */
const MOST_NUMBERS = 2 ** 22;

/** The elements of a small tensor, such as a shape. An `int64` past 2⁵³ is rounded. */
export function numbersOf(tensor: Tensor): readonly number[];
export function numbersOf(tensor: Tensor | undefined): readonly number[] | undefined;
export function numbersOf(tensor: Tensor | undefined): readonly number[] | undefined {
  if (!tensor) return undefined;
  if (tensor.size > MOST_NUMBERS) invalid(`expected a short list, not shape [${tensor.shape}]`);
  if (!read.has(tensor)) read.set(tensor, Array.from(tensor.toTypedArray('fp64')));
  return read.get(tensor);
}

/** The only element of an input, or `fallback` if that is left out. */
export function numberOf(tensor: Tensor | undefined, fallback?: number): number {
  if (!tensor) return fallback ?? invalid('an input is missing');
  if (tensor.size !== 1) invalid(`expected one element, not shape [${tensor.shape}]`);
  return numbersOf(tensor)[0];
}

/** Its numbers are known without a call of the engine, which most shapes then never need. */
export function int64s(values: number | readonly number[]): Tensor {
  const tensor = Tensor.from(values, 'int64');
  read.set(tensor, typeof values === 'number' ? [values] : values);
  return tensor;
}

/** An axis from 0 up. */
export function axisIn(axis: number, rank: number): number {
  if (axis < -rank || axis >= rank) invalid(`axis ${axis} is out of range for rank ${rank}`);
  return axis < 0 ? axis + rank : axis;
}

export const productOf = (sizes: readonly number[]): number => sizes.reduce((a, b) => a * b, 1);

/** 0, 1, 2 and so on along one axis, to broadcast along the others. */
export const countAlong = (count: number, axis: number, rank: number): Tensor =>
  Tensor.arange(count, 'int64').reshape(
    Array.from({ length: rank }, (_, i) => (i === axis ? count : 1)),
  );

export const areSame = <T>(a: readonly T[], b: readonly T[]): boolean =>
  a.length === b.length && a.every((item, i) => item === b[i]);

/** New handles on the same elements, with a life of their own. */
export function twinOf<T extends Datum | undefined>(datum: T): T {
  if (!datum) return datum;
  if (Array.isArray(datum)) return datum.map(twinOf) as T;
  return datum.slice() as T;
}

export function dispose(datum: Datum | undefined): void {
  if (Array.isArray(datum)) datum.forEach(dispose);
  else datum?.dispose();
}
