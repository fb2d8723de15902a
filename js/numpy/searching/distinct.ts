// The distinct elements of a list, by sorting it or by counting. Each field is computed only if it is asked for.
import { Tensor } from '../../core.ts';
import { isComplexTensor } from '../elementwise/complex.ts';
import { isInexact } from './comparable.ts';
import { positionsOf } from './nonzero.ts';
import { hasNan, keysOfColumns, runNumbers, startsOfRuns } from './ranks.ts';

export interface Distinct {
  values(): Tensor;
  indices(): Tensor;
  inverseIndices(): Tensor;
  counts(): Tensor;
}

/** On a shorter list, the ops that counting adds cost more than it saves. */
const COUNTED_SIZE = 2048;

function ofRuns(starts: Tensor, order: () => Tensor, values: (firsts: Tensor) => Tensor): Distinct {
  const firsts = positionsOf(starts);
  return {
    values: () => values(firsts),
    indices: () => order().take(firsts),
    inverseIndices: () => runNumbers(starts, order()),
    counts: () => firsts.pad([0, 1], starts.size).slice('1:').sub(firsts),
  };
}

/** For integers that span no more values than there are of them. */
function byCounting(list: Tensor): Distinct | undefined {
  if (isInexact(list) || list.size < COUNTED_SIZE) return undefined;
  const numbers = list.byteSize < 4 * list.size ? list.to('int32') : list;
  const [low, high] = [numbers.min().item(), numbers.max().item()];
  if (BigInt(high) - BigInt(low) > list.size) return undefined;
  const base = low >= 0 && high <= list.size ? 0 : low;
  const bins = (base ? numbers.sub(base) : numbers).to('int32');
  const totals = bins.bincount();
  const used = positionsOf(totals);
  return {
    values: () => used.to(numbers.dtype).add(base).to(list.dtype),
    // The last write wins, so the list is written backwards.
    indices: () =>
      totals.scatter(bins.flip(), Tensor.arange(list.size - 1, -1, -1, 'int32')).take(used),
    inverseIndices: () => totals.ne(0).cumsum().sub(1).take(bins),
    counts: () => totals.take(used),
  };
}

/** The distinct slices of `a` along `axis`, which are the columns of `fields`. */
export function distinctSlices(
  a: Tensor,
  axis: number,
  fields: Tensor,
  equalNan = false,
): Distinct {
  let keys = keysOfColumns(fields);
  const isNan = isInexact(a) && hasNan(fields).any(0);
  const order = keys.argsort();
  if (isNan && equalNan) keys = keys.maskedFill(isNan, -1);
  const starts = startsOfRuns(keys.take(order), true);
  return ofRuns(
    isNan && !equalNan ? starts.logicalOr(isNan.take(order)) : starts,
    () => order,
    (firsts) => a.take(order.take(firsts), axis),
  );
}

/** `needsOrder` says that indices of either kind will be asked for, so that one sort serves all. */
export function distinct(a: Tensor, equalNan: boolean, needsOrder = false): Distinct {
  const list = a.flatten();
  if (isComplexTensor(list)) return distinctSlices(list, 0, list.unsqueeze(0), equalNan);
  const counted = byCounting(list);
  if (counted) return counted;
  const order = needsOrder ? list.argsort() : undefined;
  const sorted = order ? list.take(order) : list.sort();
  return ofRuns(
    startsOfRuns(sorted, equalNan),
    () => order ?? list.argsort(),
    (firsts) => sorted.take(firsts),
  );
}
