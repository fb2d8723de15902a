// The distinct elements of a list, by counting, hashing or sorting. Each field is computed only if it is asked for.

import { adopt, apply, blank, call, check, definition, kind, read, Tensor } from '../../core.ts';
import { lazyOp } from '../call.ts';
import { isComplex, isInexact } from '../dtypes/kinds.ts';
import { engine } from '../module.ts';
import { positionsOf } from './nonzero.ts';
import { hasNan, keysOfColumns, runNumbers, startsOfRuns } from './ranks.ts';

export interface Distinct {
  values(): Tensor;
  indices(): Tensor;
  inverseIndices(): Tensor;
  counts(): Tensor;
}

/** On a shorter list, the ops that counting or hashing add cost more than they save. */
const LONG_LIST = 2048;
/** With more distinct values than this, a hash table leaves the cache and sorting is as quick. */
const MOST_HASHED = 32767;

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
  if (isInexact(list.dtype)) return undefined;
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

const factorize = () =>
  lazyOp('factorize', () =>
    definition(
      'computes',
      [kind.tensor('a'), kind.integer('most')],
      (op, [a, most]) =>
        call(op, () => {
          const results = [blank(), blank()];
          check(op, engine().syn_factorize(read(a), most, results[0], results[1]));
          return results.map(adopt);
        }),
      { isShapedByValues: () => true },
    ),
  );

/** For a list of few distinct values, so that only those are sorted. */
function byHashing(list: Tensor, equalNan: boolean): Distinct | undefined {
  const most = Math.min(list.size >> 3, MOST_HASHED);
  const [labels, firsts] = apply<Tensor[]>(factorize(), undefined, [list, most]);
  const found = list.take(firsts);
  if (!found.size || (!equalNan && hasNan(found).any().item())) return undefined;
  const order = found.argsort();
  return {
    values: () => found.take(order),
    indices: () => firsts.take(order),
    inverseIndices: () => order.argsort().take(labels),
    counts: () => labels.bincount().take(order),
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
  const isNan = isInexact(a.dtype) && hasNan(fields).any(0);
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
  if (isComplex(list.dtype)) return distinctSlices(list, 0, list.unsqueeze(0), equalNan);
  const unsorted = list.size >= LONG_LIST && (byCounting(list) ?? byHashing(list, equalNan));
  if (unsorted) return unsorted;
  const order = needsOrder ? list.argsort() : undefined;
  const sorted = order ? list.take(order) : list.sort();
  return ofRuns(
    startsOfRuns(sorted, equalNan),
    () => order ?? list.argsort(),
    (firsts) => sorted.take(firsts),
  );
}
