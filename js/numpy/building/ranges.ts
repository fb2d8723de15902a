// Values by a fixed step, and grids of them.
import { fail, isTensor, isWatched, kind, Tensor } from '../../core.ts';
import type { DTypeName, Scalar } from '../../engine/dtypes.ts';
import { type ArrayInput, toTensor } from '../arrays.ts';
import { numpy } from '../call.ts';
import { isInexact, partOf } from '../dtypes/kinds.ts';
import { dtype } from '../parameters.ts';
import { arrayList, device, gathered, oneOf } from '../shapes/parameters.ts';
import type { CreationOptions } from './filled.ts';

export interface ArangeOptions extends CreationOptions {
  stop?: Scalar | Tensor | null;
  /** The default is 1. */
  step?: Scalar | Tensor;
}

interface Bound {
  number: Scalar;
  /** For a tensor: a zero that carries its gradient. */
  zero?: Tensor;
}

// The length depends on a tensor's value, so it has to be read.
const bound = (name: string) =>
  kind.parameter<Bound>(name, 'scalar', (op, _, value) => {
    const tensor = isTensor(value) ? (value as Tensor) : undefined;
    const item = tensor ? tensor.item() : value;
    const number = typeof item === 'bigint' ? item : kind.real(name).read(op, name, item);
    const mayVary = tensor && isWatched() && isInexact(tensor.dtype) && Number.isFinite(number);
    return mayVary ? { number, zero: tensor.sub(number).reshape([]) } : { number };
  });

/** From `start` up to but not including `stop`. With one number, that is `stop`. Bigints give `int64`. */
export function arange(
  start: Scalar | Tensor,
  stop?: Scalar | Tensor | null | ArangeOptions,
  step?: Scalar | Tensor | ArangeOptions,
  dtype?: DTypeName | null | ArangeOptions,
  options?: ArangeOptions,
): Tensor;
export function arange(): Tensor {
  return numpy(
    'arange',
    arguments,
    () => [
      bound('start'),
      kind.positionOrKey(bound('stop')),
      kind.positionOrKey(bound('step')),
      kind.positionOrKey(dtype()),
      device(),
    ],
    (start, stop, step, dtype) => {
      const numbers = [start.number, stop?.number, step?.number] as const;
      const hasFraction = numbers.some((each) => typeof each === 'number' && each % 1);
      const isBig = !hasFraction && numbers.some((each) => typeof each === 'bigint');
      const result = dtype ?? (isBig ? 'int64' : 'fp32');
      let values = Tensor.arange(...numbers, partOf(result));
      if (!isInexact(result)) return values;
      if (stop && start.zero) values = values.add(start.zero);
      if (step?.zero) values = values.add(Tensor.arange(values.size, 'fp64').mul(step.zero));
      return values.to(result);
    },
  );
}

export interface MeshgridOptions {
  /** With `'xy'`, the default, the first vector runs along the columns. With `'ij'` it runs along the rows. */
  indexing?: 'xy' | 'ij';
  /** Leaves each grid with one long axis, for broadcasting. */
  sparse?: boolean;
  /** `false` gives views. */
  copy?: boolean;
}

/** One grid of coordinates for each vector. */
export function meshgrid(...vectors: ArrayInput[] | [...ArrayInput[], MeshgridOptions]): Tensor[];
export function meshgrid(): Tensor[] {
  return numpy(
    'meshgrid',
    gathered(arguments),
    () => [
      arrayList('vectors'),
      kind.key(oneOf('indexing', ['xy', 'ij']), 'xy'),
      kind.key(kind.flag('sparse'), false),
      kind.key(kind.flag('copy'), true),
    ],
    (arrays, indexing, isSparse, copy) => {
      const vectors = arrays.map((each) =>
        toTensor(each ?? fail('argument', 'meshgrid', 'a vector is missing')),
      );
      const axisOf = (i: number) => (indexing === 'xy' && i < 2 && vectors.length > 1 ? 1 - i : i);
      const shape = vectors.map((_, axis) => vectors[axisOf(axis)].size);
      return vectors.map((vector, i) => {
        const line = vector.reshape(shape.map((size, axis) => (axis === axisOf(i) ? size : 1)));
        const grid = isSparse ? line : line.expand(shape);
        return copy ? grid.clone() : grid;
      });
    },
  );
}
