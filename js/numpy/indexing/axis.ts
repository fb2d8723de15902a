import { fail, type Tensor } from '../../core.ts';

/** An axis of `a`, counted from 0. */
export function checkedAxis(op: string, { ndim }: Tensor, axis: number): number {
  if (axis < -ndim || axis >= ndim)
    fail('index', op, `axis ${axis} is out of range for a tensor of rank ${ndim}`);
  return axis < 0 ? axis + ndim : axis;
}
