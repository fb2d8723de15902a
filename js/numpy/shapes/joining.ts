// One tensor from several.
import { kind, Tensor } from '../../core.ts';
import type { DType, DTypeName } from '../../engine/dtypes.ts';
import { type ArrayInput, together } from '../arrays.ts';
import { numpy } from '../call.ts';
import { converted } from '../converted.ts';
import { dtype, given, orNull, out } from '../parameters.ts';
import { withRank } from './axis.ts';
import { arrayList } from './parameters.ts';

/** A list of arrays, or a tensor, which stands for its slices along the first axis. */
export type ArrayList = readonly ArrayInput[] | Tensor;

export interface StackOptions {
  /** The default is 0. */
  axis?: number;
  out?: Tensor;
  /** Each array is converted to it, as by `astype`. */
  dtype?: DTypeName;
}

export interface ConcatOptions extends Omit<StackOptions, 'axis'> {
  /** The default is 0, and `null` flattens the arrays first. */
  axis?: number | null;
}

const partsOf = (arrays: unknown[], dtype?: DType) =>
  dtype ? arrays.map((array) => converted(array, dtype)) : together(arrays);

function join(parts: Tensor[], axis: number | null): Tensor {
  return Tensor.concat(axis === null ? parts.map((part) => part.flatten()) : parts, axis ?? 0);
}

const concatenated = (op: string, args: IArguments) =>
  numpy(
    op,
    args,
    () => [
      arrayList('arrays'),
      kind.positionOrKey(orNull(kind.axis()), 0),
      out(),
      kind.key(dtype()),
    ],
    (arrays, axis, _, dtype) => join(partsOf(arrays, dtype), axis),
  );

/** Joins arrays along an existing axis. */
export function concatenate(
  arrays: ArrayList,
  axis?: number | null | ConcatOptions,
  options?: Tensor | ConcatOptions,
): Tensor;
export function concatenate(): Tensor {
  return concatenated('concatenate', arguments);
}

/** The standard's name for `concatenate`. */
export function concat(
  arrays: ArrayList,
  axis?: number | null | ConcatOptions,
  options?: Tensor | ConcatOptions,
): Tensor;
export function concat(): Tensor {
  return concatenated('concat', arguments);
}

/** Joins arrays of one shape along a new axis. */
export function stack(
  arrays: ArrayList,
  axis?: number | StackOptions,
  options?: Tensor | StackOptions,
): Tensor;
export function stack(): Tensor {
  return numpy(
    'stack',
    arguments,
    () => [arrayList('arrays'), kind.positionOrKey(kind.axis(), 0), out(), kind.key(dtype())],
    (arrays, axis, _, dtype) => Tensor.stack(partsOf(arrays, dtype), axis),
  );
}

const stacked = () => [arrayList('arrays'), kind.key(dtype())] as const;

/** Joins arrays side by side: along the second axis, or along the only one. */
export function hstack(arrays: ArrayList, options?: { dtype?: DTypeName }): Tensor;
export function hstack(): Tensor {
  return numpy('hstack', arguments, stacked, (arrays, dtype) => {
    const parts = partsOf(arrays, dtype).map((part) => withRank(part, 1));
    return join(parts, parts[0]?.ndim === 1 ? 0 : 1);
  });
}

/** Joins arrays one below the other. A vector is a row. */
export function vstack(arrays: ArrayList, options?: { dtype?: DTypeName }): Tensor;
export function vstack(): Tensor {
  return numpy('vstack', arguments, stacked, (arrays, dtype) =>
    join(
      partsOf(arrays, dtype).map((part) => withRank(part, 2)),
      0,
    ),
  );
}

/** Joins arrays side by side. A vector is a column. */
export function columnStack(arrays: ArrayList): Tensor;
export function columnStack(): Tensor {
  return numpy(
    'columnStack',
    arguments,
    () => [arrayList('arrays')],
    (arrays) =>
      join(
        together(arrays).map((part) => (part.ndim < 2 ? withRank(part, 2).T : part)),
        1,
      ),
  );
}

/** A copy of `arr` with `values` after it. With no axis, both are flattened first. */
export function append(
  arr: ArrayInput,
  values: ArrayInput,
  axis?: number | null | { axis?: number | null },
): Tensor;
export function append(): Tensor {
  return numpy(
    'append',
    arguments,
    () => [given('arr'), given('values'), kind.positionOrKey(kind.axis())],
    (arr, values, axis) => join(together([arr, values]), axis ?? null),
  );
}
