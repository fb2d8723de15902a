// Resize and Upsample, one axis at a time. Coordinates are `fp32`, so that ties fall as in onnxruntime.
import { Tensor } from '../../../core.ts';
import * as nn from '../../../nn/index.ts';
import type { Attributes } from '../../graph/attributes.ts';
import type { Operators } from '../../graph/graph.ts';
import { choose, invalid, required } from '../../refuse.ts';
import { axisIn, numbersOf } from '../../values.ts';
import {
  alongAxis,
  cubic,
  floatFor,
  isInside,
  LINEAR,
  sharesOf,
  takeClamped,
  tapsAround,
} from './taps.ts';

/** An axis goes `from` one length `to` another. `start` and `end` are the shares of it to crop. */
interface Stretch {
  readonly axis: number;
  readonly from: number;
  readonly to: number;
  readonly scale: number;
  readonly start: number;
  readonly end: number;
}

type Numbers = readonly number[] | undefined;

const halfPixel = (i: Tensor, { scale }: Stretch) => i.add(0.5).div(scale).sub(0.5);

const COORDINATES: Record<string, (i: Tensor, stretch: Stretch) => Tensor> = {
  half_pixel: halfPixel,
  half_pixel_symmetric: (i, each) => halfPixel(i, each).add((each.from - each.to / each.scale) / 2),
  pytorch_half_pixel: (i, each) => (each.to > 1 ? halfPixel(i, each) : i),
  align_corners: (i, { from, to }) => (to > 1 ? i.mul(from - 1).div(to - 1) : i),
  asymmetric: (i, { scale }) => i.div(scale),
  tf_half_pixel_for_nn: (i, { scale }) => i.add(0.5).div(scale),
  tf_crop_and_resize: (i, { from, to, start, end }) =>
    to > 1
      ? i
          .mul(end - start)
          .mul(from - 1)
          .div(to - 1)
          .add(start * (from - 1))
      : i.add(((start + end) * (from - 1)) / 2),
};

const ROUNDINGS: Record<string, (at: Tensor, stretch: Stretch) => Tensor> = {
  round_prefer_floor: (at) => at.sub(0.5).ceil(),
  round_prefer_ceil: (at) => at.add(0.5).floor(),
  floor: (at) => at.floor(),
  ceil: (at) => at.ceil(),
  // The rule before opset 11.
  simple: (at, { scale }) => (scale < 1 ? at.ceil() : at.floor()),
};

const POLICIES = { stretch: undefined, not_larger: Math.min, not_smaller: Math.max };

/** The axes that change, with those that shrink first, and then the last, which is slowest to pick from. */
function stretchesOf(
  x: Tensor,
  roi: Numbers,
  scales: Numbers,
  sizes: Numbers,
  attributes: Attributes,
): Stretch[] {
  const axes = attributes.axes?.map((axis) => axisIn(axis, x.ndim)) ?? [...x.shape.keys()];
  const given = sizes?.length ? sizes : (scales ?? []);
  if (
    given.length !== axes.length ||
    !given.every((each) => each > 0 || (given === sizes && !each))
  )
    invalid(`expected ${axes.length} scales or sizes above 0, not [${given}]`);
  if (roi && roi.length !== 2 * axes.length)
    invalid(`roi [${roi}] needs two numbers for each axis`);
  const ratios = axes.map((axis, i) => (given === sizes ? given[i] / x.shape[axis] : given[i]));
  const pick = choose(
    POLICIES,
    'keep_aspect_ratio_policy',
    attributes.keep_aspect_ratio_policy ?? 'stretch',
  );
  const common = given === sizes ? pick?.(...ratios) : undefined;
  return axes
    .map((axis, i) => {
      const from = x.shape[axis];
      const scale = common ?? ratios[i];
      const to =
        given === sizes
          ? Math.round(from * scale) || (from ? 0 : given[i])
          : Math.floor(Math.fround(from * scale));
      return { axis, from, to, scale, start: roi?.[i] ?? 0, end: roi?.[axes.length + i] ?? 1 };
    })
    .filter(
      ({ from, to, scale, start, end }) => to !== from || scale !== 1 || start !== 0 || end !== 1,
    )
    .sort(
      (a, b) =>
        +(b.scale < 1) - +(a.scale < 1) || (a.scale < 1 ? a.axis - b.axis : b.axis - a.axis),
    );
}

