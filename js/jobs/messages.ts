// What passes between a runner and its worker.

import { DTYPE_NAMES, Tensor, viewOf } from '../core.ts';
import type { CompiledModules } from '../engine/binaries.ts';
import type { DType } from '../engine/dtypes.ts';
import type { ErrorCode } from '../engine/errors.ts';
import type { Payload, SerializedTensor } from '../types.ts';
import type { Job, JobResult } from './job.ts';

/** A tensor as bytes, whose buffer moves between the threads. */
export interface Packed {
  bytes: Uint8Array;
  shape: number[];
  dtype: DType;
}

export interface Request {
  job: Required<Job<unknown>>;
  maxBytes: number;
  modules: CompiledModules;
  packsOutputs: boolean;
}

export type Response =
  JobResult<Packed | SerializedTensor> | { error: { code: ErrorCode; message: string } };

export const isPacked = (value: unknown): value is Packed =>
  ArrayBuffer.isView((value as Packed | null)?.bytes);

export function pack(tensor: Tensor): Packed {
  // The engine's own record, as users can change the tensor's properties.
  const { shape, dtype } = viewOf('run', tensor).layout;
  return { bytes: tensor.toBytes(), shape: [...shape], dtype: DTYPE_NAMES[dtype] };
}

export function unpack(value: unknown): Tensor {
  return isPacked(value)
    ? Tensor.fromBytes(value.bytes, value.shape, value.dtype)
    : Tensor.deserialize(value as Payload);
}

export const buffersOf = (values: readonly unknown[]): ArrayBuffer[] =>
  values.filter(isPacked).map(({ bytes }) => bytes.buffer as ArrayBuffer);
