// onnxruntime's `Tensor`, which is a typed array with a shape, and its conversions to and from ours.
import { fail, Tensor as Native, shapeOf, show } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';

/** The array that holds each type. `float16` is a `Float16Array` where the host has that. */
export interface DataTypeMap {
  float32: Float32Array;
  float64: Float64Array;
  float16: Uint16Array;
  int8: Int8Array;
  int16: Int16Array;
  int32: Int32Array;
  int64: BigInt64Array;
  uint8: Uint8Array;
  uint16: Uint16Array;
  uint32: Uint32Array;
  uint64: BigUint64Array;
  bool: Uint8Array;
}

export type Type = keyof DataTypeMap;
type Data = DataTypeMap[Type];
type Dims = readonly number[];
type Elements = readonly number[] | readonly bigint[] | readonly boolean[];
type ArrayClass = new (buffer: ArrayBuffer) => Data;

/** What a session takes. The tensors of onnxruntime's own packages fit too. */
export interface TensorLike {
  readonly type: string;
  readonly data: unknown;
  readonly dims: Dims;
}

/** An array with no type given has the first one that it fits. */
const ARRAYS: Record<Type, readonly string[]> = {
  float32: ['Float32Array'],
  float64: ['Float64Array'],
  int8: ['Int8Array'],
  int16: ['Int16Array'],
  int32: ['Int32Array'],
  int64: ['BigInt64Array'],
  uint8: ['Uint8Array', 'Uint8ClampedArray'],
  uint16: ['Uint16Array'],
  uint32: ['Uint32Array'],
  uint64: ['BigUint64Array'],
  float16: ['Float16Array', 'Uint16Array'],
  bool: ['Uint8Array'],
};
const TYPES = Object.keys(ARRAYS) as Type[];

const fits = (type: Type, data: unknown): data is Data =>
  ArrayBuffer.isView(data) && ARRAYS[type].includes((data as Data)[Symbol.toStringTag]);

const dtypeOf = (type: Type) => type.replace('float', 'fp') as DType;

export const typeOf = (dtype: DType) => dtype.replace('fp', 'float') as Type;

function dataOf(op: string, tensor: Native): Data {
  const classes = globalThis as unknown as Record<string, ArrayClass | undefined>;
  const Class = ARRAYS[typeOf(tensor.dtype)]?.map((name) => classes[name]).find(Boolean);
  if (!Class)
    fail('dtype', op, `ort has no type for ${tensor.dtype}; run the model with loadModel`);
  return new Class(tensor.toBytes().buffer);
}

function knownType(op: string, type: unknown): Type {
  if (TYPES.includes(type as Type)) return type as Type;
  return fail('dtype', op, `the type must be one of ${TYPES.join(', ')}, not ${show(type)}`);
}

function checkedData(op: string, type: Type, data: unknown): Data {
  if (fits(type, data)) return data;
  if (!Array.isArray(data))
    fail('dtype', op, `${type} needs a ${ARRAYS[type].join(' or ')}, not ${show(data)}`);
  const tensor = Native.from(data, dtypeOf(type));
  const converted = dataOf(op, tensor);
  tensor.dispose();
  return converted;
}

function impliedType(op: string, data: unknown): Type {
  if (Array.isArray(data) && typeof data[0] === 'boolean') return 'bool';
  return (
    TYPES.find((type) => fits(type, data)) ??
    fail('dtype', op, `cannot tell the type of ${show(data)}; pass one first, such as 'float32'`)
  );
}

type Implied<Given, T = Exclude<Type, 'bool' | 'float16'>> = T extends Type
  ? Given extends DataTypeMap[T]
    ? T
    : never
  : never;

export interface TensorConstructor {
  new <T extends Type>(type: T, data: DataTypeMap[T] | Elements, dims?: Dims): Tensor<T>;
  new (type: 'uint8', data: Uint8ClampedArray, dims?: Dims): Tensor<'uint8'>;
  new <Given extends Data>(data: Given, dims?: Dims): Tensor<Implied<Given>>;
  new (data: Uint8ClampedArray, dims?: Dims): Tensor<'uint8'>;
  new (data: readonly boolean[], dims?: Dims): Tensor<'bool'>;
  readonly prototype: Tensor;
}

/** onnxruntime's `Tensor`. It shares the typed array that it is given. */
export class Tensor<T extends Type = Type> {
  readonly type: T;
  readonly dims: Dims;
  readonly size: number;
  #data: DataTypeMap[T] | undefined;

  constructor(...args: unknown[]) {
    const op = 'ort.Tensor';
    const [type, given, dims] =
      typeof args[0] === 'string' ? args : [impliedType(op, args[0]), ...args];
    this.type = knownType(op, type) as T;
    const data = checkedData(op, this.type, given);
    this.dims = dims === undefined ? [data.length] : [...shapeOf(op, dims)];
    if (this.dims.some((size) => size < 0))
      fail('shape', op, `dims must not be negative, but are ${show(dims)}`);
    this.size = this.dims.reduce((size, each) => size * each, 1);
    if (this.size !== data.length)
      fail('shape', op, `dims ${show(dims)} need ${this.size} elements, not ${data.length}`);
    this.#data = data as DataTypeMap[T];
  }

  get data(): DataTypeMap[T] {
    return this.#data ?? fail('disposed', 'ort.Tensor', 'the tensor was disposed');
  }

  get location(): 'cpu' | 'none' {
    return this.#data ? 'cpu' : 'none';
  }

  async getData(): Promise<DataTypeMap[T]> {
    return this.data;
  }

  /** The same data, in another shape. */
  reshape(dims: Dims): Tensor<T> {
    return new Tensor(this.type, this.data, dims);
  }

  dispose(): void {
    this.#data = undefined;
  }
}

// The bundler renames classes, and messages must tell this one from ours.
Object.defineProperty(Tensor, 'name', { value: 'OrtTensor' });

export function toNative(op: string, given: unknown): Native {
  const { type, data, dims } = (given ?? {}) as TensorLike;
  if (!dims) fail('argument', op, `expected an ort.Tensor, not ${show(given)}`);
  const known = knownType(op, type);
  return Native.fromBytes(checkedData(op, known, data), dims, dtypeOf(known));
}

export const fromNative = (op: string, tensor: Native): Tensor =>
  new Tensor(typeOf(tensor.dtype), dataOf(op, tensor), tensor.shape);