function resizeAxis(x: Tensor, stretch: Stretch, attributes: Attributes): Tensor {
  const {
    mode = 'nearest',
    nearest_mode = 'round_prefer_floor',
    cubic_coeff_a = -0.75,
  } = attributes;
  const {
    coordinate_transformation_mode: mapping = 'half_pixel',
    antialias,
    exclude_outside,
  } = attributes;
  const { axis, from, to, scale } = stretch;
  if (!to) return x.slice(...x.shape.map((size, i) => ({ stop: i === axis ? 0 : size })));
  const locate = choose(COORDINATES, 'coordinate_transformation_mode', mapping);
  const at = locate(Tensor.arange(0, to, 1, floatFor(x)), stretch);
  let y: Tensor;
  if (mode === 'nearest') {
    y = takeClamped(x, choose(ROUNDINGS, 'nearest_mode', nearest_mode)(at, stretch), axis);
  } else {
    const filter = choose({ linear: LINEAR, cubic: cubic(cubic_coeff_a) }, 'mode', mode);
    let { places, weights } = tapsAround(at, filter, antialias ? Math.min(scale, 1) : 1);
    if (exclude_outside) weights = weights.mul(isInside(places, from));
    if (exclude_outside || antialias) weights = weights.div(weights.sum(0));
    y = sharesOf(x, { places, weights }, axis).sum(axis);
  }
  if (mapping !== 'tf_crop_and_resize') return y;
  return Tensor.where(
    alongAxis(isInside(at, from), x, axis),
    y,
    attributes.extrapolation_value ?? 0,
  );
}

/** The cases that PyTorch has, by the layers' kernels. */
function resizeImage(x: Tensor, stretches: Stretch[], attributes: Attributes): Tensor | undefined {
  const {
    mode,
    coordinate_transformation_mode: mapping = 'half_pixel',
    cubic_coeff_a = -0.75,
  } = attributes;
  const isKnown = mode === 'linear' || (mode === 'cubic' && cubic_coeff_a === -0.75);
  if (!isKnown || attributes.antialias || attributes.exclude_outside) return undefined;
  if (x.ndim !== 4 || x.dtype !== 'fp32' || !x.size) return undefined;
  const alignCorners = mapping === 'align_corners';
  if (!alignCorners && !/^(pytorch_)?half_pixel$/.test(mapping)) return undefined;
  const size: [number, number] = [x.shape[2], x.shape[3]];
  for (const { axis, from, to, scale } of stretches) {
    if (axis < 2 || to < 2 || (!alignCorners && scale !== to / from)) return undefined;
    size[axis - 2] = to;
  }
  return nn.interpolate(x, size, {
    mode: mode === 'linear' ? 'bilinear' : 'bicubic',
    alignCorners,
  });
}

function resize(x: Tensor, stretches: Stretch[], attributes: Attributes): Tensor {
  if (!stretches.length) return x;
  const y =
    resizeImage(x, stretches, attributes) ??
    stretches.reduce((z, stretch) => resizeAxis(z, stretch, attributes), x);
  if (y.dtype === x.dtype) return y;
  return x.dtype.includes('int') ? y.to(x.dtype, { saturate: true }) : y.to(x.dtype);
}

const upsample = (x: Tensor, scales: Numbers, { mode }: Attributes): Tensor =>
  resize(x, stretchesOf(x, undefined, required(scales, 'scales'), undefined, {}), {
    mode,
    coordinate_transformation_mode: 'asymmetric',
    nearest_mode: 'simple',
  });

export const resizing: Operators = {
  Upsample: ([x, scales], attributes) =>
    upsample(x, numbersOf(scales) ?? attributes.scales, attributes),
  Resize([x, second, scales, sizes], attributes, { opset }) {
    if (opset < 11) return upsample(x, numbersOf(second), attributes);
    const crops = attributes.coordinate_transformation_mode === 'tf_crop_and_resize';
    const roi = crops ? required(numbersOf(second), 'roi') : undefined;
    return resize(
      x,
      stretchesOf(x, roi, numbersOf(scales), numbersOf(sizes), attributes),
      attributes,
    );
  },
};
