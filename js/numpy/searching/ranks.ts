// Integers that stand for rows or complex numbers, so that those can be sorted and matched as numbers are.

import { Tensor } from '../../core.ts';
import { isComplex, isInexact } from '../dtypes/kinds.ts';
import { imag, real } from '../elementwise/complex.ts';

/** For elements that are sorted along the last axis: whether each differs from the one before it. */
export function startsOfRuns(sorted: Tensor, equalNan: boolean): Tensor {
  const starts = Tensor.ones(sorted.shape, 'bool');
  const before = sorted.slice('...', ':-1');
  const out = sorted.slice('...', '1:').ne(before, { out: starts.slice('...', '1:') });
  // NaNs come last, so only another can follow one.
  if (equalNan && isInexact(sorted.dtype)) out.maskedFill(before.isNaN(), 0, { out });
  return starts;
}

/** For each element in its first order, the number of its run among the sorted ones, from 0. */
export function runNumbers(starts: Tensor, order: Tensor): Tensor {
  return order.scatter(order, starts.cumsum(-1).sub(1), -1);
}

function ranksInLines(lines: Tensor): Tensor {
  const order = lines.argsort(-1);
  return runNumbers(startsOfRuns(lines.gather(order, -1), true), order);
}

/** Each complex row becomes three, in NumPy's order: numbers with a NaN last, and then by their parts. */
function asRealRows(fields: Tensor): Tensor {
  const [re, im] = [real(fields), imag(fields)];
  const parts = Tensor.stack([re.isNaN().logicalOr(im.isNaN()), re, im], 1);
  return parts.reshape([3 * fields.shape[0], fields.shape[1]]);
}

/**
 * An integer for each column of `fields`, which orders as the columns do by their first field, then
 * their second, and so on. NaNs equal each other. Each round joins pairs of fields, so even long
 * columns take few rounds.
 */
export function keysOfColumns(fields: Tensor): Tensor {
  const count = fields.shape[1];
  if (!fields.size) return Tensor.zeros([count], 'int32');
  const wide = count * count < 2 ** 31 ? 'int32' : 'int64';
  let keys = isComplex(fields.dtype) ? asRealRows(fields) : fields;
  while (keys.shape[0] > 1) {
    const ranks = ranksInLines(keys).pad([
      [0, keys.shape[0] % 2],
      [0, 0],
    ]);
    keys = ranks.slice('::2').to(wide).mul(count).add(ranks.slice('1::2'));
  }
  return keys.slice(0);
}

/** Whether each element is NaN, or has a part that is. */
export const hasNan = (a: Tensor): Tensor => a.ne(a);
