// The same Tensor class, typed as the Synor SDK types it.
import { Tensor as FullTensor } from './core.ts';
import type { Complex, Scalar } from './engine/dtypes.ts';
import type { CastOptions } from './tensor.ts';
import type { FromOptions, NestedComplex, NestedValues, Payload } from './types.ts';

/** The dtypes that the SDK names. */
export type Precision = 'fp64' | 'fp32' | 'fp16' | 'bf16' | 'int8' | 'int4';

/** The arrays that the SDK's tensors hold. */
type Elements = Float32Array | Float64Array | Int32Array | Int8Array | Uint8Array;

/** What a tensor is made from: a typed array, or nested arrays of numbers. */
export type TensorData = Elements | Nested[];

/** The size of each axis. */
export type TensorShape = number[];

type Nested = number | Nested[];
type Input = Elements | readonly (number | Input)[];

/** The `Tensor` of the main entry, with the SDK's narrower types on the SDK's members. */
export interface Tensor extends FullTensor {
  readonly data: Elements;
  readonly dtype: Precision;
  get(...index: number[]): number;
  get<T extends Scalar | Complex>(...index: number[]): T;
  /** Typed as an array, as in the SDK, though a 0-d tensor gives its number. */
  toArray(): Nested[] | (Nested[] & number);
  toArray<T extends NestedValues | NestedComplex>(): T;
  reshape(shape: readonly number[]): Tensor;
  to(dtype: Precision, options?: CastOptions): Tensor;
  to(...args: Parameters<FullTensor['to']>): FullTensor;
  serialize(): { data: string; shape: TensorShape; dtype: Precision };
}

type Creator = (shape: readonly number[], dtype?: Precision) => Tensor;

interface SdkStatics {
  readonly prototype: Tensor;
  [Symbol.hasInstance](value: unknown): value is Tensor;
  from(data: Input, dtype?: Precision, options?: FromOptions): Tensor;
  zeros: Creator;
  ones: Creator;
  random: Creator;
  randn: Creator;
  deserialize(payload: Payload): Tensor;
}

type NewStatics = Omit<typeof FullTensor, keyof SdkStatics>;

export const Tensor = FullTensor as unknown as SdkStatics & NewStatics & NewableFunction;
