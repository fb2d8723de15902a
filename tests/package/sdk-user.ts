// Code as it was written for the SDK's own class. It only has to compile.
import { type Complex, Tensor as FullTensor, type Operand } from 'synor-tensor';
import { type Precision, Tensor, type TensorData, type TensorShape } from 'synor-tensor/sdk';

type Exactly<A, B> = [A] extends [B] ? ([B] extends [A] ? true : false) : false;

const shape: TensorShape = [2, 3];
const made: Tensor[] = [
  Tensor.from([
    [1, 2],
    [3, 4],
  ]),
  Tensor.from([[[1]]], 'fp16'),
  Tensor.from(new Int8Array(2)),
  Tensor.zeros(shape),
  Tensor.ones(shape, 'int4'),
  Tensor.random(shape, 'fp64'),
  Tensor.randn(shape, 'bf16'),
  Tensor.deserialize({ data: '', shape: [0], dtype: 'fp32' }),
];
const tensor: Tensor = made[0].reshape([4]).to('int8');

export const dtype: Precision = tensor.dtype;
export const sum: number =
  tensor.get(0) + tensor.data[1] + tensor.size + tensor.ndim + tensor.byteSize;
export const sizes: number[] = tensor.shape;
export const rows = tensor.toArray() as number[][];
export const wire: { data: string; shape: number[]; dtype: Precision } = tensor.serialize();
export const isData: Exactly<
  Tensor['data'],
  Float32Array | Float64Array | Int32Array | Int8Array | Uint8Array
> = true;
export const inputs: TensorData[] = [tensor.data, [1], rows, [[[1]]], tensor.toArray()];
export const remade: Tensor[] = inputs.map((input) => Tensor.from(input));
export const count: number = tensor.toArray().length + tensor.toArray().map(String).length;
export const scalar = tensor.toArray() as number;
tensor.set(1, 0);
tensor.data[0] = 2;

export const revived: Tensor[] = [wire].map(Tensor.deserialize);
export const later: Promise<Tensor> = Promise.resolve(wire).then(Tensor.deserialize);
export const isMade: Exactly<ReturnType<typeof Tensor.zeros>, Tensor> = true;

export function first(value: Tensor | number[]): number {
  return value instanceof Tensor ? value.get(0) : value[0];
}

// The new members are there too, and the two types mix.
export const product: FullTensor = FullTensor.eye(4).matmul(tensor).add(Tensor.arange(4));

export const narrowed = tensor.add(1) as Tensor;

// Complex numbers widen no released type, and are asked for by name.
const element = product.mul({ re: 0, im: 1 }).get(0, 0);
export const isElement: Exactly<typeof element, number | bigint> = true;
export const isOperand: Exactly<Operand, FullTensor | number | bigint> = true;
export const re: number = FullTensor.from([{ re: 1, im: 2 }]).item<Complex>().re;

// @ts-expect-error
export const wrong: string = tensor.get(0);
