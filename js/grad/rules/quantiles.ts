// The rules of `numpy`'s selections by rank. Equal elements count in the order of a stable sort.
import { Tensor } from '../../core.ts';
import { QuantileMethod } from '../../engine/abi.ts';
import { again } from '../again.ts';
import { axisIn, productOf, widened, zerosFor } from '../axes.ts';
import { chain } from '../chain.ts';
import type { Rule, Rules } from '../rule.ts';

/** Among `n` elements, a quantile's rank rises by `n` and this for each unit of `q`. Other methods jump. */
const EXTRA_RANKS: Readonly<Record<number, number>> = {
  [QuantileMethod.linear]: -1,
  [QuantileMethod.interpolatedInvertedCdf]: 0,
  [QuantileMethod.hazen]: 0,
  [QuantileMethod.weibull]: 1,
  [QuantileMethod.medianUnbiased]: 1 / 3,
  [QuantileMethod.normalUnbiased]: 1 / 4,
};

/** A matrix with a row for each slice over `axes`, and the way back from such a matrix. */
function asRows(a: Tensor, axes: number[] | undefined): [Tensor, (rows: Tensor) => Tensor] {
  const all = [...a.shape.keys()];
  const inner = axes?.map((axis) => axisIn(a, axis)) ?? all;
  const order = [...all.filter((axis) => !inner.includes(axis)), ...inner];
  const moved = a.permute(order);
  return [
    moved.reshape([-1, productOf(inner.map((axis) => a.shape[axis]))]),
    (rows) => rows.reshape(moved.shape).permute(all.map((axis) => order.indexOf(axis))),
  ];
}

/** The same quantile of the ranks says, for any method, between which two elements one lies. */
const quantile: Rule = (gradient, call) => {
  const [a, q, method, skipsNaN] = [
    call.at(0),
    call.at(1),
    call.at<number>(3),
    call.at<boolean>(5),
  ];
  if (!a.size || !q.size) return [];
  const [rows, restore] = asRows(a, call.at(2));
  const [count, length] = rows.shape;
  const order = rows.argsort(1);
  const sorted = rows.gather(order, 1);
  const isMissing = sorted.isNaN();
  const ranks = Tensor.where(isMissing, NaN, Tensor.arange(length, 'fp64'));
  const found = again(call.op, ranks, q.flatten(), [1], method, false, skipsNaN).T;
  // A NaN that spoils a quantile is last in its row, and takes the gradient.
  const rank = found.maskedFill(found.isNaN(), length - 1);
  const own = widened(gradient).reshape([q.size, count]).T;
  const g = skipsNaN ? own.maskedFill(found.isNaN(), 0) : own;
  const low = rank.to('int32');

  const byElements = () => {
    const share = rank.sub(low).to(g.dtype);
    const sums = zerosFor({ shape: rows.shape, dtype: g.dtype })
      .scatterAdd(order.gather(low, 1), chain(g, share.neg().add(1)), 1)
      .scatterAdd(order.gather(low.add(1).minimum(length - 1), 1), chain(g, share), 1);
    return restore(sums);
  };
  const byShares = () => {
    if (!(method in EXTRA_RANKS)) return undefined;
    const present = isMissing.logicalNot().sum(1, { keepDims: true });
    const last = present.sub(1).maximum(0);
    const high = low.add(1).minimum(last);
    const gaps = sorted
      .gather(high, 1)
      .to('fp64')
      .sub(sorted.gather(high.sub(1).maximum(0), 1));
    const slopes = gaps.mul(present.to('fp64').add(EXTRA_RANKS[method]));
    // Only the linear method takes all of the range of `q` to get from one end to the other.
    const isHeld = rank.eq(0).logicalOr(rank.eq(last));
    const moving = method === QuantileMethod.linear ? slopes : slopes.maskedFill(isHeld, 0);
    return chain(g.to('fp64'), moving).sum(0).reshape(q.shape);
  };
  return [byElements, byShares];
};

/** Sorting both sides pairs each element with its place. */
const partition: Rule = (g, call) => {
  const axis = call.at<number>(2);
  const ranked = g.gather(call.result().argsort(axis), axis);
  return [g.scatter(call.at(0).argsort(axis), ranked, axis)];
};

export const quantiles: Rules = { quantile, partition };
