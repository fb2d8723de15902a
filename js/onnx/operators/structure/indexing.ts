// Operators that pick or place elements by index.
import { Tensor } from '../../../core.ts';
import { compress, index, indexPut, unique } from '../../../numpy/index.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { choose, invalid } from '../../refuse.ts';
import { areSame, axisIn, countAlong, numberOf, productOf } from '../../values.ts';
import { PLACINGS } from './placing.ts';

/** The tuples along the last axis of `indices`, as one tensor of indices for each axis of `x`. */
function columnsOf(x: Tensor, indices: Tensor, batchRank = 0): Tensor[] {
  const outer = indices.shape.slice(0, -1);
  const depth = indices.shape[outer.length];
  const batch = x.shape.slice(0, batchRank);
  const isSuited = batchRank >= 0 && depth > 0 && batchRank + depth <= x.ndim;
  if (!isSuited || !areSame(batch, outer.slice(0, batchRank)))
    invalid(`indices of shape [${indices.shape}] do not suit data of shape [${x.shape}]`);
  return [
    ...batch.map((size, axis) => countAlong(size, axis, outer.length)),
    ...Array.from({ length: depth }, (_, i) => indices.slice('...', i)),
  ];
}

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
  GatherND: ([x, indices], { batch_dims }) => index(x, ...columnsOf(x, indices, batch_dims)),
  Scatter: scatterElements,
  ScatterElements: scatterElements,
  ScatterND([x, indices, updates], { reduction = 'none' }) {
    const columns = columnsOf(x, indices);
    // Picking from a count checks each index, and resolves the negative ones.
    const places = columns
      .map((column, axis) => Tensor.arange(x.shape[axis], 'int32').take(column))
      .reduce((sum, column, axis) => sum.mul(x.shape[axis]).add(column));
    const inner = x.shape.slice(columns.length);
    requireShape(updates, [...places.shape, ...inner]);
    const width = productOf(inner);
    const rows = x.reshape([productOf(x.shape.slice(0, columns.length)), width]);
    const place = choose(PLACINGS, 'reduction', reduction);
    return place(rows, places.flatten(), updates.reshape([places.size, width])).reshape(x.shape);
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
    if (x.ndim < 2 || axisIn(batch_axis, 2) === axisIn(time_axis, 2))
      invalid(`the batch and the time must be the first two axes of shape [${x.shape}]`);
    if (lengths.lt(0).any().item()) invalid('a sequence has a negative length');
    const places = [0, 1].map((axis) => countAlong(x.shape[axis], axis, 2));
    const steps = places[time_axis];
    const ends = lengths.reshape(places[batch_axis].shape);
    places[time_axis] = Tensor.where(steps.lt(ends), ends.sub(steps).sub(1), steps);
    return index(x, ...places);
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
