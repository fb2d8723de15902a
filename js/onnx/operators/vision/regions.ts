// The operators of detectors, which work on boxes.
import { scope, Tensor } from '../../../core.ts';
import type { Operators } from '../../graph/graph.ts';
import { choose, invalid, required } from '../../refuse.ts';
import { areSame, numberOf, numbersOf } from '../../values.ts';
import { alongAxis, floatFor, LINEAR, sharesOf, takeClamped, tapsAround } from './taps.ts';

interface Bins {
  readonly start: number;
  readonly length: number;
  readonly count: number;
  /** In each bin. */
  readonly samples: number;
}

/** No weight is negative, so even the largest share can be found one axis at a time. */
function poolBins(
  x: Tensor,
  axis: number,
  { start, length, count, samples }: Bins,
  isMax: boolean,
): Tensor {
  const size = x.shape[axis];
  const steps = Tensor.arange(0.5, count * samples, 1, floatFor(x)).reshape([count, samples]).T;
  const at = steps.mul(length / count / samples).add(start);
  const { places, weights } = tapsAround(at.clamp(0, size - 1), LINEAR);
  const isNear = at.ge(-1).logicalAnd(at.le(size));
  const shares = sharesOf(x, { places, weights: weights.mul(isNear) }, axis);
  return isMax ? shares.max([axis, axis + 1]) : shares.sum([axis, axis + 1]).div(samples);
}

/** The largest in each of `count` bins from `first` to `last`. A bin outside the image gives zero. */
function largestInBins(
  x: Tensor,
  axis: number,
  first: number,
  last: number,
  count: number,
): Tensor {
  const size = x.shape[axis];
  const length = Math.max(last - first + 1, 1);
  const edges = Tensor.arange(0, count + 1).mul(length / count);
  const starts = edges.slice(':-1').floor().add(first).clamp(0, size);
  const ends = edges.slice('1:').ceil().add(first).clamp(0, size);
  const steps = Tensor.arange(0, Math.min(Math.ceil(length / count) + 1, size)).unsqueeze(1);
  const largest = takeClamped(x, starts.add(steps).minimum(ends.sub(1)), axis).max(axis);
  return Tensor.where(alongAxis(ends.gt(starts), x, axis), largest, 0);
}

/** The lower and the upper corners of boxes, each as [2, ...]. */
function cornersOf(boxes: Tensor, isCentred: boolean): Tensor[] {
  const [a, b] = boxes.permute([3, 0, 1, 2]).contiguous().split(2);
  return isCentred ? [a.sub(b.div(2)), a.add(b.div(2))] : [a.minimum(b), a.maximum(b)];
}

/** Which boxes stay. They come best first, and each round keeps one more of every class. */
function survivorsOf(
  [low, high]: Tensor[],
  isOpen: Tensor,
  rounds: number,
  threshold: number,
): Tensor {
  const areas = high.sub(low).prod(0);
  const isKept = Tensor.zeros(isOpen.shape, 'bool');
  const ranks = Tensor.arange(0, isOpen.shape[2], 1, 'int32');
  const keepNext = (): boolean => {
    if (!isOpen.any().item()) return false;
    const best = isOpen.argmax(-1, { keepDims: true });
    const isBest = ranks.eq(best);
    const [bestLow, bestHigh] = [low, high].map((each) =>
      each.gather(best.expand([2, ...best.shape]), -1),
    );
    const shared = high.minimum(bestHigh).sub(low.maximum(bestLow)).maximum(0).prod(0);
    const overlap = shared.div(areas.add(areas.gather(best, -1)).sub(shared));
    isKept.logicalOr(isBest.logicalAnd(isOpen), { out: isKept });
    isOpen.logicalAnd(overlap.gt(threshold).logicalOr(isBest).logicalNot(), { out: isOpen });
    return true;
  };
  for (let round = 0; round < rounds && scope(keepNext); ) round++;
  return isKept;
}

