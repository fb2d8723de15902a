// The ways in which a scatter's updates meet what is already there.
import { Tensor } from '../../../core.ts';
import { indexPut } from '../../../numpy/index.ts';
import { invalid } from '../../refuse.ts';

/** A copy of the matrix `rows`, in which row `places[i]` has met row `i` of `updates`. */
type Placing = (rows: Tensor, places: Tensor, updates: Tensor) => Tensor;

const overwrite: Placing = (rows, places, updates) => indexPut(rows.clone(), [places], updates);

/** Sorts the updates by place, and scans each run by doubling. A run's last is written last. */
const combining =
  (op: 'mul' | 'minimum' | 'maximum'): Placing =>
  (rows, places, updates) => {
    const order = places.argsort();
    const sorted = places.take(order);
    const totals = updates.take(order);
    for (let gap = 1; gap < sorted.size; gap *= 2) {
      const [earlier, later] = [{ stop: -gap }, { start: gap }];
      const isRun = sorted.slice(earlier).eq(sorted.slice(later)).unsqueeze(1);
      if (!isRun.any().item()) break;
      const tail = totals.slice(later);
      const joined = tail[op](totals.slice(earlier));
      Tensor.where(isRun, joined, tail, { out: tail });
      joined.dispose();
    }
    return overwrite(rows, sorted, rows.take(sorted)[op](totals));
  };

const averaging: Placing = (rows, places, updates) => {
  const { dtype } = rows;
  if (dtype === 'bool') invalid('booleans have no mean');
  const isInteger = dtype.includes('int');
  const wide = dtype === 'uint64' ? dtype : isInteger ? 'int64' : 'fp64';
  const counts = Tensor.ones([rows.shape[0], 1], wide).indexAdd(places, 1);
  const [own, given] = [rows.to(wide), updates.to(wide)];
  const sumOf = (op: 'div' | 'floorDiv' | 'mod') =>
    own[op](counts).indexAdd(places, given[op](counts.take(places)));
  // Dividing first cannot overflow.
  if (isInteger) return sumOf('floorDiv').add(sumOf('mod').floorDiv(counts)).to(dtype);
  const sums = own.indexAdd(places, given);
  return Tensor.where(sums.isFinite(), sums.div(counts), sumOf('div')).to(dtype);
};

export const PLACINGS: Record<string, Placing> = {
  none: overwrite,
  add: (rows, places, updates) => rows.indexAdd(places, updates),
  mul: combining('mul'),
  min: combining('minimum'),
  max: combining('maximum'),
  mean: averaging,
};
