// The geometry of sliding windows, which convolutions and pools share.
import { Tensor } from '../../../core.ts';
import type { Attributes } from '../../graph/attributes.ts';
import { choose, invalid } from '../../refuse.ts';
import { withBorders } from '../structure/borders.ts';

/** How a window slides along one axis. `before` and `after` are the padding. */
export interface Window {
  readonly size: number;
  readonly stride: number;
  readonly dilation: number;
  readonly before: number;
  readonly after: number;
}

export const spanOf = ({ size, dilation }: Window): number => (size - 1) * dilation + 1;

/** How many windows fit an axis of this length. */
export const countOf = (window: Window, length: number): number =>
  Math.floor((length + window.before + window.after - spanOf(window)) / window.stride) + 1;

/** The sizes after the batch and the channels. */
export const sidesOf = ({ shape }: Tensor): number[] =>
  shape.length > 2 ? shape.slice(2) : invalid(`expected [batch, channels, ...], not [${shape}]`);

function listOf(name: string, given: readonly number[] | undefined, count: number, least: number) {
  if (!given?.length) return new Array<number>(count).fill(least);
  if (given.length === count && given.every((each) => each >= least)) return given;
  return invalid(`${name} must be ${count} numbers of ${least} or more, not [${given}]`);
}

/** The windows as the attributes list them, with no regard to `auto_pad`. */
export function listedWindows(
  rank: number,
  kernel: readonly number[],
  attributes: Attributes,
): Window[] {
  const strides = listOf('strides', attributes.strides, rank, 1);
  const dilations = listOf('dilations', attributes.dilations, rank, 1);
  const pads = listOf('pads', attributes.pads, 2 * rank, 0);
  return listOf("the kernel's shape", kernel, rank, 1).map((size, i) => ({
    size,
    stride: strides[i],
    dilation: dilations[i],
    before: pads[i],
    after: pads[rank + i],
  }));
}

/** The window with `total` padding, whose odd unit goes at the end if `isUpper`. */
export function withPadding(window: Window, total: number, isUpper: boolean): Window {
  const before = (isUpper ? Math.floor : Math.ceil)(total / 2);
  return { ...window, before, after: total - before };
}

const PADDINGS = {
  NOTSET: 'listed',
  VALID: 'none',
  SAME_UPPER: 'upper',
  SAME_LOWER: 'lower',
} as const;

export const paddingOf = ({ auto_pad }: Attributes) =>
  choose(PADDINGS, 'auto_pad', auto_pad || 'NOTSET');

/** The windows of a convolution or a pool, for each axis of `x` after the channels. */
export function windowsOf(x: Tensor, kernel: readonly number[], attributes: Attributes): Window[] {
  const sides = sidesOf(x);
  const padding = paddingOf(attributes);
  const windows = listedWindows(sides.length, kernel, attributes);
  if (padding === 'listed') return windows;
  return windows.map((window, i) => {
    const reach = (Math.ceil(sides[i] / window.stride) - 1) * window.stride + spanOf(window);
    const total = padding === 'none' ? 0 : Math.max(reach - sides[i], 0);
    return withPadding(window, total, padding === 'upper');
  });
}

/** Pads the axes after the channels, one for each of `borders`. A negative width crops. */
export function padded(
  x: Tensor,
  borders: readonly Pick<Window, 'before' | 'after'>[],
  value = 0,
): Tensor {
  const widths = x.shape.map((_, i) => [borders[i - 2]?.before ?? 0, borders[i - 2]?.after ?? 0]);
  return withBorders(x, widths, 'constant', value);
}

/** A view in which `axis` counts the windows, and a new last axis their taps. `x` has its padding. */
export const unfolded = (x: Tensor, axis: number, window: Window): Tensor =>
  x.unfold(axis, spanOf(window), window.stride).slice('...', { step: window.dilation });

/** Where each tap of `count` windows lies in the padded axis, as [count, size]. */
export const tapsOf = (window: Window, count: number): Tensor =>
  unfolded(Tensor.arange(0, (count - 1) * window.stride + spanOf(window), 1, 'int32'), 0, window);

/** The reverse of `unfolded`: adds up the taps that meet. The result is `length` long, with its padding. */
export function folded(taps: Tensor, axis: number, window: Window, length: number): Tensor {
  const shape = taps.shape.slice(0, -1);
  const axes = [...shape.keys()];
  axes.splice(axis + 1, 0, shape.length);
  const places = tapsOf(window, shape[axis]).flatten();
  shape[axis] = length;
  return Tensor.zeros(shape, taps.dtype).indexAdd(
    places,
    taps.permute(axes).flatten(axis, axis + 1),
    axis,
  );
}
