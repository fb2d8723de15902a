// Convolutions and their transposes. Past two axes, the first one is moved into the batch and the channels.
import type { Tensor } from '../../../core.ts';
import * as nn from '../../../nn/index.ts';
import type { Attributes } from '../../graph/attributes.ts';
import type { Operators } from '../../graph/graph.ts';
import { invalid, refuse } from '../../refuse.ts';
import { areSame, numbersOf } from '../../values.ts';
import {
  countOf,
  folded,
  listedWindows,
  padded,
  paddingOf,
  sidesOf,
  spanOf,
  unfolded,
  type Window,
  windowsOf,
  withPadding,
} from './windows.ts';

interface Filters {
  readonly weight: Tensor;
  readonly bias?: Tensor;
  readonly groups: number;
  readonly activation?: nn.ActivationName;
}

/** A vector, shaped to broadcast along the channels of `x`. */
export const perChannel = (vector: Tensor, x: Tensor): Tensor =>
  vector.reshape(x.shape.slice(1).map((size, i) => (i ? 1 : size)));

/** The reverse, if `operand` varies along the channels alone when it broadcasts to this rank. */
export function asChannels(operand: Tensor, rank: number, channels: number): Tensor | undefined {
  const extra = rank - operand.ndim;
  const fits = (size: number, i: number) => size === 1 || (extra + i === 1 && size === channels);
  return extra >= 0 && operand.shape.every(fits) ? operand.flatten().expand([channels]) : undefined;
}

export function kernelOf(weight: Tensor, { kernel_shape }: Attributes): number[] {
  const kernel = sidesOf(weight);
  if (kernel_shape?.length && !areSame(kernel_shape, kernel))
    invalid(`kernel_shape [${kernel_shape}] does not fit the weight's shape [${weight.shape}]`);
  return kernel;
}

const ofSignal = ([{ stride, dilation, before }]: Window[]) => ({
  stride,
  dilation,
  padding: before,
});

const ofImage = ([down, across]: Window[]) =>
  ({
    stride: [down.stride, across.stride],
    dilation: [down.dilation, across.dilation],
    padding: [down.before, across.before],
  }) as const;

const isEven = ({ before, after }: Window) => before === after;
const bare = (window: Window): Window => ({ ...window, before: 0, after: 0 });

const cropped = (x: Tensor, windows: Window[]): Tensor =>
  padded(
    x,
    windows.map(({ before, after }) => ({ before: -before, after: -after })),
  );

/** From [batch × depth, channels, ...] to [batch, channels, depth, ...]. */
const withDepth = (slices: Tensor, batch: number, depth: number): Tensor =>
  slices.reshape([batch, depth, ...slices.shape.slice(1)]).transpose(1, 2);

function convolve(x: Tensor, windows: Window[], filters: Filters): Tensor {
  const { weight, bias, ...options } = filters;
  if (windows.length > 2) {
    const [first, ...rest] = windows;
    const taps = unfolded(padded(x, [first]), 2, first);
    const slices = taps.permute([0, 2, 1, x.ndim, ...rest.map((_, i) => 3 + i)]).flatten(2, 3);
    const y = convolve(slices.flatten(0, 1), rest, { ...filters, weight: weight.flatten(1, 2) });
    return withDepth(y, x.shape[0], taps.shape[2]);
  }
  if (!windows.every(isEven)) return convolve(padded(x, windows), windows.map(bare), filters);
  return windows.length === 1
    ? nn.conv1d(x, weight, bias, { ...options, ...ofSignal(windows) })
    : nn.conv2d(x, weight, bias, { ...options, ...ofImage(windows) });
}

