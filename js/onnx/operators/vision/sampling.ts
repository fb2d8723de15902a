// Operators that read an image at coordinates which a tensor gives.
import { Tensor } from '../../../core.ts';
import type { Operators } from '../../graph/graph.ts';
import { choose, invalid } from '../../refuse.ts';
import { areSame, numbersOf, productOf } from '../../values.ts';
import { kernelOf, perChannel } from './convolution.ts';
import { cubic, type Filter, floatFor, isInside, LINEAR, tapsAround } from './taps.ts';
import { countOf, sidesOf, tapsOf, windowsOf } from './windows.ts';

/** Moves places along an axis of this length. Those that it leaves outside read as zero. */
type Border = (places: Tensor, length: number) => Tensor;

const ZEROS: Border = (places) => places;

function reflected(places: Tensor, length: number, isAligned: boolean): Tensor {
  const [low, range] = isAligned ? [0, length - 1] : [-0.5, length];
  if (!range) return places.mul(0);
  return places
    .sub(low)
    .mod(2 * range)
    .sub(range)
    .abs()
    .neg()
    .add(range + low);
}

/**
 * Reads [batch, channels, ...] at coordinates of [batch, points], one tensor for each axis, and gives
 * [batch, points, channels]. With no filter it takes the nearest element.
 */
function sample(
  x: Tensor,
  coordinates: Tensor[],
  filter: Filter | undefined,
  border: Border,
): Tensor {
  const [batch, channels] = x.shape;
  const rows = x.flatten(2).transpose(1, 2).flatten(0, 1);
  let row = Tensor.arange(0, batch, 1, 'int32').reshape([1, batch, 1]);
  let weight = Tensor.ones([1, 1, 1], coordinates[0].dtype);
  let isKept = Tensor.ones([1, 1, 1], 'bool');
  for (const [i, length] of sidesOf(x).entries()) {
    const taps = filter && tapsAround(coordinates[i], filter);
    const places = border(taps?.places ?? coordinates[i].round().unsqueeze(0), length);
    row = row.unsqueeze(1).mul(length).add(places.to('int32')).flatten(0, 1);
    isKept = isKept.unsqueeze(1).logicalAnd(isInside(places, length)).flatten(0, 1);
    if (taps) weight = weight.unsqueeze(1).mul(taps.weights).flatten(0, 1);
  }
  const withZeros = Tensor.concat([rows, Tensor.zeros([1, channels], x.dtype)]);
  const values = withZeros.take(Tensor.where(isKept, row, rows.shape[0]));
  if (!filter) return values.slice(0);
  return values.mul(Tensor.where(isKept, weight, 0).unsqueeze(-1)).sum(0);
}

const FILTERS = {
  nearest: undefined,
  linear: LINEAR,
  bilinear: LINEAR,
  cubic: cubic(-0.75),
  bicubic: cubic(-0.75),
};

/** Each of `vectors` along an axis of its own, broadcast to the grid of them all. */
function mesh(vectors: Tensor[]): Tensor[] {
  const shape = vectors.map(({ size }) => size);
  return vectors.map((each, i) =>
    each.reshape(shape.map((size, j) => (i === j ? size : 1))).expand(shape),
  );
}

export const sampling: Operators = {
  GridSample([x, grid], { mode = 'linear', padding_mode = 'zeros', align_corners }) {
    const sides = sidesOf(x);
    if (grid.ndim !== x.ndim || grid.shape[0] !== x.shape[0] || grid.shape.at(-1) !== sides.length)
      invalid(`the grid's shape [${grid.shape}] does not fit the input's [${x.shape}]`);
    const borders: Record<string, Border> = {
      zeros: ZEROS,
      border: (places, length) => places.clamp(0, length - 1),
      reflection: (places, length) => reflected(places, length, !!align_corners),
    };
    const shifted = grid.to(floatFor(x)).flatten(1, -2).add(1);
    const coordinates = sides.map((length, i) => {
      const at = shifted.slice('...', -1 - i);
      return align_corners ? at.div(2).mul(length - 1) : at.mul(length).sub(1).div(2);
    });
    const y = sample(
      x,
      coordinates,
      choose(FILTERS, 'mode', mode),
      choose(borders, 'padding_mode', padding_mode),
    );
    return y.to(x.dtype).mT.reshape([...x.shape.slice(0, 2), ...grid.shape.slice(1, -1)]);
  },
  AffineGrid([theta, size], { align_corners }) {
    const [batch, , ...sides] = numbersOf(size);
    const dtype = floatFor(theta);
    const lines = sides.map((length) => {
      const edge = align_corners ? 1 : 1 - 1 / length;
      return Tensor.linspace(-edge, edge, length, dtype);
    });
    const points = Tensor.stack([...mesh(lines).reverse(), Tensor.ones(sides, dtype)], -1);
    const grid = points.flatten(0, -2).matmul(theta.to(dtype).mT);
    return grid.to(theta.dtype).reshape([batch, ...sides, sides.length]);
  },
  DeformConv([x, weight, offsets, bias, mask], attributes) {
    const { group = 1, offset_group: sets = 1 } = attributes;
    const [batch, channels, ...sides] = x.shape;
    const kernel = kernelOf(weight, attributes);
    const windows = windowsOf(x, kernel, attributes);
    const counts = windows.map((window, i) => countOf(window, sides[i]));
    const [taps, points] = [kernel, counts].map(productOf);
    if (!areSame(offsets.shape, [batch, sets * taps * sides.length, ...counts]))
      invalid(`the offsets' shape [${offsets.shape}] does not fit the windows [${counts}]`);
    const moves = offsets
      .to(floatFor(x))
      .reshape([batch * sets, ...kernel, sides.length, ...counts]);
    const coordinates = windows.map((window, i) => {
      const shape = [...kernel, ...counts].map((size, j) => (j % sides.length === i ? size : 1));
      const places = tapsOf(window, counts[i]).T.sub(window.before).reshape(shape).to(moves.dtype);
      return moves
        .slice(':', ...kernel.map(() => ':'), i)
        .add(places)
        .flatten(1);
    });
    let patches = sample(
      x.reshape([batch * sets, channels / sets, ...sides]),
      coordinates,
      LINEAR,
      ZEROS,
    ).mT;
    if (mask) patches = patches.mul(mask.reshape([batch * sets, 1, taps * points]));
    const depth = (channels / group) * taps;
    const y = weight
      .reshape([group, weight.shape[0] / group, depth])
      .matmul(patches.reshape([batch, group, depth, points]))
      .reshape([batch, weight.shape[0], ...counts]);
    return (bias ? y.add(perChannel(bias, y)) : y).to(x.dtype);
  },
};
