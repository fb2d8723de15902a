// The bin of each value.
import { fail, show, Tensor } from '../../core.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { given, option } from '../parameters.ts';
import { comparable } from '../searching/comparable.ts';
import { searchsorted } from '../searching/searchsorted.ts';
import { unless } from './unless.ts';

/** Whether no edge is above the next. As in a sort, NaN is above all. */
function rises(edges: Tensor): Tensor {
  const next = edges.slice('1:');
  return edges.slice(':-1').le(next).logicalOr(next.isNaN()).all();
}

/** For each of `x`, the `i` with `bins[i - 1] <= x < bins[i]`. `right` closes the other end, and `bins` may fall. */
export function digitize(
  x: ArrayInput,
  bins: ArrayInput,
  right?: boolean | { right?: boolean },
): Tensor;
export function digitize(): Tensor {
  return numpy(
    'digitize',
    arguments,
    () => [given('x'), given('bins'), option('right')],
    (x, bins, right) => {
      const [edges, values] = comparable(bins, x);
      if (edges.shape.length !== 1)
        fail('shape', 'digitize', `bins must be 1-d, not of shape ${show(edges.shape)}`);
      const [isRising, reversed] = [rises(edges), edges.flip()];
      const isUnordered = isRising.logicalOr(rises(reversed)).logicalNot();
      const rising = unless(
        isUnordered,
        'bins must only rise or only fall; sort them',
        Tensor.where(isRising, edges, reversed),
      );
      const places = searchsorted(rising, values, right ? 'left' : 'right');
      return places.sub(Tensor.where(isRising, 0, Tensor.scalar(edges.size, 'int32'))).abs();
    },
  );
}
