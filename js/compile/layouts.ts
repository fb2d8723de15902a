// Arithmetic on strides, for folding views into the references of fused nodes.
import { WIDTHS } from '../core.ts';
import type { Code } from '../engine/dtypes.ts';
import type { Layout } from '../engine/view.ts';
import { Ref } from './graph.ts';

type List = readonly number[];

export const productOf = (sizes: List): number => sizes.reduce((a, b) => a * b, 1);

const rowMajor = (shape: List) => shape.map((_, axis) => productOf(shape.slice(axis + 1)));

export const areEqual = (a: List, b: List): boolean =>
  a.length === b.length && a.every((item, i) => item === b[i]);

export function layoutOf(dtype: Code, shape: List, strides?: List, offset = 0): Layout {
  const dense = rowMajor(shape);
  const isContiguous = dense.every((step, i) => !strides || shape[i] === 1 || strides[i] === step);
  const size = productOf(shape);
  return { dtype, shape, strides: strides ?? dense, offset, size, isContiguous, hash: 0 };
}

/** `ref` broadcast to `shape`, and then without the axes of size 1, as fused nodes have none. */
export function spread({ buffer, layout, padding }: Ref, shape: List = layout.shape): Ref {
  const extra = layout.shape.length - shape.length;
  const strides = shape.map((_, i) =>
    layout.shape[i + extra] > 1 ? layout.strides[i + extra] : 0,
  );
  const isKept = (_: unknown, i: number) => shape[i] !== 1;
  return new Ref(
    buffer,
    layoutOf(layout.dtype, shape.filter(isKept), strides.filter(isKept), layout.offset),
    padding && { ...padding, limits: padding.limits.filter(isKept) },
  );
}

/** The part of `ref` that has `sizes` and begins at `start`. */
export function boxOf({ buffer, layout }: Ref, start: List, sizes: List): Ref {
  const { dtype, strides, offset } = layout;
  const first = start.reduce((at, index, axis) => at + index * strides[axis], offset);
  return spread(new Ref(buffer, layoutOf(dtype, sizes, strides, first)));
}

/** The first byte that a reference reaches in its buffer, and the end of the last. */
export function reachOf({ layout, padding }: Ref): [start: number, end: number] {
  let [start, end] = [layout.offset, layout.offset + 1];
  for (const [axis, stride] of layout.strides.entries()) {
    const [low, high] = padding?.limits[axis] ?? [0, layout.shape[axis]];
    if (low >= high) return [0, 0];
    start += Math.min(low * stride, (high - 1) * stride);
    end += Math.max(low * stride, (high - 1) * stride);
  }
  return [start * WIDTHS[layout.dtype], end * WIDTHS[layout.dtype]];
}

/** A view of a contiguous tensor, by index: where it starts, and how each of its axes moves. */
export interface Walk {
  readonly start: List;
  readonly moves: readonly { axis: number; step: number }[];
}

/** Undefined unless each axis of `view` stays on one axis of `shape`. */
export function walkOf(shape: List, view: Layout): Walk | undefined {
  const strides = rowMajor(shape);
  const start = shape.map((size, axis) => Math.floor(view.offset / strides[axis]) % size);
  const [lows, highs] = [[...start], [...start]];
  const moves = view.strides.map((stride, i) => {
    const axis = strides.findIndex((own) => own <= Math.abs(stride));
    const step = stride && stride / strides[axis];
    if (step) (step < 0 ? lows : highs)[axis] += step * (view.shape[i] - 1);
    return { axis, step };
  });
  const isInside = shape.every((size, axis) => lows[axis] >= 0 && highs[axis] < size);
  return isInside && moves.every(({ step }) => Number.isInteger(step))
    ? { start, moves }
    : undefined;
}

/** Joins the neighbouring axes that all of `refs` run through evenly, so that reshapes can follow. */
function merged(shape: List, refs: readonly Ref[]): number[] {
  const ends: number[] = [];
  for (const [axis, size] of shape.entries()) {
    const continues = ({ layout: { strides }, padding }: Ref) =>
      !padding && strides[axis - 1] === strides[axis] * size;
    if (axis && refs.every(continues)) ends.pop();
    ends.push(axis);
  }
  return ends;
}

function limitsAlong({ start, moves }: Walk, view: Layout, limits: readonly List[]) {
  const own = view.shape.map((size): [number, number] => [0, size]);
  for (const [axis, [low, high]] of limits.entries()) {
    const along = moves.flatMap((move, i) => (move.step && move.axis === axis ? [i] : []));
    if (along.length > 1 || !own.length) return undefined;
    if (!along.length) {
      if (start[axis] < low || start[axis] >= high) return own.map((): [number, number] => [0, 0]);
      continue;
    }
    const { step } = moves[along[0]];
    const [first, last] = step > 0 ? [low, high - 1] : [high - 1, low];
    own[along[0]] = [
      Math.max(Math.ceil((first - start[axis]) / step), 0),
      Math.min(Math.floor((last - start[axis]) / step) + 1, view.shape[along[0]]),
    ];
  }
  return own;
}

/**
 * An elementwise node of `shape` reads `refs`, and `view` is a view of its result. Gives the elements of
 * each of `refs` that lie behind the view's, if strides can say that.
 */
export function behind(shape: List, refs: readonly Ref[], view: Layout): Ref[] | undefined {
  const ends = merged(shape, refs);
  const sizes = ends.map((end, i) => productOf(shape.slice(i ? ends[i - 1] + 1 : 0, end + 1)));
  const walk = walkOf(sizes, view);
  if (!walk) return undefined;
  const found: Ref[] = [];
  for (const { buffer, layout, padding } of refs) {
    const steps = ends.map((end) => layout.strides[end]);
    const strides = walk.moves.map(({ axis, step }) => step && step * steps[axis] + 0);
    const offset = walk.start.reduce((at, index, axis) => at + index * steps[axis], layout.offset);
    const limits = padding && limitsAlong(walk, view, padding.limits);
    if (padding && !limits) return undefined;
    const own = layoutOf(layout.dtype, view.shape, strides, offset);
    found.push(new Ref(buffer, own, padding && limits && { ...padding, limits }));
  }
  return found;
}
