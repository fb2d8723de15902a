// Products that sum over pairs of axes. Their dtypes are those of `matmul`.
import { fail, isList, kind, show, type Tensor } from '../../core.ts';
import { MAX_RANK } from '../../engine/abi.ts';
import type { Axes } from '../../types.ts';
import { type ArrayInput, operands, together } from '../arrays.ts';
import { numpy } from '../call.ts';
import { isComplex } from '../dtypes/kinds.ts';
import { conj } from '../elementwise/complex.ts';
import { factors, out } from '../parameters.ts';
import { moveAxes, resolveAxes } from '../shapes/axis.ts';
import { contract } from './contraction/contract.ts';
import { without } from './contraction/labels.ts';

/** The matrix product, with NumPy's rules for vectors and for batches. */
export function matmul(x1: ArrayInput, x2: ArrayInput, options?: Tensor | { out?: Tensor }): Tensor;
export function matmul(): Tensor {
  return numpy(
    'matmul',
    arguments,
    () => [...factors(), out()],
    (x1, x2, out) => {
      const [a, b] = together([x1, x2]);
      return out ? a.matmul(b, { out }) : a.matmul(b);
    },
  );
}

/** The summed axes of both, counted from the front. Unlike other axes, these do not broadcast. */
function matchAxes(
  op: string,
  a: Tensor,
  b: Tensor,
  first: number[],
  second: number[],
): number[][] {
  const [left, right] = [resolveAxes(op, first, a.ndim), resolveAxes(op, second, b.ndim)];
  const sizes = [show(left.map((axis) => a.shape[axis])), show(right.map((axis) => b.shape[axis]))];
  if (sizes[0] !== sizes[1]) {
    const both = `${show(a.shape)} by ${show(b.shape)}`;
    fail('shape', op, `cannot multiply ${both}: the summed axes have sizes ${sizes.join(' and ')}`);
  }
  return [left, right];
}

function summedOver(op: string, a: Tensor, b: Tensor, first: number[], second: number[]): Tensor {
  const [left, right] = matchAxes(op, a, b, first, second);
  const ours = 'abcdefgh'.slice(0, a.ndim);
  const theirs = b.shape
    .map((_, axis) => ours[left[right.indexOf(axis)]] ?? 'ABCDEFGH'[axis])
    .join('');
  return contract(op, `${ours},${theirs}->${without(ours, theirs)}${without(theirs, ours)}`, [
    a,
    b,
  ]);
}

/** `a * b` if either is one number, and else what `product` makes of them. */
function scaledOr(x1: unknown, x2: unknown, product: (a: Tensor, b: Tensor) => Tensor): Tensor {
  const [a, b] = operands([x1, x2]);
  if (typeof a !== 'object') return (b as Tensor).mul(a);
  return typeof b === 'object' && (a as Tensor).ndim && (b as Tensor).ndim
    ? product(a as Tensor, b as Tensor)
    : (a as Tensor).mul(b);
}

/** Sums over the last axis of `a`, and the last but one of `b` or its only one. Nothing is conjugated. */
export function dot(a: ArrayInput, b: ArrayInput, options?: Tensor | { out?: Tensor }): Tensor;
export function dot(): Tensor {
  return numpy(
    'dot',
    arguments,
    () => [...factors(), out()],
    (x1, x2) =>
      scaledOr(x1, x2, (a, b) => (b.ndim > 2 ? summedOver('dot', a, b, [-1], [-2]) : a.matmul(b))),
  );
}

/** Sums over the last axis of both. Nothing is conjugated. */
export function inner(a: ArrayInput, b: ArrayInput): Tensor;
export function inner(): Tensor {
  return numpy('inner', arguments, factors, (x1, x2) =>
    scaledOr(x1, x2, (a, b) => summedOver('inner', a, b, [-1], [-1])),
  );
}

/** A number of axes, the last of `a` with the first of `b`; or the axes of each. */
export type SummedAxes = number | readonly [Axes, Axes];

const summedAxes = () =>
  kind.parameter('axes', 'axes', (op, name, value): number[][] => {
    if (isList(value) && value.length === 2)
      return [0, 1].map((i) => kind.axes(name).read(op, name, value[i]));
    if (typeof value !== 'number' || !Number.isInteger(value) || value < 0 || value > MAX_RANK)
      fail(
        'argument',
        op,
        `axes must be a number of axes, or the axes of each operand, not ${show(value)}`,
      );
    return [value, 0].map((back) => Array.from({ length: value }, (_, i) => i - back));
  });

/** Sums products over pairs of axes, by default two. The other axes of `a` come first, then those of `b`. */
export function tensordot(
  a: ArrayInput,
  b: ArrayInput,
  axes?: SummedAxes | { axes?: SummedAxes },
): Tensor;
export function tensordot(): Tensor {
  return numpy(
    'tensordot',
    arguments,
    () => [
      ...factors(),
      kind.positionOrKey(summedAxes(), [
        [-2, -1],
        [0, 1],
      ]),
    ],
    (x1, x2, [first, second]) => {
      const [a, b] = together([x1, x2]);
      return summedOver('tensordot', a, b, first, second);
    },
  );
}

/** @internal `vecdot`, given a way to conjugate. */
export function sumsAlong(
  x1: unknown,
  x2: unknown,
  axis: number,
  conjugated: (z: Tensor) => Tensor,
): Tensor {
  const [a, b] = together([x1, x2]);
  matchAxes('vecdot', a, b, [axis], [axis]);
  const vectors = [isComplex(a.dtype) ? conjugated(a) : a, b].map((each) =>
    axis === -1 ? each : moveAxes('vecdot', each, [axis], [-1]),
  );
  return contract('vecdot', '...i,...i', vectors);
}

/** The dot products of vectors along an axis, by default the last, with `x1` conjugated. The other axes broadcast. */
export function vecdot(
  x1: ArrayInput,
  x2: ArrayInput,
  options?: Tensor | { axis?: number; out?: Tensor },
): Tensor;
export function vecdot(): Tensor {
  return numpy(
    'vecdot',
    arguments,
    () => [...factors(), out(), kind.key(kind.axis(), -1)],
    (x1, x2, _, axis) => sumsAlong(x1, x2, axis, conj),
  );
}
