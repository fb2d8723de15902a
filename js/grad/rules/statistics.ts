// The rules of the statistics of `numpy`.
import { Tensor } from '../../core.ts';
import type * as Numpy from '../../numpy/index.ts';
import { relativesOf } from '../again.ts';
import { widened } from '../axes.ts';
import { chain } from '../chain.ts';
import type { Call, Rule, Rules } from '../rule.ts';
import { directionOf, kept } from './reductions.ts';

const totalOf = (values: Tensor, call: Call) =>
  values.sum(call.at<number[] | undefined>(1), { keepDims: true });

/** Splits the gradient of each slice evenly among its marked elements. */
const shared = (g: Tensor, marks: Tensor, call: Call) =>
  Tensor.where(marks, widened(kept(g, call)).div(totalOf(marks, call)), 0);

const presentIn = (call: Call) => call.at(0).isNaN().logicalNot();

const extreme: Rule = (g, call) => [shared(g, call.at(0).eq(kept(call.result(), call)), call)];

/** Half of the variance's derivative. */
function deviations(call: Call): Tensor {
  const [a, isPresent] = [widened(call.at(0)), presentIn(call)];
  const counts = totalOf(isPresent, call);
  const centered = (x: Tensor) => x.sub(totalOf(Tensor.where(isPresent, x, 0), call).div(counts));
  // A second mean takes out the rounding of the first.
  const gaps = centered(centered(a));
  return Tensor.where(isPresent, gaps.div(counts.sub(call.at<number>(3)).maximum(0)), 0);
}

/** The bin of each value, counted from 1. Those outside get 0, or the number after the last bin's. */
function binsOf(call: Call, column: number): Tensor {
  const [x, edges] = [call.at(column).flatten(), call.at(column + 1)];
  const after = relativesOf<typeof Numpy>(call).searchsorted(edges, x, 'right');
  return after.sub(x.eq(edges.slice(-1)));
}

/** Totals are steps as functions of the data and the edges, so only weights have a gradient. */
const histogram: Rule = (g, call) => {
  const byWeights = () => {
    const [padded, rows] = [g.pad(1), binsOf(call, 0)];
    const cells = g.ndim === 1 ? rows : rows.mul(padded.shape[1]).add(binsOf(call, 2));
    return padded.flatten().take(cells).reshape(call.formOf(4).shape);
  };
  return [undefined, undefined, undefined, undefined, byWeights];
};

const histogramEdges: Rule = (g, call) => {
  const high = g.mul(Tensor.linspace(0, 1, g.size, g.dtype)).sum();
  const low = g.sum().sub(high);
  if (call.at(2)) return [undefined, undefined, Tensor.stack([low, high])];
  const a = call.at(0);
  const at = (marks: Tensor, end: Tensor) => Tensor.where(marks, end.div(marks.sum()), 0);
  return a.size ? [at(a.eq(a.min()), low).add(at(a.eq(a.max()), high))] : [];
};

export const statistics: Rules = {
  nansum: (g, call) => [Tensor.where(presentIn(call), kept(g, call), 0)],
  nanmean: (g, call) => [shared(g, presentIn(call), call)],
  nanmin: extreme,
  nanmax: extreme,
  nanvar: (g, call) => [chain(widened(kept(g, call)).mul(2), deviations(call))],
  nanstd: (g, call) => [
    Tensor.where(presentIn(call), chain(kept(g, call), directionOf(deviations(call), call)), 0),
  ],
  histogram,
  histogramEdges,
  unless: (g) => [g],
};
