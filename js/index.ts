export { configure, engineInfo, Shape, scope, seed, Tensor, TensorError } from './core.ts';
export type {
  ArrayOf,
  Complex,
  Copy,
  DType,
  DTypeLike,
  DTypeName,
  Scalar,
  TypedArray,
} from './engine/dtypes.ts';
export type { ErrorCode } from './engine/errors.ts';
export type { Configuration, EngineInfo } from './settings.ts';
export type {
  CastOptions,
  Indices,
  Operand,
  OutOptions,
  ReduceOptions,
  SortOptions,
  TopOptions,
  VarianceOptions,
} from './tensor.ts';
export type * from './types.ts';
