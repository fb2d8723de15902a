// Diagonals, and their sums.
import { kind, type Tensor } from '../../core.ts';
import type { DType, DTypeName } from '../../engine/dtypes.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { array, dtype, out } from '../parameters.ts';
import { requireRank, resolveAxes } from '../shapes/axis.ts';

export interface DiagonalOptions {
  /** 0 is the main diagonal, and positive ones lie above it. */
  offset?: number;
  /** The axis of the rows. The default is 0. */
  axis1?: number;
  /** The axis of the columns. The default is 1. */
  axis2?: number;
}

export interface TraceOptions extends DiagonalOptions {
  dtype?: DTypeName | null;
  out?: Tensor;
}

/** A view in which the diagonal is the last axis. */
export function diagonalOf(
  op: string,
  a: Tensor,
  offset: number,
  axis1: number,
  axis2: number,
): Tensor {
  requireRank(op, a, 2);
  const [down, across] = resolveAxes(op, [axis1, axis2], a.ndim);
  const { shape, strides } = a;
  const [row, column] = [Math.max(-offset, 0), Math.max(offset, 0)];
  const length = Math.max(Math.min(shape[down] - row, shape[across] - column), 0);
  const isOther = (_: number, axis: number) => axis !== down && axis !== across;
  return a.asStrided(
    [...shape.filter(isOther), length],
    [...strides.filter(isOther), length > 1 ? strides[down] + strides[across] : 0],
    length && row * strides[down] + column * strides[across],
  );
}

/** @internal */
export const traceOf = (diagonals: Tensor, dtype?: DType): Tensor =>
  dtype ? diagonals.to(dtype).sum(-1).to(dtype) : diagonals.sum(-1);

const parameters = () =>
  [
    array('a'),
    kind.positionOrKey(kind.integer('offset'), 0),
    kind.positionOrKey(kind.axis('axis1'), 0),
    kind.positionOrKey(kind.axis('axis2'), 1),
  ] as const;

/** A view of a diagonal of each matrix, as the last axis. */
export function diagonal(
  a: ArrayInput,
  offset?: number | DiagonalOptions,
  axis1?: number | DiagonalOptions,
  axis2?: number | DiagonalOptions,
): Tensor;
export function diagonal(): Tensor {
  return numpy('diagonal', arguments, parameters, (...values) => diagonalOf('diagonal', ...values));
}

/** The sum of a diagonal of each matrix, by default in the dtype of `sum`. */
export function trace(
  a: ArrayInput,
  offset?: number | TraceOptions,
  axis1?: number | TraceOptions,
  axis2?: number | TraceOptions,
  dtype?: DTypeName | null | TraceOptions,
  options?: Tensor | TraceOptions,
): Tensor;
export function trace(): Tensor {
  return numpy(
    'trace',
    arguments,
    () => [...parameters(), kind.positionOrKey(dtype()), out()],
    (a, offset, axis1, axis2, dtype) =>
      traceOf(diagonalOf('trace', a, offset, axis1, axis2), dtype),
  );
}
