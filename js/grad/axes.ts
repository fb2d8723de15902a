// What rules do along one axis.
import { Tensor } from '../core.ts';
import { laneDtype } from '../numpy/dtypes/kinds.ts';
import type { Form } from './rule.ts';

export const productOf = (sizes: readonly number[]): number => sizes.reduce((a, b) => a * b, 1);

/** The axis counted from the front. */
export const axisIn = ({ shape }: Form, axis: number): number =>
  axis < 0 ? axis + shape.length : axis;

export const sliceAlong = (x: Tensor, axis: number, spec: string | number): Tensor =>
  x.slice(...Array<string>(axisIn(x, axis)).fill(':'), spec);

/** Each element's index along the axis, as a view. */
export function positionsIn(form: Form, axis: number): Tensor {
  const along = axisIn(form, axis);
  const line = form.shape.map((size, other) => (other === along ? size : 1));
  return Tensor.arange(line[along], 'int32').reshape(line).expand(form.shape);
}

/** Halves as `fp32`, so that a rule rounds once, and no step of it is beyond their range. */
export const widened = (x: Tensor): Tensor => x.to(laneDtype(x.dtype));

/** Zeros for an op that copies them, as a view of one. */
export const zerosFor = ({ shape, dtype }: Form): Tensor => Tensor.scalar(0, dtype).expand(shape);
