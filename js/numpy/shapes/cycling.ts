// Copies in which the elements come round again.
import { fail, kind, show, Tensor } from '../../core.ts';
import type { Axes } from '../../types.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { array } from '../parameters.ts';
import { narrow, resolveAxis } from './axis.ts';
import { counts } from './parameters.ts';

/** Repeats the whole array along each axis. */
export function tile(a: ArrayInput, reps: number | readonly number[] | Tensor): Tensor;
export function tile(): Tensor {
  return numpy(
    'tile',
    arguments,
    () => [array('a'), counts('reps')],
    (a, reps) => a.tile(reps),
  );
}

function rolled(a: Tensor, shifts: number[], axes: number[]): Tensor {
  const count = shifts.length === 1 ? axes.length : shifts.length;
  if (axes.length !== 1 && axes.length !== count)
    fail('argument', 'roll', `shift ${show(shifts)} and axis ${show(axes)} differ in length`);
  const totals = a.shape.map(() => 0);
  for (let i = 0; i < count; i++)
    totals[resolveAxis('roll', axes[i] ?? axes[0], a.ndim)] += shifts[i] ?? shifts[0];
  const result = totals.reduce((b, total, axis) => {
    const cut = -total % a.shape[axis];
    return cut ? Tensor.concat([narrow(b, axis, cut), narrow(b, axis, 0, cut)], axis) : b;
  }, a);
  return result === a ? a.clone() : result;
}

/** Shifts the elements along some axes, or in row-major order. Those that leave one end enter the other. */
export function roll(
  a: ArrayInput,
  shift: number | readonly number[] | Tensor,
  axis?: Axes | null | { axis?: Axes | null },
): Tensor;
export function roll(): Tensor {
  return numpy(
    'roll',
    arguments,
    () => [array('a'), counts('shift'), kind.positionOrKey(kind.axes('axis'))],
    (a, shifts, axes) =>
      axes ? rolled(a, shifts, axes) : rolled(a.flatten(), shifts, [0]).reshape(a.shape),
  );
}
