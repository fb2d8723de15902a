// Tensors with one value throughout.
import { kind, Tensor } from '../../core.ts';
import type { DType, DTypeName } from '../../engine/dtypes.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { converted } from '../converted.ts';
import { array, dtype, given } from '../parameters.ts';
import { device, type ShapeInput, sizes } from '../shapes/parameters.ts';

export interface CreationOptions {
  dtype?: DTypeName | null;
  device?: 'cpu';
}

export interface LikeOptions extends CreationOptions {
  /** In place of the array's own. */
  shape?: ShapeInput;
}

function filled(shape: number[], value: unknown, dtype?: DType): Tensor {
  return (typeof value === 'number' || typeof value === 'bigint') && dtype !== 'bool'
    ? Tensor.full(shape, value, dtype ?? (typeof value === 'bigint' ? 'int64' : 'fp32'))
    : converted(value, dtype).expand(shape).clone();
}

const creation = () => [kind.positionOrKey(dtype()), device()] as const;
const likeness = () => [kind.positionOrKey(dtype()), kind.key(sizes()), device()] as const;

const constant = (op: string, args: IArguments, value: number) =>
  numpy(
    op,
    args,
    () => [sizes(), ...creation()],
    (shape, dtype) => Tensor.full(shape, value, dtype),
  );

const constantLike = (op: string, args: IArguments, value: number) =>
  numpy(
    op,
    args,
    () => [array('a'), ...likeness()],
    (a, dtype, shape) => Tensor.full(shape ?? a.shape, value, dtype ?? a.dtype),
  );

/** All zeros. */
export function zeros(
  shape: ShapeInput,
  dtype?: DTypeName | null | CreationOptions,
  options?: CreationOptions,
): Tensor;
export function zeros(): Tensor {
  return constant('zeros', arguments, 0);
}

/** Zeros in the shape and dtype of `a`. */
export function zerosLike(
  a: ArrayInput,
  dtype?: DTypeName | null | LikeOptions,
  options?: LikeOptions,
): Tensor;
export function zerosLike(): Tensor {
  return constantLike('zerosLike', arguments, 0);
}

/** All ones. */
export function ones(
  shape: ShapeInput,
  dtype?: DTypeName | null | CreationOptions,
  options?: CreationOptions,
): Tensor;
export function ones(): Tensor {
  return constant('ones', arguments, 1);
}

/** Ones in the shape and dtype of `a`. */
export function onesLike(
  a: ArrayInput,
  dtype?: DTypeName | null | LikeOptions,
  options?: LikeOptions,
): Tensor;
export function onesLike(): Tensor {
  return constantLike('onesLike', arguments, 1);
}

/** As `zeros`: nothing here is ever uninitialised. */
export function empty(
  shape: ShapeInput,
  dtype?: DTypeName | null | CreationOptions,
  options?: CreationOptions,
): Tensor;
export function empty(): Tensor {
  return constant('empty', arguments, 0);
}

/** As `zerosLike`. */
export function emptyLike(
  a: ArrayInput,
  dtype?: DTypeName | null | LikeOptions,
  options?: LikeOptions,
): Tensor;
export function emptyLike(): Tensor {
  return constantLike('emptyLike', arguments, 0);
}

/** `fillValue`, broadcast to `shape`. The dtype is by default the one that `asarray` gives it. */
export function full(
  shape: ShapeInput,
  fillValue: ArrayInput,
  dtype?: DTypeName | null | CreationOptions,
  options?: CreationOptions,
): Tensor;
export function full(): Tensor {
  return numpy(
    'full',
    arguments,
    () => [sizes(), given('fillValue'), ...creation()],
    (shape, value, dtype) => filled(shape, value, dtype),
  );
}

/** `fillValue` in the shape and dtype of `a`. */
export function fullLike(
  a: ArrayInput,
  fillValue: ArrayInput,
  dtype?: DTypeName | null | LikeOptions,
  options?: LikeOptions,
): Tensor;
export function fullLike(): Tensor {
  return numpy(
    'fullLike',
    arguments,
    () => [array('a'), given('fillValue'), ...likeness()],
    (a, value, dtype, shape) => filled(shape ?? a.shape, value, dtype ?? a.dtype),
  );
}