/** Here the padding is cropped from the result, which a negative one lengthens. */
function spread(x: Tensor, windows: Window[], filters: Filters): Tensor {
  const { weight, bias, groups } = filters;
  if (windows.length < 3 && windows.every(({ before, after }) => before >= 0 && after >= 0)) {
    const even = windows.map((each) => ({ ...each, before: Math.min(each.before, each.after) }));
    const y =
      windows.length === 1
        ? nn.convTranspose1d(x, weight, bias, { groups, ...ofSignal(even) })
        : nn.convTranspose2d(x, weight, bias, { groups, ...ofImage(even) });
    return padded(
      y,
      even.map(({ before, after }, i) => ({
        before: before - windows[i].before,
        after: before - after,
      })),
    );
  }
  const whole =
    windows.length < 3
      ? spread(x, windows.map(bare), { weight, groups })
      : spreadSlices(x, windows.map(bare), filters);
  const y = cropped(whole, windows);
  return bias ? y.add(perChannel(bias, y)) : y;
}

function spreadSlices(x: Tensor, [first, ...rest]: Window[], { weight, groups }: Filters): Tensor {
  const [batch, , depth] = x.shape;
  const y = spread(x.transpose(1, 2).flatten(0, 1), rest, { weight: weight.flatten(1, 2), groups });
  const taps = y
    .reshape([batch, depth, y.shape[1] / first.size, first.size, ...sidesOf(y)])
    .permute([0, 2, 1, ...rest.map((_, i) => 4 + i), 3]);
  return folded(taps, 2, first, (depth - 1) * first.stride + spanOf(first));
}

function transposedWindows(x: Tensor, kernel: number[], attributes: Attributes): Window[] {
  const sides = sidesOf(x);
  const padding = paddingOf(attributes);
  const shape = attributes.output_shape?.slice(-sides.length);
  return listedWindows(sides.length, kernel, attributes).map((listed, i) => {
    const extra = attributes.output_padding?.[i] ?? 0;
    const full = (sides[i] - 1) * listed.stride + spanOf(listed) + extra;
    const isSame = padding === 'upper' || padding === 'lower';
    const length = shape?.[i] ?? (isSame ? sides[i] * listed.stride : undefined);
    let window = padding === 'none' ? bare(listed) : listed;
    if (length !== undefined)
      window =
        length > full
          ? { ...listed, before: 0, after: full - length }
          : withPadding(listed, full - length, padding === 'upper');
    return { ...window, after: window.after - extra };
  });
}

export function conv(
  [x, weight, bias]: Tensor[],
  attributes: Attributes,
  activation?: nn.ActivationName,
): Tensor {
  if (x.dtype === 'fp64') refuse('Conv of fp64');
  const windows = windowsOf(x, kernelOf(weight, attributes), attributes);
  return convolve(x, windows, { weight, bias, groups: attributes.group ?? 1, activation });
}

export const convolution: Operators = {
  Conv: (inputs, attributes) => conv(inputs, attributes),
  ConvTranspose: ([x, weight, bias], attributes) => {
    if (x.dtype === 'fp64') refuse('ConvTranspose of fp64');
    const windows = transposedWindows(x, kernelOf(weight, attributes), attributes);
    return spread(x, windows, { weight, bias, groups: attributes.group ?? 1 });
  },
  Col2Im([columns, image, block], attributes) {
    const [sides, kernel] = [numbersOf(image), numbersOf(block)];
    const windows = listedWindows(sides.length, kernel, attributes);
    const counts = windows.map((window, i) => countOf(window, sides[i]));
    const [batch, rows] = columns.shape;
    const channels = kernel.reduce((left, size) => left / size, rows);
    // The taps go last, with those of the first axis at the very end.
    const axes = [
      0,
      1,
      ...sides.map((_, i) => 2 + sides.length + i),
      ...sides.map((_, i) => 1 + sides.length - i),
    ];
    const whole = windows.reduce(
      (taps, window, i) => folded(taps, 2 + i, window, window.before + sides[i] + window.after),
      columns.reshape([batch, channels, ...kernel, ...counts]).permute(axes),
    );
    return cropped(whole, windows);
  },
};
