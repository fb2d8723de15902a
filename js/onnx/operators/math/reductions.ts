// Operators that reduce, scan or rank the elements along axes.
import { Tensor } from '../../../core.ts';
import { iinfo, logaddexp, logsumexp } from '../../../numpy/index.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { required } from '../../refuse.ts';
import { axisIn, numberOf, numbersOf, productOf } from '../../values.ts';
import { isFloat, widened, workingDtype } from '../precision.ts';

type Reduce = (x: Tensor, axes: number[], options: { keepDims: boolean }) => Tensor;

/** The axes were an attribute before they were an input. None means all, or with a flag, none. */
const reducing =
  (reduce: Reduce): Operator =>
  ([x, given], { axes = numbersOf(given), keepdims = 1, noop_with_empty_axes }) => {
    const named = axes?.length || noop_with_empty_axes ? (axes ?? []) : [...x.shape.keys()];
    const distinct = new Set(named.map((axis) => axisIn(axis, x.ndim)));
    return reduce(x, [...distinct], { keepDims: !!keepdims }).to(x.dtype);
  };

const asFloat = (x: Tensor) => x.to(workingDtype(x));

const mean: Reduce = (x, axes, options) =>
  isFloat(x)
    ? x.mean(axes, options)
    : x.sum(axes, options).truncDiv(productOf(axes.map((axis) => x.shape[axis])));

/** The largest of no elements is the dtype's lowest value, and the other way round. */
const extreme =
  (which: 'min' | 'max'): Reduce =>
  (x, axes, options) => {
    if (x.dtype === 'bool') return x[which === 'max' ? 'any' : 'all'](axes, options);
    if (x.size) return x[which](axes, options);
    const { min, max } = isFloat(x) ? { min: -Infinity, max: Infinity } : iinfo(x.dtype);
    return Tensor.full(x.sum(axes, options).shape, which === 'max' ? min : max, x.dtype);
  };

const placeOf =
  (which: 'argmin' | 'argmax'): Operator =>
  ([x], { axis = 0, keepdims = 1, select_last_index }) => {
    const first = (line: Tensor) => line[which](axis, { keepDims: !!keepdims }).to('int64');
    if (!select_last_index) return first(x);
    return first(x.flip(axis))
      .neg()
      .add(x.shape[axisIn(axis, x.ndim)] - 1);
  };

const scanning =
  (scan: 'cumsum' | 'cumprod', identity: number): Operator =>
  ([x, given], { exclusive, reverse }) => {
    const axis = axisIn(numberOf(given), x.ndim);
    const turned = (y: Tensor) => (reverse ? y.flip(axis) : y);
    const widths = x.shape.map((_, i) => [+(i === axis), 0]);
    const delayed = (y: Tensor) =>
      y.pad(widths, identity).slice(...x.shape.map((stop) => ({ stop })));
    return turned((exclusive ? delayed(turned(x)) : turned(x))[scan](axis).to(x.dtype));
  };

/** Scans axis 0 in place, in linear time: first the sums of pairs, and then what lies between. */
function accumulateLogs(x: Tensor): void {
  if (x.shape[0] < 2) return;
  const [odd, even] = [x.slice('1::2'), x.slice('2::2')];
  logaddexp(x.slice(':-1:2'), odd, odd);
  accumulateLogs(odd);
  logaddexp(x.slice('1:-1:2'), even, even);
}

export const reductions: Operators = {
  ReduceSum: reducing((x, ...how) => x.sum(...how)),
  ReduceProd: reducing((x, ...how) => x.prod(...how)),
  ReduceMean: reducing(mean),
  ReduceMax: reducing(extreme('max')),
  ReduceMin: reducing(extreme('min')),
  ReduceL1: reducing((x, ...how) => x.abs().sum(...how)),
  ReduceL2: reducing((x, ...how) => asFloat(x).norm(...how)),
  ReduceSumSquare: reducing((x, ...how) => (isFloat(x) ? asFloat(x) : x).square().sum(...how)),
  ReduceLogSum: reducing((x, ...how) =>
    asFloat(x)
      .sum(...how)
      .log(),
  ),
  ReduceLogSumExp: reducing((x, ...how) => logsumexp(asFloat(x), ...how)),
  ArgMax: placeOf('argmax'),
  ArgMin: placeOf('argmin'),
  CumSum: scanning('cumsum', 0),
  CumProd: scanning('cumprod', 1),
  LogCumSumExp: widened(([x], { axis = 0 }) => {
    const sums = x.clone();
    accumulateLogs(sums.transpose(0, axisIn(axis, x.ndim)));
    return sums;
  }),
  TopK([x, count], { axis = -1, k, largest = 1 }, { opset }) {
    const taken = opset < 10 ? required(k, 'k') : numberOf(count);
    const { values, indices } = x.topk(taken, axis, { largest: !!largest });
    return [values, indices.to('int64')];
  },
};