export const regions: Operators = {
  RoiAlign([x, rois, images], attributes, { opset }) {
    const {
      mode = 'avg',
      output_height = 1,
      output_width = 1,
      sampling_ratio = 0,
      spatial_scale = 1,
    } = attributes;
    const mapping =
      attributes.coordinate_transformation_mode ??
      (opset < 16 ? 'output_half_pixel' : 'half_pixel');
    const shift = choose(
      { half_pixel: 0.5, output_half_pixel: 0 },
      'coordinate_transformation_mode',
      mapping,
    );
    const isMax = choose({ avg: false, max: true }, 'mode', mode);
    if (x.ndim !== 4 || !areSame(rois.shape, [images.size, 4]))
      invalid(
        `expected images and [${images.size},4] regions, not [${x.shape}] and [${rois.shape}]`,
      );
    // A region's size decides how many samples it takes.
    const edges = numbersOf(rois.to(floatFor(x)).mul(spatial_scale).sub(shift));
    const binsOf = (edge: number, count: number): Bins => {
      const length = Math.max(Math.fround(edges[edge + 2] - edges[edge]), shift ? -Infinity : 1);
      const samples = sampling_ratio > 0 ? sampling_ratio : Math.ceil(Math.fround(length / count));
      return { start: edges[edge], length, count, samples };
    };
    const y = Tensor.zeros([images.size, x.shape[1], output_height, output_width], floatFor(x));
    for (const [i, image] of numbersOf(images).entries()) {
      const [down, across] = [binsOf(4 * i + 1, output_height), binsOf(4 * i, output_width)];
      if (down.samples > 0 && across.samples > 0)
        scope(
          () =>
            void y
              .slice(i)
              .assign(poolBins(poolBins(x.slice(image), 1, down, isMax), 2, across, isMax)),
        );
    }
    return y.to(x.dtype);
  },
  MaxRoiPool([x, rois], { pooled_shape, spatial_scale = 1 }) {
    const [height, width] = required(pooled_shape, 'pooled_shape');
    if (x.ndim !== 4 || !areSame(rois.shape.slice(1), [5]))
      invalid(`expected images and regions of 5 numbers, not [${x.shape}] and [${rois.shape}]`);
    const scaled = rois.slice(':', '1:').to('fp32').mul(spatial_scale);
    const edges = numbersOf(scaled.abs().add(0.5).floor().mul(scaled.sign()));
    const y = Tensor.zeros([rois.shape[0], x.shape[1], height, width], x.dtype);
    for (const [i, image] of numbersOf(rois.slice(':', 0)).entries()) {
      const [left, top, right, bottom] = edges.slice(4 * i, 4 * i + 4);
      scope(() => {
        const rows = largestInBins(x.slice(image), 1, top, bottom, height);
        y.slice(i).assign(largestInBins(rows, 2, left, right, width));
      });
    }
    return y;
  },
  NonMaxSuppression([boxes, scores, most, overlap, least], { center_point_box }) {
    const [batch, classes, count] = scores.shape;
    if (scores.ndim !== 3 || !areSame(boxes.shape, [batch, count, 4]))
      invalid(`the boxes' shape [${boxes.shape}] does not fit the scores' [${scores.shape}]`);
    const isCandidate = scores.gt(numberOf(least, -Infinity));
    const longest = scores.size && Number(isCandidate.sum(-1).max().item());
    if (!longest) return Tensor.zeros([0, 3], 'int64');
    const order = Tensor.where(isCandidate, scores.neg(), Infinity)
      .argsort()
      .slice('...', { stop: longest });
    const sorted = boxes
      .unsqueeze(1)
      .expand([batch, classes, count, 4])
      .gather(order.unsqueeze(-1).expand([...order.shape, 4]), 2);
    const corners = cornersOf(sorted, !!center_point_box);
    const isKept = survivorsOf(
      corners,
      isCandidate.gather(order, 2),
      numberOf(most, 0),
      numberOf(overlap, 0),
    );
    const owners = isKept.nonzero().slice(':', ':2');
    return Tensor.concat([owners, order.maskedSelect(isKept).unsqueeze(1)], 1).to('int64');
  },
};
