// Picking along one axis.
import { fail, kind, show, type Tensor } from '../../core.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { isInteger } from '../dtypes/kinds.ts';
import { array, doubles, orNull, out, wholes } from '../parameters.ts';
import { positionsOf } from '../searching/nonzero.ts';
import { resolveAxis } from '../shapes/axis.ts';

export type TakeMode = 'raise' | 'wrap' | 'clip';

export interface CompressOptions {
  axis?: number | null;
  out?: Tensor | null;
}

export interface TakeOptions extends CompressOptions {
  /** What an index past either end does. To `'clip'`, a negative one is past the start. */
  mode?: TakeMode;
}

const [RAISE, WRAP, CLIP] = [0, 1, 2];

/** The tensor to pick from, and its axis. With none given, it is flattened. */
export const lineOf = (op: string, a: Tensor, axis?: number | null): [Tensor, number] => {
  const line = axis === undefined || axis === null || !a.ndim ? a.flatten() : a;
  return [line, resolveAxis(op, axis ?? 0, line.ndim)];
};

export function requireIntegers(op: string, name: string, a: Tensor): void {
  if (a.size && !isInteger(a.dtype))
    fail('dtype', op, `${name} must hold integers, not ${a.dtype}; convert with to('int32')`);
}

function inRange(indices: Tensor, size: number, mode: number): Tensor {
  if (mode === RAISE || !size || !indices.size) return indices;
  if (mode === CLIP) return indices.clamp(0, size - 1);
  return (indices.byteSize < 4 * indices.size ? indices.to('int32') : indices).mod(size);
}

/** The elements at `indices` of the flattened array, or the slices at them along `axis`. */
export function take(
  a: ArrayInput,
  indices: ArrayInput,
  axis?: number | null | TakeOptions,
  out?: Tensor | null | TakeOptions,
): Tensor;
export function take(): Tensor {
  return numpy(
    'take',
    arguments,
    () => [
      array('a'),
      wholes('indices'),
      kind.positionOrKey(kind.axis()),
      out(),
      kind.key(kind.choice('mode', { raise: RAISE, wrap: WRAP, clip: CLIP }), RAISE),
    ],
    (a, indices, axis, _, mode) => {
      const [line, along] = lineOf('take', a, axis);
      if (indices.dtype === 'bool')
        fail(
          'dtype',
          'take',
          'indices must hold integers, not bool; for a mask, use index or compress',
        );
      requireIntegers('take', 'indices', indices);
      return line.take(inRange(indices, line.shape[along], mode), along);
    },
  );
}

/** From each line along `axis`, the elements at that line's own indices, as `argsort` gives them. The other axes broadcast. */
export function takeAlongAxis(
  arr: ArrayInput,
  indices: ArrayInput,
  axis?: number | null | { axis?: number | null },
): Tensor;
export function takeAlongAxis(): Tensor {
  const op = 'takeAlongAxis';
  return numpy(
    op,
    arguments,
    () => [array('arr'), wholes('indices'), kind.positionOrKey(orNull(kind.axis()), -1)],
    (arr, indices, axis) => {
      const a = axis === null ? arr.flatten() : arr;
      const along = resolveAxis(op, axis ?? 0, a.ndim);
      const fits = (size: number, i: number) =>
        i === along || size === 1 || [1, size].includes(indices.shape[i]);
      if (indices.ndim !== a.ndim || !a.shape.every(fits))
        fail(
          'shape',
          op,
          `indices of shape ${show(indices.shape)} need the rank of ${show(a.shape)}, and must broadcast with it except on axis ${along}`,
        );
      requireIntegers(op, 'indices', indices);
      const beside = (own: Tensor, other: Tensor) =>
        own.expand(
          Array.from(own.shape, (size, i) => (i !== along && size === 1 ? other.shape[i] : size)),
        );
      return beside(a, indices).gather(beside(indices, a), along);
    },
  );
}

/** The elements of the flattened array, or the slices along `axis`, where the 1-d `condition` is true. */
export function compress(
  condition: ArrayInput,
  a: ArrayInput,
  axis?: number | null | CompressOptions,
  out?: Tensor | null | CompressOptions,
): Tensor;
export function compress(): Tensor {
  return numpy(
    'compress',
    arguments,
    () => [doubles('condition'), array('a'), kind.positionOrKey(kind.axis()), out()],
    (condition, a, axis) => {
      if (condition.ndim !== 1)
        fail('shape', 'compress', `condition must be 1-d, not of shape ${show(condition.shape)}`);
      const [line, along] = lineOf('compress', a, axis);
      return line.take(positionsOf(condition), along);
    },
  );
}
