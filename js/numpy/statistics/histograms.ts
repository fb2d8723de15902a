// Counts of the values in each bin.
import {
  apply,
  computes,
  fail,
  isList,
  isTensor,
  kind,
  read,
  readOptional,
  show,
  Tensor,
} from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import { type ArrayInput, toTensor } from '../arrays.ts';
import { lazyOp, numpy } from '../call.ts';
import { converted } from '../converted.ts';
import { floatToComputeIn, isInexact, isUnsigned } from '../dtypes/kinds.ts';
import { engine } from '../module.ts';
import { array, doubles, given, option, wholes } from '../parameters.ts';
import { searchsorted } from '../searching/searchsorted.ts';
import { widest } from './precision.ts';

export interface HistogramOptions {
  /** How many equal bins, 10 by default, or the rising edges. */
  bins?: ArrayInput;
  /** `[low, high]` for a count of bins. By default it is the data's. */
  range?: ArrayInput | null;
  /** Whether to scale the counts so that their integral is 1. */
  density?: boolean;
  weights?: ArrayInput | null;
}

export interface BincountOptions {
  weights?: ArrayInput | null;
  minlength?: number;
}

const optionalTensor = (name: string) => kind.optional(kind.tensor(name));

const equalEdges = () =>
  lazyOp('histogramEdges', () =>
    computes(
      [kind.tensor('a'), kind.integer('bins'), optionalTensor('range')],
      (result, a, bins, range) =>
        engine().syn_histogram_edges(read(a), bins, readOptional(range), result),
    ),
  );

const counting = () =>
  lazyOp('histogram', () =>
    computes(
      [
        kind.tensor('x'),
        kind.tensor('xEdges'),
        optionalTensor('y'),
        optionalTensor('yEdges'),
        optionalTensor('weights'),
      ],
      (result, x, xEdges, y, yEdges, weights) =>
        engine().syn_histogram(
          read(x),
          read(xEdges),
          readOptional(y),
          readOptional(yEdges),
          readOptional(weights),
          result,
        ),
      { relatives: { searchsorted } },
    ),
  );

const weighting = () => kind.positionOrKey(array('weights'));

const binning = () =>
  [
    kind.positionOrKey(given('bins'), 10),
    kind.positionOrKey(doubles('range')),
    option('density'),
    weighting(),
  ] as const;

function edgesOf(op: string, a: Tensor, bins: unknown, range?: Tensor): Tensor {
  if (typeof bins === 'number') return apply(equalEdges(), undefined, [a, bins, range]);
  if (!isList(bins) && !isTensor(bins))
    fail('argument', op, `bins must be a count or a list of edges, not ${show(bins)}`);
  // Plain edges round as the data did, so that 0.7 lies on the edge 0.7.
  return isTensor(bins) ? (bins as Tensor).clone() : toTensor(bins, floatToComputeIn(a.dtype));
}

function totalDtype({ dtype }: Tensor): DType {
  if (isInexact(dtype)) return dtype;
  return dtype === 'bool' ? 'int32' : isUnsigned(dtype) ? 'uint64' : 'int64';
}

function widthsOf(edges: Tensor): Tensor {
  const wide = converted(edges, 'fp64');
  return wide.slice('1:').sub(wide.slice(':-1'));
}

function densityOf(totals: Tensor, sizes: Tensor, inputs: (Tensor | undefined)[]): Tensor {
  const wide = converted(totals, 'fp64');
  const isWide = inputs.some((input) => input?.dtype === 'fp64');
  return converted(wide.div(wide.sum()).div(sizes), isWide ? 'fp64' : 'fp32');
}

/** How many elements lie in each bin. A bin holds its left edge, and the last one its right edge too. */
export function histogram(
  a: ArrayInput,
  bins?: ArrayInput | HistogramOptions,
  range?: ArrayInput | null | HistogramOptions,
  density?: boolean | HistogramOptions,
  weights?: ArrayInput | null | HistogramOptions,
): { counts: Tensor; edges: Tensor };
export function histogram() {
  return numpy(
    'histogram',
    arguments,
    () => [array('a'), ...binning()],
    (a, bins, range, density, weights) => {
      const edges = edgesOf('histogram', a, bins, range);
      const totals = apply<Tensor>(counting(), undefined, [
        a,
        edges,
        undefined,
        undefined,
        weights,
      ]);
      const counts = density
        ? densityOf(totals, widthsOf(edges), [a, weights])
        : converted(totals, weights && totalDtype(weights));
      return { counts, edges };
    },
  );
}

/** As in NumPy, a list of two gives the bins of each axis, and anything else serves both. */
function binsOfEach(bins: unknown): unknown[] {
  if (isList(bins) && bins.length === 2) return [bins[0], bins[1]];
  if (!isTensor(bins) || (bins as Tensor).shape[0] !== 2) return [bins, bins];
  return Array.from(bins as Tensor, (each) => (each.ndim ? each : each.item()));
}

/** How many points `(x, y)` lie in each cell, with a row for each bin of `x`. `bins` and `range` may be pairs. */
export function histogram2d(
  x: ArrayInput,
  y: ArrayInput,
  bins?: ArrayInput | HistogramOptions,
  range?: ArrayInput | null | HistogramOptions,
  density?: boolean | HistogramOptions,
  weights?: ArrayInput | null | HistogramOptions,
): { counts: Tensor; xEdges: Tensor; yEdges: Tensor };
export function histogram2d() {
  const name = 'histogram2d';
  return numpy(
    name,
    arguments,
    () => [array('x'), array('y'), ...binning()],
    (x, y, bins, range, density, weights) => {
      if (x.shape.length !== 1)
        fail('shape', name, `x must be 1-d, not of shape ${show(x.shape)}; flatten it first`);
      if (range && `${range.shape}` !== '2,2')
        fail(
          'shape',
          name,
          `range must be [[xLow, xHigh], [yLow, yHigh]], not of shape ${show(range.shape)}`,
        );
      const [xEdges, yEdges] = binsOfEach(bins).map((each, i) =>
        edgesOf(name, i ? y : x, each, range?.slice(i)),
      );
      const totals = apply<Tensor>(counting(), undefined, [x, xEdges, y, yEdges, weights]);
      const counts = density
        ? densityOf(totals, widthsOf(xEdges).unsqueeze(1).mul(widthsOf(yEdges)), [x, y, weights])
        : converted(totals, weights && totalDtype(weights));
      return { counts, xEdges, yEdges };
    },
  );
}

/** How often each whole number from 0 up occurs in the 1-d `x`, or the sum of its weights. */
export function bincount(
  x: ArrayInput,
  weights?: ArrayInput | null | BincountOptions,
  minlength?: number | BincountOptions,
): Tensor;
export function bincount(): Tensor {
  return numpy(
    'bincount',
    arguments,
    () => [wholes('x'), weighting(), kind.positionOrKey(kind.integer('minlength', 'shape'), 0)],
    (x, weights, minlength) => {
      if (minlength < 0)
        fail('argument', 'bincount', `minlength must be 0 or more, not ${minlength}`);
      const counts = x.bincount(minlength);
      if (!weights) return counts;
      if (`${weights.shape}` !== `${x.shape}`)
        fail(
          'shape',
          'bincount',
          `weights must have the data's shape ${show(x.shape)}, not ${show(weights.shape)}`,
        );
      const dtype = totalDtype(weights);
      const wide = isInexact(dtype) ? widest(weights) : converted(weights, dtype);
      return converted(
        Tensor.zeros(counts.shape, wide.dtype).indexAdd(converted(x, 'int32'), wide),
        dtype,
      );
    },
  );
}
