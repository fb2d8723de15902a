// Views of the parts of a tensor.
import { fail, integer, isList, kind, type Tensor } from '../../core.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { array } from '../parameters.ts';
import { narrow, resolveAxis } from './axis.ts';
import { counts, plainOf } from './parameters.ts';

// As for `Tensor.split`: each part is an object, and running out of JavaScript's heap ends the process.
const MAX_PARTS = 0x20_0000;

function checkCount(op: string, count: number): number {
  if (count < 1 || count > MAX_PARTS)
    fail('argument', op, `the number of parts must be from 1 to ${MAX_PARTS}, not ${count}`);
  return count;
}

const cuts = () =>
  kind.parameter('indicesOrSections', 'integers', (op, name, value) => {
    const plain = plainOf(value);
    return isList(plain)
      ? counts(name).read(op, name, plain)
      : checkCount(op, integer(op, name, plain, 'argument'));
  });

const along = () => kind.positionOrKey(kind.axis(), 0);

const cut = (op: string, given: IArguments, mustBeEqual: boolean) =>
  numpy(
    op,
    given,
    () => [array('ary'), cuts(), along()],
    (a, cuts, along) => {
      const axis = resolveAxis(op, along, a.ndim);
      if (typeof cuts !== 'number') {
        checkCount(op, cuts.length + 1);
        return [0, ...cuts].map((start, i) => narrow(a, axis, start, cuts[i]));
      }
      const length = a.shape[axis];
      const [least, longer] = [Math.floor(length / cuts), length % cuts];
      if (longer && mustBeEqual)
        fail('shape', op, `an axis of size ${length} has no ${cuts} equal parts; use arraySplit`);
      return a.split(
        Array.from({ length: cuts }, (_, i) => least + +(i < longer)),
        axis,
      );
    },
  );

/** Views of a number of equal parts, or of the parts between the given positions. */
export function split(
  ary: ArrayInput,
  indicesOrSections: ArrayInput,
  axis?: number | { axis?: number },
): Tensor[];
export function split(): Tensor[] {
  return cut('split', arguments, true);
}

/** As `split`, but the first parts are one longer if the number does not divide the axis. */
export function arraySplit(
  ary: ArrayInput,
  indicesOrSections: ArrayInput,
  axis?: number | { axis?: number },
): Tensor[];
export function arraySplit(): Tensor[] {
  return cut('arraySplit', arguments, false);
}

/** Views of the slices along an axis, without that axis. */
export function unstack(x: ArrayInput, axis?: number | { axis?: number }): Tensor[];
export function unstack(): Tensor[] {
  return numpy(
    'unstack',
    arguments,
    () => [array('x'), along()],
    (x, axis) => {
      const count = x.shape[resolveAxis('unstack', axis, x.ndim)];
      return count ? x.split(count, axis).map((part) => part.squeeze(axis)) : [];
    },
  );
}
