// Parameters that give shapes, and lists of arrays.
import { fail, isList, isOptions, isTensor, kind, shapeOf, show, type Tensor } from '../../core.ts';
import type { Parameter } from '../../op/parameters.ts';

/** A shape, or one number for a single axis. */
export type ShapeInput = number | readonly number[];

/** @internal A shape that may hold a -1. */
export const shapeSpec = (name = 'shape') =>
  kind.parameter(name, 'shape', (op, _, value) =>
    shapeOf(op, typeof value === 'number' ? [value] : value),
  );

/** @internal */
export const sizes = (name = 'shape') =>
  kind.parameter(name, 'shape', (op, _, value) => {
    const shape = shapeSpec().read(op, name, value);
    if (shape.some((size) => size < 0))
      fail('shape', op, `shape ${show(shape)} must hold no negative size`);
    return shape;
  });

/** @internal The values of a tensor that decides a shape. Anything else stays as it is. */
export const plainOf = (value: unknown): unknown =>
  isTensor(value) ? (value as Tensor).to('fp64').toArray() : value;

/** @internal One whole number or a list of them, as a list. */
export const counts = (name: string) =>
  kind.parameter(name, 'integers', (op, _, value) => {
    const plain = plainOf(value);
    return kind.integerList(name).read(op, name, isList(plain) ? plain : [plain]);
  });

/** @internal Arrays as they were given. A tensor stands for its slices along the first axis. */
export const arrayList = (name: string) =>
  kind.parameter<unknown[]>(name, 'arrays', (op, _, value) =>
    Array.isArray(value) || isTensor(value)
      ? [...(value as Iterable<unknown>)]
      : fail('argument', op, `${name} must be a list of arrays, not ${show(value)}`),
  );

/** @internal The arguments from `first` on as one list, so that options can follow any number of them. */
export function gathered(given: ArrayLike<unknown>, first = 0): unknown[] {
  const last = given[given.length - 1];
  const hasOptions = given.length > first && isOptions(last);
  // Plain loops, as `Array.from` on `arguments` takes longer than a small product.
  const [leading, list]: unknown[][] = [[], []];
  for (let i = 0; i < first; i++) leading.push(given[i]);
  for (let i = first; i < given.length - +hasOptions; i++) list.push(given[i]);
  leading.push(list, hasOptions ? last : undefined);
  return leading;
}

/** @internal One of some names. */
export const oneOf = <const Name extends string>(
  name: string,
  names: readonly Name[],
): Parameter<Name> => {
  const { read } = kind.choice(name, Object.fromEntries(names.map((each, i) => [each, i])));
  return kind.parameter(name, 'choice', (op, _, value) => names[read(op, name, value)]);
};

/** @internal The standard's `device`, of which there is one. */
export const device = () => kind.key(oneOf('device', ['cpu']));
