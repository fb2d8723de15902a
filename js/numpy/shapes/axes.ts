// Views that add, drop, reverse or reorder axes.
import { fail, kind, show, type Tensor } from '../../core.ts';
import type { Axes } from '../../types.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { array } from '../parameters.ts';
import { moveAxes, requireRank, resolveAxes } from './axis.ts';

const someAxes = (name: string) => [array('a'), kind.positionOrKey(kind.axes(name))] as const;

/** A view with a new axis of size 1 at each of the given places of the result. */
export function expandDims(a: ArrayInput, axis: Axes | { axis: Axes }): Tensor;
export function expandDims(): Tensor {
  return numpy(
    'expandDims',
    arguments,
    () => someAxes('axis'),
    (a, axes = fail('argument', 'expandDims', 'axis is missing')) =>
      resolveAxes('expandDims', axes, a.ndim + axes.length)
        .sort((first, second) => first - second)
        .reduce((view, axis) => view.unsqueeze(axis), a.slice()),
  );
}

/** A view without the given axes of size 1, or without all of them. */
export function squeeze(a: ArrayInput, axis?: Axes | null | { axis?: Axes | null }): Tensor;
export function squeeze(): Tensor {
  return numpy(
    'squeeze',
    arguments,
    () => someAxes('axis'),
    (a, axes) => a.squeeze(axes),
  );
}

/** A view with the given axes reversed, or all of them. */
export function flip(a: ArrayInput, axis?: Axes | null | { axis?: Axes | null }): Tensor;
export function flip(): Tensor {
  return numpy(
    'flip',
    arguments,
    () => someAxes('axis'),
    (a, axes) => a.flip(axes),
  );
}

const permuted = (op: string, given: IArguments) =>
  numpy(
    op,
    given,
    () => someAxes('axes'),
    (a, axes) => (axes ? a.permute(axes) : a.T),
  );

/** A view with the axes in the given order, or in reverse order. */
export function transpose(a: ArrayInput, axes?: Axes | null | { axes?: Axes | null }): Tensor;
export function transpose(): Tensor {
  return permuted('transpose', arguments);
}

/** The standard's name for `transpose`. */
export function permuteDims(a: ArrayInput, axes?: Axes | null | { axes?: Axes | null }): Tensor;
export function permuteDims(): Tensor {
  return permuted('permuteDims', arguments);
}

/** A view with two axes swapped. */
export function swapaxes(a: ArrayInput, axis1: number, axis2: number): Tensor;
export function swapaxes(): Tensor {
  return numpy(
    'swapaxes',
    arguments,
    () => [array('a'), kind.axis('axis1'), kind.axis('axis2')],
    (a, first, second) => a.transpose(first, second),
  );
}

/** A view with the last two axes swapped. */
export function matrixTranspose(x: ArrayInput): Tensor;
export function matrixTranspose(): Tensor {
  return numpy(
    'matrixTranspose',
    arguments,
    () => [array('x')],
    (x) => {
      requireRank('matrixTranspose', x, 2);
      return x.transpose(-2, -1);
    },
  );
}

/** A view with some axes moved to new places. The others keep their order. */
export function moveaxis(a: ArrayInput, source: Axes, destination: Axes): Tensor;
export function moveaxis(): Tensor {
  return numpy(
    'moveaxis',
    arguments,
    () => [array('a'), kind.axes('source'), kind.axes('destination')],
    (a, from, to) => {
      if (from.length !== to.length)
        fail(
          'argument',
          'moveaxis',
          `source ${show(from)} and destination ${show(to)} differ in length`,
        );
      return moveAxes('moveaxis', a, from, to);
    },
  );
}

export interface RotationOptions {
  /** The number of quarter turns. The default is 1. */
  k?: number;
  /** The plane of the turn. The default is `[0, 1]`. */
  axes?: readonly number[];
}

/** A view turned by `k` right angles, from the first of two axes towards the second. */
export function rot90(
  m: ArrayInput,
  k?: number | RotationOptions,
  axes?: readonly number[] | RotationOptions,
): Tensor;
export function rot90(): Tensor {
  return numpy(
    'rot90',
    arguments,
    () => [
      array('m'),
      kind.positionOrKey(kind.integer('k'), 1),
      kind.positionOrKey(kind.axes('axes'), [0, 1]),
    ],
    (m, k, axes) => {
      if (axes.length !== 2) fail('argument', 'rot90', `axes must be a pair, not ${show(axes)}`);
      const [first, second] = resolveAxes('rot90', axes, m.ndim);
      const flipped = m.flip([[], [second], [first, second], [first]][k & 3]);
      return k & 1 ? flipped.transpose(first, second) : flipped;
    },
  );
}
