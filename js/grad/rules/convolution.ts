// The rules of convolution and pooling. A convolution, its transpose and its weight's gradient are
// each other's gradients, so they nest to any order.
import { Tensor } from '../../core.ts';
import { conv2d, convTranspose2d } from '../../nn/index.ts';
import { again } from '../again.ts';
import { widened } from '../axes.ts';
import { windowKernels } from '../kernels/windows.ts';
import type { Call, Rule, Rules } from '../rule.ts';

type Pair = [number, number];
type Windows = Record<'stride' | 'padding' | 'dilation', Pair> & { groups: number };

// A signal is an image of one row.
const asImage = (x: Tensor) => (x.ndim === 3 ? x.unsqueeze(2) : x);
const sidesOf = (shape: readonly number[]) => [1, ...shape.slice(2)].slice(-2) as Pair;

/** These four are arguments 3 to 6 of all three ops. */
function windowsOf(call: Call): Windows {
  const pair = (i: number, height: number) =>
    [height, call.at<number | Pair>(i)].flat().slice(-2) as Pair;
  return { stride: pair(3, 1), padding: pair(4, 0), dilation: pair(5, 1), groups: call.at(6) };
}

/** Convolves, and keeps `sides`: an output padding can leave room for more windows. */
function gather(x: Tensor, weight: Tensor, sides: Pair, windows: Windows): Tensor {
  const y = conv2d(asImage(x), asImage(weight), windows);
  return y.slice('...', { stop: sides[0] }, { stop: sides[1] });
}

/** Convolves transposed, to an image of `sides`. */
function spread(g: Tensor, weight: Tensor, sides: Pair, windows: Windows): Tensor {
  const { stride, padding, dilation } = windows;
  const [counts, size] = [sidesOf(g.shape), sidesOf(weight.shape)];
  const outputPadding = sides.map(
    (side, i) =>
      side + 2 * padding[i] - (counts[i] - 1) * stride[i] - (size[i] - 1) * dilation[i] - 1,
  ) as Pair;
  return convTranspose2d(asImage(g), asImage(weight), { ...windows, outputPadding });
}

function correlate(x: Tensor, g: Tensor, size: Pair, windows: Windows): Tensor {
  const { stride, padding, dilation, groups } = windows;
  return again(
    windowKernels.convWeightBackward,
    asImage(x),
    asImage(g),
    size,
    stride,
    padding,
    dilation,
    groups,
  );
}

/** The gradient of argument `i`, from a function of its sides that gives an image. */
const by = (call: Call, i: number, gradient: (sides: Pair) => Tensor) => () => {
  const { shape } = call.formOf(i);
  const image = gradient(sidesOf(shape));
  return shape.length === 3 ? image.squeeze(2) : image;
};

const ofLayer =
  (isTransposed: boolean): Rule =>
  (g, call) => {
    const windows = windowsOf(call);
    return [
      by(call, 0, (sides) => (isTransposed ? gather : spread)(g, call.at(1), sides, windows)),
      by(call, 1, (size) =>
        isTransposed
          ? correlate(g, call.at(0), size, windows)
          : correlate(call.at(0), g, size, windows),
      ),
      () => widened(g).flatten(2).sum(2).sum(0),
    ];
  };

function poolOf(call: Call): [size: Pair, stride: Pair, padding: Pair] {
  const size = call.at<Pair>(1);
  return [size, call.at<Pair | undefined>(2) ?? size, call.at(3)];
}

/** Each element `count` times over, along `axis`. */
function stretched(x: Tensor, axis: number, count: number): Tensor {
  const column = x.unsqueeze(axis + 1);
  return column
    .expand(column.shape.map((size, i) => (i === axis + 1 ? count : size)))
    .flatten(axis, axis + 1);
}

export const convolution: Rules = {
  conv1d: ofLayer(false),
  conv2d: ofLayer(false),
  convTranspose1d: ofLayer(true),
  convTranspose2d: ofLayer(true),
  convWeightBackward: (g, call) => [
    by(call, 0, (sides) => spread(call.at(1), g, sides, windowsOf(call))),
    by(call, 1, (sides) => gather(call.at(0), g, sides, windowsOf(call))),
  ],
  maxPool2d: (g, call) => [again(windowKernels.maxPool2dBackward, call.at(0), g, ...poolOf(call))],
  maxPool2dBackward: 'maxPool2d has only a first derivative',
  avgPool2d(g, call) {
    const [size, stride, padding] = poolOf(call);
    const { shape } = call.formOf(0);
    const [sides, counts] = [sidesOf(shape), sidesOf(g.shape)];
    const shares = widened(g).div(size[0] * size[1]);
    if (size.every((side, i) => !padding[i] && stride[i] === side && side * counts[i] === sides[i]))
      return [stretched(stretched(shares, 3, size[1]), 2, size[0])];
    const planes = shares.reshape([shape[0] * shape[1], 1, ...counts]);
    const windows: Windows = { stride, padding, dilation: [1, 1], groups: 1 };
    return [spread(planes, Tensor.ones([1, 1, ...size]), sides, windows).reshape(shape)];
  },
};
