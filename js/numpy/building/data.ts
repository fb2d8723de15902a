// Tensors from the user's data.
import { fail, isTensor, kind, Tensor } from '../../core.ts';
import type { DType, DTypeName, TypedArray } from '../../engine/dtypes.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { converted } from '../converted.ts';
import { dtype, given, orNull } from '../parameters.ts';
import { withRank } from '../shapes/axis.ts';
import { device } from '../shapes/parameters.ts';

export interface AsarrayOptions {
  dtype?: DTypeName | null;
  /** `true` always copies, `false` refuses to, and `null` copies only if it must. */
  copy?: boolean | null;
  device?: 'cpu';
}

export interface ArrayOptions extends Omit<AsarrayOptions, 'device'> {
  /** Axes of size 1 are added in front until there are this many. */
  ndmin?: number;
}

function tensorOf(
  op: string,
  data: unknown,
  dtype: DType | undefined,
  copy: boolean | null,
): Tensor {
  const source = ArrayBuffer.isView(data) && !copy ? Tensor.from(data as TypedArray) : data;
  const result = converted(source, dtype, copy === true);
  if (copy === false && result !== source) {
    const change = isTensor(source) ? `${(source as Tensor).dtype} as ${dtype}` : 'plain data';
    fail('argument', op, `${change} needs a copy; leave out copy: false`);
  }
  return result;
}

const parameters = (copy: boolean | null) =>
  [
    given('the data'),
    kind.positionOrKey(dtype()),
    kind.key(orNull(kind.flag('copy')), copy),
  ] as const;

/** A tensor of the data. A tensor or a typed array that has the dtype is not copied. */
export function asarray(
  a: ArrayInput,
  dtype?: DTypeName | null | AsarrayOptions,
  options?: AsarrayOptions,
): Tensor;
export function asarray(): Tensor {
  return numpy(
    'asarray',
    arguments,
    () => [...parameters(null), device()],
    (data, dtype, copy) => tensorOf('asarray', data, dtype, copy),
  );
}

/** A new tensor with a copy of the data. */
export function array(
  object: ArrayInput,
  dtype?: DTypeName | null | ArrayOptions,
  options?: ArrayOptions,
): Tensor;
export function array(): Tensor {
  return numpy(
    'array',
    arguments,
    () => [...parameters(true), kind.key(kind.integer('ndmin'), 0)],
    (data, dtype, copy, rank) => withRank(tensorOf('array', data, dtype, copy), rank),
  );
}
