// What the functions on shapes need to know about one axis.
import { fail, show, type Tensor } from '../../core.ts';

/** Counted from the front. */
export function resolveAxis(op: string, axis: number, rank: number): number {
  if (axis < -rank || axis >= rank)
    fail('index', op, `axis ${axis} is out of range for ${rank} ${rank === 1 ? 'axis' : 'axes'}`);
  return axis < 0 ? axis + rank : axis;
}

/** The same for a list, in which no axis may come twice. */
export function resolveAxes(op: string, axes: readonly number[], rank: number): number[] {
  const resolved = axes.map((axis) => resolveAxis(op, axis, rank));
  if (new Set(resolved).size < axes.length)
    fail('argument', op, `axes ${show(axes)} name one axis twice`);
  return resolved;
}

export const axesOf = (a: Tensor): number[] => a.shape.map((_, axis) => axis);

/** `a[start:stop]` along an axis that is counted from the front. */
export const narrow = (a: Tensor, axis: number, start?: number, stop?: number): Tensor =>
  a.slice(...Array<string>(axis).fill(':'), { start, stop });

/** With axes of size 1 in front, as many as it takes to have `rank`. */
export const withRank = (a: Tensor, rank: number): Tensor =>
  a.ndim < rank ? withRank(a.unsqueeze(0), rank) : a;

export function requireRank(op: string, a: Tensor, least: number): void {
  if (a.ndim < least)
    fail('shape', op, `needs ${least} or more axes, but the shape is ${show(a.shape)}`);
}

export function moveAxes(op: string, a: Tensor, from: number[], to: number[]): Tensor {
  const [sources, places] = [from, to].map((axes) => resolveAxes(op, axes, a.ndim));
  const others = axesOf(a).filter((axis) => !sources.includes(axis));
  return a.permute(axesOf(a).map((at) => sources[places.indexOf(at)] ?? others.shift()));
}
