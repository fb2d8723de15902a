// A file's tensors as ours.
import { Tensor } from '../../core.ts';
import { dtypeOf } from '../dtypes.ts';
import { refuse } from '../refuse.ts';
import type { TensorProto } from './messages.ts';

/** Two in a byte, the first in the low half. */
function unpackInt4(bytes: Tensor, dims: number[]): Tensor {
  const pairs = Tensor.stack([bytes.shiftLeft(4), bytes], -1)
    .to('int8')
    .shiftRight(4);
  const size = dims.reduce((a, b) => a * b, 1);
  return pairs.flatten().slice({ stop: size }).reshape(dims).to('int4');
}

export function tensorOf({ dims, type, raw, elements, external }: TensorProto): Tensor {
  if (external) refuse('external data');
  const dtype = dtypeOf(type);
  if (dtype === 'int4') return unpackInt4(Tensor.from(raw ?? elements, 'uint8'), dims);
  if (raw) return Tensor.fromBytes(raw, dims, dtype);
  if (dtype === 'fp16' || dtype === 'bf16')
    return Tensor.fromBytes(Uint16Array.from(elements as number[]), dims, dtype);
  const data = dtype.startsWith('complex') ? Float64Array.from(elements as number[]) : elements;
  return Tensor.from(data, { dtype, shape: dims, copy: true });
}
