// Values by a fixed step, and grids of them.
import { fail, isTensor, kind, Tensor } from '../../core.ts';
import type { DTypeName, Scalar } from '../../engine/dtypes.ts';
import { type ArrayInput, toTensor } from '../arrays.ts';
import { numpy } from '../call.ts';
import { partOf } from '../dtypes/kinds.ts';
import { dtype } from '../parameters.ts';
import { arrayList, device, gathered, oneOf } from '../shapes/parameters.ts';
import type { CreationOptions } from './filled.ts';

export interface ArangeOptions extends CreationOptions {
  stop?: Scalar | Tensor | null;
  /** The default is 1. */
  step?: Scalar | Tensor;
}

// The length depends on a tensor's value, so it has to be read.
const bound = (name: string) =>
  kind.parameter(name, 'scalar', (op, _, value) => {
    const number = isTensor(value) ? (value as Tensor).item() : value;
    return typeof number === 'bigint' ? number : kind.real(name).read(op, name, number);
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
      const numbers = [start, stop, step];
      const hasFraction = numbers.some((each) => typeof each === 'number' && each % 1);
      const isBig = !hasFraction && numbers.some((each) => typeof each === 'bigint');
      const result = dtype ?? (isBig ? 'int64' : 'fp32');
      return Tensor.arange(start, stop, step, partOf(result)).to(result);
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
