// What stands for an array: a tensor, a number, or nested or typed arrays.
import { fail, isComplex, isList, isTensor, scope, Tensor } from '../core.ts';
import { MAX_RANK } from '../engine/abi.ts';
import type { Complex, DType, Scalar } from '../engine/dtypes.ts';
import type { TensorLike } from '../types.ts';
import { isDouble, isInexact } from './dtypes/kinds.ts';

/** Whatever NumPy would take as an array. A list may hold tensors of one shape. */
export type ArrayInput = Tensor | TensorLike | Complex | readonly ArrayInput[];

const promotions = new Map<string, DType>();

/** The dtype of an op on a tensor of `dtype` and on `other`, a dtype or a plain number. The engine decides. */
export function promote(dtype: DType, other: DType | number): DType {
  const key = `${dtype} ${other}`;
  if (!promotions.has(key)) {
    const of = (each: DType) => Tensor.zeros([], each);
    const second = () => (typeof other === 'number' ? other : of(other));
    promotions.set(
      key,
      scope(() => Tensor.where(of('bool'), of(dtype), second()).dtype),
    );
  }
  return promotions.get(key) as DType;
}

/** What plain data holds, in the order in which they widen. */
const [BOOLEANS, BIGINTS, WHOLE, FRACTIONS, COMPLEX] = [0, 1, 2, 3, 4];
const HAS_DTYPE = 9;

function contentOf(value: unknown, depth = 0): number {
  if (typeof value === 'boolean') return BOOLEANS;
  if (typeof value === 'bigint') return BIGINTS;
  if (typeof value === 'number') return Number.isInteger(value) ? WHOLE : FRACTIONS;
  if (isComplex(value)) return COMPLEX;
  if (!Array.isArray(value)) return isTensor(value) || isList(value) ? HAS_DTYPE : FRACTIONS;
  // `Tensor.from` refuses what nests too deep, and whatever is no number.
  let content = value.length ? BOOLEANS : WHOLE;
  for (let i = 0; i < value.length && depth < MAX_RANK; i++)
    content = Math.max(content, contentOf(value[i], depth + 1));
  return content;
}

function convert(value: unknown, content: number, plain: DType): Tensor {
  if (content === COMPLEX) return Tensor.from(value as Complex, promote(plain, 'complex64'));
  if (content !== HAS_DTYPE) return Tensor.from(value as TensorLike, plain);
  if (isTensor(value)) return value as Tensor;
  // A typed array is copied, so that no result changes with it, and no write reaches it.
  return Array.isArray(value)
    ? Tensor.stack(together(value))
    : Tensor.from(value as TensorLike, { copy: true });
}

/** A tensor as it is. Plain booleans give `bool`, bigints `int64`, numbers `numbers`, and `{ re, im }` its complex twin. */
export function toTensor(value: unknown, numbers: DType = 'fp32'): Tensor {
  const content = contentOf(value);
  const plain = content === BOOLEANS ? 'bool' : content === BIGINTS ? 'int64' : numbers;
  return convert(value, content, plain);
}

/** For indices and counts: plain whole numbers give `int32`. */
export function toIntegers(op: string, name: string, value: unknown): Tensor {
  const content = contentOf(value);
  if (content === FRACTIONS || content === COMPLEX)
    fail('argument', op, `${name} must hold only whole numbers`);
  return toTensor(value, 'int32');
}

/** Tensors of operands that meet in one op. Plain data beside a tensor promotes as numbers do. */
export function together(values: readonly unknown[]): Tensor[] {
  if (values.every((value) => isTensor(value))) return values.slice() as Tensor[];
  const contents = values.map((value) => contentOf(value));
  const typed = values.map((value, i) => (contents[i] === HAS_DTYPE ? toTensor(value) : undefined));
  const dtypes = typed.flatMap((tensor) => tensor?.dtype ?? []);
  const number = contents.includes(FRACTIONS) ? 0.5 : 0;
  const isNeeded = dtypes.length && dtypes.length < values.length;
  const other = contents.includes(COMPLEX) ? 'complex64' : number;
  const plain = isNeeded && promote(dtypes.reduce(promote), other);
  return values.map(
    (value, i) =>
      typed[i] ??
      (plain && contents[i] !== BOOLEANS ? convert(value, contents[i], plain) : toTensor(value)),
  );
}

/** The same for an elementwise op, which takes a plain number as it is, if some operand is a tensor. */
export function operands(values: readonly unknown[]): (Tensor | Scalar)[] {
  const isNumber = (value: unknown) => typeof value === 'number' || typeof value === 'bigint';
  if (values.every(isNumber)) return together(values);
  const tensors = together(values.filter((value) => !isNumber(value)));
  return values.map((value) => (isNumber(value) ? value : (tensors.shift() as Tensor)));
}

/** Plain data takes the dtype of floats beside it, and is otherwise read with all its digits. */
export function withAllDigits(values: unknown[]): Tensor[] {
  const tensors = values.map((value) => toTensor(value, 'fp64'));
  const hasFloats = tensors.some((tensor, i) => hasDtype(values[i]) && isInexact(tensor.dtype));
  return hasFloats
    ? together(values.map((value, i) => (hasDtype(value) ? tensors[i] : value)))
    : tensors;
}

export const hasDtype = (value: unknown): boolean => isTensor(value) || ArrayBuffer.isView(value);

export const hasDoubles = (value: unknown): boolean =>
  isTensor(value) ? isDouble((value as Tensor).dtype) : value instanceof Float64Array;
