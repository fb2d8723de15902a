// Operators that measure a tensor, or give its elements another shape. Most give views.
import { Shape, Tensor } from '../../../core.ts';
import type { Attributes } from '../../graph/attributes.ts';
import type { Operators } from '../../graph/graph.ts';
import { choose, invalid, required } from '../../refuse.ts';
import { axisIn, int64s, numbersOf, productOf } from '../../values.ts';

/** Parts of `length` along an axis, the last of which may be shorter. */
export function chunksOf(x: Tensor, axis: number, length: number, count?: number): Tensor[] {
  const size = x.shape[axisIn(axis, x.ndim)];
  const whole = (count ?? Math.ceil(size / length)) - 1;
  if (whole < 0) return [];
  const [most, last] = x.split([whole * length, size - whole * length], axis);
  return whole ? [...most.split(whole, axis), last] : [last];
}

/** The side of a block, and whether channels vary more slowly than the places in it. */
function blocksOf(x: Tensor, { blocksize, mode = 'DCR' }: Attributes): [number, boolean] {
  if (x.ndim !== 4) invalid(`expected 4 axes, not shape [${x.shape}]`);
  const side = required(blocksize, 'blocksize');
  if (side < 1) invalid(`blocksize must be positive, not ${side}`);
  return [side, choose({ DCR: false, CRD: true }, 'mode', mode)];
}

export const shapes: Operators = {
  Shape: ([x], { start, end }) => int64s(x.shape.slice(start, end)),
  Size: ([x]) => int64s(x.size),
  Reshape: ([x, shape], { allowzero }) =>
    x.reshape(
      numbersOf(shape).map((size, i) => (size || allowzero ? size : x.shape[axisIn(i, x.ndim)])),
    ),
  Flatten([x], { axis = 1 }) {
    const at = axis === x.ndim ? axis : axisIn(axis, x.ndim);
    return x.reshape([productOf(x.shape.slice(0, at)), productOf(x.shape.slice(at))]);
  },
  Squeeze: ([x, given], { axes = numbersOf(given) }) => x.squeeze(axes),
  Unsqueeze([x, given], { axes = numbersOf(given) }) {
    const { length } = required(axes, 'axes');
    const added = (axes ?? []).map((axis) => axisIn(axis, x.ndim + length)).sort((a, b) => a - b);
    if (new Set(added).size < length) invalid(`axes [${axes}] name one axis twice`);
    return added.reduce((y, axis) => y.unsqueeze(axis), x);
  },
  Transpose: ([x], { perm }) => (perm ? x.permute(perm) : x.transpose()),
  Expand: ([x, shape]) => x.expand(Shape.broadcast(x.shape, numbersOf(shape))),
  Tile([x, repeats]) {
    if (repeats.size !== x.ndim) invalid(`${repeats.size} repeats do not suit shape [${x.shape}]`);
    return x.tile(numbersOf(repeats));
  },
  Concat: (parts, { axis }) => Tensor.concat(parts, required(axis, 'axis')),
  Split([x, given], { axis = 0, split = numbersOf(given), num_outputs }, { wanted: { length } }) {
    const count = split?.length || (num_outputs ?? length);
    if (count !== length) invalid(`${count} parts do not suit ${length} outputs`);
    if (split?.length) return x.split(split, axis);
    if (!num_outputs) return x.split(count, axis);
    return chunksOf(x, axis, Math.ceil(x.shape[axisIn(axis, x.ndim)] / count), count);
  },
  DepthToSpace([x], attributes) {
    const [side, isChannelFirst] = blocksOf(x, attributes);
    const [batch, depth, height, width] = x.shape;
    const channels = Math.floor(depth / side ** 2);
    const blocks = isChannelFirst
      ? x.reshape([batch, channels, side, side, height, width]).permute([0, 1, 4, 2, 5, 3])
      : x.reshape([batch, side, side, channels, height, width]).permute([0, 3, 4, 1, 5, 2]);
    return blocks.reshape([batch, channels, height * side, width * side]);
  },
  SpaceToDepth([x], attributes) {
    const [side, isChannelFirst] = blocksOf(x, attributes);
    const [batch, channels] = x.shape;
    const [height, width] = x.shape.slice(2).map((size) => Math.floor(size / side));
    return x
      .reshape([batch, channels, height, side, width, side])
      .permute(isChannelFirst ? [0, 1, 3, 5, 2, 4] : [0, 3, 5, 1, 2, 4])
      .reshape([batch, channels * side ** 2, height, width]);
  },
};
