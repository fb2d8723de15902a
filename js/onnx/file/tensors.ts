// A file's tensors as ours.
import { bytesIn, Tensor } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import { elementCount, type Reading } from '../../io/reading.ts';
import { dtypeOf, hasDtype, widthOf } from '../dtypes.ts';
import { invalid } from '../refuse.ts';
import { areSame, int64s } from '../values.ts';
import { type Input, WINDOW_BYTES } from './input.ts';
import type { TensorProto } from './protos.ts';
import { Reader } from './wire.ts';

/** The dtype that takes a file's bytes as they are. */
function storedAs({ type }: TensorProto): DType {
  const dtype = hasDtype(type) ? dtypeOf(type) : 'uint8';
  return dtype === 'bool' || dtype === 'int4' ? 'uint8' : dtype;
}

export function sizeOf(dims: number[]): number {
  if (dims.some((size) => size < 0)) invalid(`its shape [${dims}] has a negative size`);
  return elementCount(dims);
}

export function byteCountOf(proto: TensorProto): number {
  const isHalfByte = hasDtype(proto.type) && dtypeOf(proto.type) === 'int4';
  return Math.ceil(sizeOf(proto.dims) * (isHalfByte ? 0.5 : widthOf(storedAs(proto))));
}

/** Many bytes go straight to the heap, if they are what the fields before them announced. */
export const readElements = (
  input: Input,
  proto: TensorProto,
  length: number,
): Reading<Uint8Array | Tensor> =>
  length > WINDOW_BYTES && proto.type && length === byteCountOf(proto)
    ? input.tensor(length, storedAs(proto))
    : input.bytes(length);

const bytesOf = (part: Uint8Array | Tensor) => (part instanceof Tensor ? part.toBytes() : part);

function joined(parts: (Uint8Array | Tensor)[]): Uint8Array {
  if (parts.length === 1) return bytesOf(parts[0]);
  const pieces = parts.map(bytesOf);
  const bytes = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

const UNSIGNED = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: BigUint64Array };

/** The low `width` bytes of each varint. */
function decoded(varints: Uint8Array, width: number): Uint8Array {
  const count = varints.reduce((sum, byte) => sum + +(byte < 128), 0);
  const elements = new UNSIGNED[Math.min(width, 8) as keyof typeof UNSIGNED](count);
  const reader = new Reader(varints);
  for (let i = 0; i < count; i++)
    elements[i] = width < 8 ? reader.readVarint(true) : BigInt(reader.readExact());
  return bytesIn('', elements);
}

/** Two in a byte, the first in the low half. */
function unpackInt4(bytes: Tensor, size: number): Tensor {
  const pairs = Tensor.stack([bytes.shiftLeft(4), bytes], -1)
    .to('int8')
    .shiftRight(4);
  return pairs.flatten().slice({ stop: size }).to('int4');
}

/** A new handle, which shares the elements that are in the heap already. */
export function tensorOf(proto: TensorProto): Tensor {
  const { dims, parts, varints } = proto;
  const [dtype, stored, needed] = [dtypeOf(proto.type), storedAs(proto), byteCountOf(proto)];
  const isInHeap = parts.length === 1 && parts[0] instanceof Tensor && parts[0].dtype === stored;
  const data = isInHeap
    ? parts[0]
    : varints && !parts.length
      ? decoded(joined(varints), widthOf(stored))
      : joined(parts);
  const found = data instanceof Tensor ? data.byteSize : data.length;
  if (found !== needed)
    invalid(`its shape [${dims}] of ${dtype} needs ${needed} bytes, but the file has ${found}`);
  const shape = dtype === 'int4' ? [needed] : dims;
  const tensor =
    data instanceof Tensor ? data.reshape(shape) : Tensor.fromBytes(data, shape, stored);
  if (dtype === 'int4') return unpackInt4(tensor, sizeOf(dims)).reshape(dims);
  return dtype === 'bool' ? tensor.to('bool') : tensor;
}

/** `indices` has for each value its place in the flattened tensor, or its coordinates. */
export function denseOf(values: Tensor, indices: Tensor, dims: number[]): Tensor {
  const isFlat = indices.shape.length === 1;
  const bounds = isFlat ? [sizeOf(dims)] : dims;
  const shape = isFlat ? [values.size] : [values.size, dims.length];
  if (indices.dtype !== 'int64' || !areSame(indices.shape, shape))
    invalid(`its indices must be int64 of shape [${shape}]`);
  if (indices.lt(0).any().item() || indices.ge(int64s(bounds)).any().item())
    invalid(`an index is outside its shape [${dims}]`);
  const strides = bounds.map((_, axis) => sizeOf(bounds.slice(axis + 1)));
  const places = indices.reshape([values.size, bounds.length]).mul(int64s(strides)).sum(1);
  return Tensor.zeros([sizeOf(dims)], values.dtype)
    .scatter(places, values.flatten(), 0)
    .reshape(dims);
}
