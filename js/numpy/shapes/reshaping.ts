// The same elements in another shape.
import { fail, kind, show, type Tensor, viewOf } from '../../core.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { array } from '../parameters.ts';
import { oneOf, type ShapeInput, shapeSpec } from './parameters.ts';

/** Row-major order, or column-major. */
export type ElementOrder = 'C' | 'F';

export interface ReshapeOptions {
  order?: ElementOrder;
  /** `true` always copies, and `false` refuses to. */
  copy?: boolean | null;
}

const order = () => kind.positionOrKey(oneOf('order', ['C', 'F']), 'C');

/** The same elements in a new shape, which may hold one -1. It is a view where strides allow. */
export function reshape(
  a: ArrayInput,
  shape: ShapeInput,
  order?: ElementOrder | ReshapeOptions,
  options?: ReshapeOptions,
): Tensor;
export function reshape(): Tensor {
  return numpy(
    'reshape',
    arguments,
    () => [array('a'), shapeSpec(), order(), kind.key(kind.flag('copy'))],
    (a, shape, order, copy) => {
      const result = order === 'C' ? a.reshape(shape) : a.T.reshape([...shape].reverse()).T;
      const isView = viewOf('reshape', result).storage === viewOf('reshape', a).storage;
      if (copy === false && !isView) {
        const layout = `shape ${show(a.shape)} with strides ${show(a.strides)}`;
        fail(
          'argument',
          'reshape',
          `${layout} has no view as ${show(shape)}; leave out copy: false`,
        );
      }
      return copy && isView ? result.clone() : result;
    },
  );
}

/** The elements along one axis, with no gaps. It is a view if they already lie so. */
export function ravel(a: ArrayInput, order?: ElementOrder | { order?: ElementOrder }): Tensor;
export function ravel(): Tensor {
  return numpy(
    'ravel',
    arguments,
    () => [array('a'), order()],
    (a, order) => (order === 'C' ? a : a.T).contiguous().flatten(),
  );
}
