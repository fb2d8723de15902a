// Operators that pick or place elements by index.
import { Tensor } from '../../core.ts';
import { compress, indexPut, unique } from '../../numpy/index.ts';
import type { Operator, Operators } from '../graph/graph.ts';
import { choose, invalid } from '../refuse.ts';
import { areSame, axisIn, countAlong, numberOf, productOf } from '../values.ts';

/** `x` with its first axes joined, and the place along that axis of each tuple in `indices`. */
function rowsAt(x: Tensor, indices: Tensor, batchRank = 0): [rows: Tensor, places: Tensor] {
  const outer = indices.shape.slice(0, -1);
  const batch = x.shape.slice(0, batchRank);
  const depth = batchRank + indices.shape[outer.length];
  if (batchRank < 0 || !(depth <= x.ndim) || !areSame(batch, outer.slice(0, batchRank)))
    invalid(`indices of shape [${indices.shape}] do not suit data of shape [${x.shape}]`);
  let places = Tensor.arange(productOf(batch), 'int32')
    .reshape(outer.map((size, axis) => (axis < batchRank ? size : 1)))
    .expand(outer);
  for (const [i, size] of x.shape.slice(batchRank, depth).entries()) {
    // Picking from a count checks each index, and resolves the negative ones.
    const resolved = Tensor.arange(size, 'int32').take(indices.slice('...', i));
    places = places.mul(size).add(resolved);
  }
  return [x.reshape([productOf(x.shape.slice(0, depth)), ...x.shape.slice(depth)]), places];
}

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

const PLACINGS: Record<string, Placing> = {
  none: overwrite,
  add: (rows, places, updates) => rows.indexAdd(places, updates),
  mul: combining('mul'),
  min: combining('minimum'),
  max: combining('maximum'),
};

function requireShape(updates: Tensor, shape: readonly number[]): void {
  if (!areSame(updates.shape, shape))
    invalid(`the updates must have shape [${shape}], not [${updates.shape}]`);
}

const scatterElements: Operator = ([x, indices, updates], { axis = 0, reduction = 'none' }) => {
  requireShape(updates, indices.shape);
  if (reduction === 'none') return x.scatter(indices, updates, axis);
  if (reduction === 'add') return x.scatterAdd(indices, updates, axis);
  const place = choose(PLACINGS, 'reduction', reduction);
  const places = Tensor.arange(x.size, 'int32').reshape(x.shape).gather(indices, axis).flatten();
  return place(x.reshape([x.size, 1]), places, updates.reshape([places.size, 1])).reshape(x.shape);
};

export const indexing: Operators = {
  Gather: ([x, indices], { axis = 0 }) =>
    indices.ndim
      ? x.take(indices, axis)
      : x.slice(...Array<string>(axisIn(axis, x.ndim)).fill(':'), numberOf(indices)),
  GatherElements: ([x, indices], { axis = 0 }) => x.gather(indices, axis),
  GatherND([x, indices], { batch_dims }) {
    const [rows, places] = rowsAt(x, indices, batch_dims);
    return rows.take(places);
  },
  Scatter: scatterElements,
  ScatterElements: scatterElements,
  ScatterND([x, indices, updates], { reduction = 'none' }) {
    const [rows, places] = rowsAt(x, indices);
    const [count, ...inner] = rows.shape;
    requireShape(updates, [...places.shape, ...inner]);
    const width = productOf(inner);
    const place = choose(PLACINGS, 'reduction', reduction);
    const lines = updates.reshape([places.size, width]);
    return place(rows.reshape([count, width]), places.flatten(), lines).reshape(x.shape);
  },
  TensorScatter([cache, update, starts], { axis = -2, mode = 'linear' }) {
    const along = axisIn(axis, cache.ndim) || invalid('axis 0 is the batch, not the sequence');
    const length = update.shape[along];
    requireShape(
      update,
      cache.shape.map((size, i) => (i === along ? length : size)),
    );
    const steps = countAlong(length, 1, 2).add(starts?.reshape([cache.shape[0], 1]) ?? 0);
    const isCircular = choose({ linear: false, circular: true }, 'mode', mode);
    if (!isCircular && steps.lt(0).any().item()) invalid('a write index is negative');
    const places = [
      countAlong(cache.shape[0], 0, 2),
      isCircular ? steps.mod(cache.shape[along]) : steps,
    ];
    const present = cache.clone();
    indexPut(present.transpose(1, along), places, update.transpose(1, along));
    return present;
  },
  ReverseSequence([x, lengths], { batch_axis = 1, time_axis = 0 }) {
    const [batch, time] = [batch_axis, time_axis].map((axis) => axisIn(axis, x.ndim));
    if (batch === time) invalid(`axis ${time} cannot be both the batch and the time`);
    if (lengths.lt(0).any().item()) invalid('a sequence has a negative length');
    const steps = countAlong(x.shape[time], time, x.ndim);
    const ends = lengths.reshape(x.shape.map((size, axis) => (axis === batch ? size : 1)));
    return x.gather(
      Tensor.where(steps.lt(ends), ends.sub(steps).sub(1), steps).expand(x.shape),
      time,
    );
  },
  Compress: ([x, condition], { axis }) => compress(condition, x, axis),
  NonZero: ([x]) => x.nonzero().transpose().to('int64'),
  Unique([x], { axis, sorted = 1 }) {
    const asked = { returnIndex: true, returnInverse: true, returnCounts: true } as const;
    const found = unique(axis === undefined ? x.flatten() : x, { ...asked, axis });
    const { values, indices, inverseIndices, counts } = found;
    const order = sorted ? Tensor.arange(indices.size, 'int32') : indices.argsort();
    const lists = [indices.take(order), order.argsort().take(inverseIndices), counts.take(order)];
    return [values.take(order, axis), ...lists.map((list) => list.to('int64'))];
  },
};
