// Views that repeat elements, and the shapes that they have.
import { kind, Shape, type Tensor } from '../../core.ts';
import { type ArrayInput, together } from '../arrays.ts';
import { numpy } from '../call.ts';
import { array, given } from '../parameters.ts';
import { type ShapeInput, sizes } from './parameters.ts';

const commonShape = (shapes: readonly number[][]): number[] =>
  shapes.reduce((common, shape) => Shape.broadcast(common, shape), []);

/** A view that repeats `array` to fill `shape`. */
export function broadcastTo(array: ArrayInput, shape: ShapeInput): Tensor;
export function broadcastTo(): Tensor {
  return numpy(
    'broadcastTo',
    arguments,
    () => [array('array'), sizes()],
    (a, shape) => a.expand(shape),
  );
}

/** Views of the arrays in the shape that they all broadcast to. Each tensor keeps its dtype. */
export function broadcastArrays(...arrays: ArrayInput[]): Tensor[];
export function broadcastArrays(): Tensor[] {
  return numpy(
    'broadcastArrays',
    arguments,
    () => [kind.rest(given('an array'))],
    (arrays) => {
      const tensors = together(arrays);
      const shape = commonShape(tensors.map((tensor) => tensor.shape));
      return tensors.map((tensor) => tensor.expand(shape));
    },
  );
}

/** The shape that all the shapes broadcast to. */
export function broadcastShapes(...shapes: ShapeInput[]): number[];
export function broadcastShapes(): number[] {
  return numpy('broadcastShapes', arguments, () => [kind.rest(sizes())], commonShape);
}
