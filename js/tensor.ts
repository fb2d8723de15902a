/// <reference lib="esnext.disposable" preserve="true" />

import { elementOf, limitArguments } from './arguments.ts';
import {
  type ArrayOf,
  type Complex,
  type Copy,
  type DType,
  type DTypeLike,
  type DTypeName,
  NAMES,
  type Scalar,
  type TypedArray,
  WIDTHS,
} from './engine/dtypes.ts';
import { fail, show } from './engine/errors.ts';
import { refuseWhileLent } from './engine/runtime.ts';
import { isView, release, type View } from './engine/view.ts';
import { anyViewOf, attach, viewOf, wrapWith } from './handle.ts';
import { apply } from './op/apply.ts';
import { getElement, getItem, setElement } from './ops/elements.ts';
import { ops } from './ops/index.ts';
import { inspect } from './ops/print.ts';
import { track } from './scope.ts';
import type {
  Axes,
  ComplexLike,
  FromOptions,
  NestedComplex,
  NestedValues,
  PadWidths,
  Payload,
  SerializedTensor,
  SliceSpec,
  TensorLike,
} from './types.ts';

/** A tensor, or a plain number, which takes the tensor's dtype. */
export type Operand = Tensor | number | bigint;

export interface OutOptions {
  /** A tensor of exactly the result's shape and dtype, to write to and return. */
  out?: Tensor;
}

export interface ReduceOptions extends OutOptions {
  /** Keeps each reduced axis, with size 1. */
  keepDims?: boolean;
}

export interface VarianceOptions extends ReduceOptions {
  /** The divisor is the count less this. The default is 0. */
  ddof?: number;
}

export interface CastOptions {
  /** Copies even if the tensor has that dtype already. */
  copy?: boolean;
  /** For an integer dtype: rounds to nearest even, and stops at the limits. NaN gives 0. */
  saturate?: boolean;
}

export interface SortOptions {
  /** Puts the largest first. Equal elements still keep their order. */
  descending?: boolean;
}

export interface TopOptions {
  /** If false, gives the `k` smallest elements, smallest first. */
  largest?: boolean;
}

/** An integer tensor, or whole numbers in arrays. Negative ones count from the end. */
export type Indices = Tensor | TensorLike;

const NONE: readonly unknown[] = [];

function data(this: Tensor): TypedArray {
  return apply(ops.data, this, NONE);
}

// Makes an enumerable accessor in two thirds of the time that Object.defineProperty takes.
const { __defineGetter__: defineGetter } = Object.prototype as {
  __defineGetter__(name: string, getter: () => unknown): void;
};

// Safari lacks the symbol, and there compilers of `using` look for the registered one.
const dispose: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose');

/** An n-dimensional array. Every op is synchronous, and nothing needs to be disposed. */
export class Tensor {
  // ── Properties

  /**
   * The elements in row-major order. Live: writes reach the tensor and its views. Ops on such a
   * tensor copy their input in, so prefer `toTypedArray()` for reading. Needs a contiguous tensor.
   */
  declare readonly data: TypedArray;
  /** The size of each axis. */
  declare readonly shape: number[];
  /** The element type. */
  declare readonly dtype: DType;

  private constructor(view: View) {
    if (!isView(view)) {
      fail(
        'argument',
        'Tensor',
        'the constructor is private; use Tensor.from(data, dtype, { shape })',
      );
    }
    defineGetter.call(this, 'data', data);
    this.shape = view.layout.shape.slice();
    this.dtype = NAMES[view.layout.dtype];
    attach(this, this.shape, view);
    track(view);
  }

  static {
    wrapWith((view) => new Tensor(view));
    // Vue's own mark for what it must not watch deeply, as reading `data` exposes a tensor or throws.
    Object.setPrototypeOf(
      Tensor.prototype,
      Object.create(Object.prototype, { __v_skip: { value: true } }),
    );
  }

  /** The number of elements. */
  get size(): number {
    return anyViewOf('size', this).layout.size;
  }

  /** The number of axes. */
  get ndim(): number {
    return anyViewOf('ndim', this).layout.shape.length;
  }

  /** The bytes that the elements take: 2 each for halves, and 1 for `int4` and `bool`. */
  get byteSize(): number {
    return this.size * WIDTHS[anyViewOf('byteSize', this).layout.dtype];
  }

  /** The step of each axis, in elements. */
  get strides(): number[] {
    return [...anyViewOf('strides', this).layout.strides];
  }

  /** Whether the elements lie in row-major order with no gaps. */
  get isContiguous(): boolean {
    return anyViewOf('isContiguous', this).layout.isContiguous;
  }

  // ── Create

  /**
   * From nested arrays (`fp32` by default), or from a typed array, which the tensor aliases unless
   * `dtype` differs or `copy` is set. A value that does not fit an integer dtype is an error.
   * For a complex dtype, a typed array holds the parts in turn.
   */
  static from(data: ComplexLike, dtype?: DTypeLike | FromOptions, options?: FromOptions): Tensor {
    return apply(ops.from, undefined, arguments);
  }

  /** All zeros. */
  static zeros(shape: readonly number[], dtype?: DTypeLike): Tensor {
    return apply(ops.zeros, undefined, arguments);
  }

  /** All ones. */
  static ones(shape: readonly number[], dtype?: DTypeLike): Tensor {
    return apply(ops.ones, undefined, arguments);
  }

  /** All zeros: nothing here is ever uninitialised. */
  static empty(shape: readonly number[], dtype?: DTypeLike): Tensor {
    return apply(ops.empty, undefined, arguments);
  }

  /** `value` in every element. */
  static full(shape: readonly number[], value: Scalar | Complex, dtype?: DTypeLike): Tensor {
    return apply(ops.full, undefined, arguments);
  }

  /** A 0-d tensor. */
  static scalar(value: Scalar | Complex, dtype?: DTypeLike): Tensor {
    return apply(ops.scalar, undefined, arguments);
  }

  /** From `start` up to but not including `stop`. With one number, that is `stop`. The dtype may come early. */
  static arange(
    start: Scalar,
    stop?: Scalar | DTypeLike,
    step?: Scalar | DTypeLike,
    dtype?: DTypeLike,
  ): Tensor {
    return apply(ops.arange, undefined, arguments);
  }

  /** `count` evenly spaced values from `start` to `stop`, both included. */
  static linspace(
    start: number,
    stop: number,
    count?: number | { dtype: DTypeName },
    dtype?: DTypeLike,
  ): Tensor {
    return apply(ops.linspace, undefined, arguments);
  }

  /** The `n` × `n` identity matrix. */
  static eye(n: number, dtype?: DTypeLike): Tensor {
    return apply(ops.eye, undefined, arguments);
  }

  /** A copy of row-major, little-endian bytes. */
  static fromBytes(
    bytes: ArrayBufferView | ArrayBufferLike,
    shape: readonly number[],
    dtype?: DTypeLike,
  ): Tensor {
    return apply(ops.fromBytes, undefined, arguments);
  }

  /** Reads a payload from `serialize()` or from the SDK. */
  static deserialize(payload: Payload): Tensor {
    return apply(ops.deserialize, undefined, arguments);
  }

  // ── Random

  /** Uniform on [0, 1) for floats, and over the whole range for integers. */
  static random(shape: readonly number[], dtype?: DTypeLike): Tensor {
    return apply(ops.random, undefined, arguments);
  }

  /** Standard normal. Integers are rounded and clamped, `int8` after scaling by 50. */
  static randn(shape: readonly number[], dtype?: DTypeLike): Tensor {
    return apply(ops.randn, undefined, arguments);
  }

  /** Uniform on [low, high), for integer dtypes too. */
  static uniform(
    shape: readonly number[],
    low?: Scalar | { dtype: DTypeName },
    high?: Scalar | { dtype: DTypeName },
    dtype?: DTypeLike,
  ): Tensor {
    return apply(ops.uniform, undefined, arguments);
  }

  /** Normal. Integers are rounded and clamped. */
  static normal(
    shape: readonly number[],
    mean?: number | { dtype: DTypeName },
    std?: number | { dtype: DTypeName },
    dtype?: DTypeLike,
  ): Tensor {
    return apply(ops.normal, undefined, arguments);
  }

  /** 1 with probability `p`, and else 0. */
  static bernoulli(
    shape: readonly number[],
    p?: number | { dtype: DTypeName },
    dtype?: DTypeLike,
  ): Tensor {
    return apply(ops.bernoulli, undefined, arguments);
  }

  /** 0 to `n - 1` in random order, as `int32`. */
  static randperm(n: number): Tensor {
    return apply(ops.randperm, undefined, arguments);
  }

  /** Draws `count` `int32` indices, with replacement, from each row of weights along the last axis. */
  multinomial(count?: number): Tensor {
    return apply(ops.multinomial, this, arguments);
  }

  // ── Read and write

  /** One element. A negative index is out of bounds. */
  get(...index: number[]): Scalar;
  /** The same, where `T` names the result: `z.get<Complex>(0)`. */
  get<T extends Scalar | Complex>(...index: number[]): T;
  get(...index: number[]): Scalar | Complex {
    return getElement(viewOf('get', this), index);
  }

  /** Writes one element. Integers truncate and wrap, as in a typed array. */
  set(value: Scalar | Complex, ...index: number[]): void {
    setElement(viewOf('set', this), elementOf('set', value), index);
  }

  /** The value of a tensor with one element. */
  item(): Scalar;
  /** The same, where `T` names the result: `t.sum().item<number>() / 2`. */
  item<T extends Scalar | Complex>(): T;
  item(): Scalar | Complex {
    limitArguments('item', 0, arguments);
    return getItem(viewOf('item', this));
  }

  /** Nested arrays; a 0-d tensor gives its value. */
  toArray(): NestedValues;
  /** The same, where `T` names the result: `t.toArray<number[][]>()`. */
  toArray<T extends NestedValues | NestedComplex>(): T;
  toArray(): NestedValues {
    return apply(ops.toArray, this, arguments);
  }

  /** A copy of the elements in row-major order, converted as by `to`. Halves give a `Float32Array`. */
  toTypedArray<Name extends DTypeName>(dtype: DTypeLike<Name>): ArrayOf<Name>;
  /** The same, in the tensor's own dtype. */
  toTypedArray(): Copy<TypedArray>;
  toTypedArray(): TypedArray {
    return apply(ops.toTypedArray, this, arguments);
  }

  /** A copy of the row-major, little-endian bytes. */
  toBytes(): Copy<Uint8Array> {
    return apply(ops.toBytes, this, arguments);
  }

  /**
   * Lends `use` a contiguous tensor's storage with no copy, halves as a `Uint16Array`. The array
   * must not outlive the call, and tensor calls inside it throw.
   */
  borrow<T>(use: (elements: TypedArray) => T): T {
    return apply(ops.borrow, this, arguments);
  }

  /** The SDK's wire format. */
  serialize(): SerializedTensor {
    return apply(ops.serialize, this, arguments);
  }

  /** As `serialize()`, for `JSON.stringify`. */
  toJSON(): SerializedTensor {
    return apply(ops.serialize, this, NONE);
  }

  /** The elements, laid out as NumPy prints them, and shortened when there are many. */
  toString(): string {
    return apply(ops.toString, this, arguments);
  }

  /** @internal A 0-d tensor is its value where JavaScript asks for a number. `+` asks for none. */
  [Symbol.toPrimitive](hint: string): string | Scalar {
    if (hint !== 'number') return this.toString();
    if (this.ndim)
      fail(
        'argument',
        'Tensor',
        'a tensor with axes is not a number; use item(), or methods such as lt()',
      );
    const value = this.item<Scalar | Complex>();
    if (typeof value === 'object')
      fail('dtype', 'Tensor', 'a complex tensor is not a number; use item(), or abs()');
    // A sum of integers is 64 bits wide, and should still mix with numbers where that is exact.
    return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  }

  /** @internal What Node's `console.log` shows. */
  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return inspect(this);
  }

  /** Views along axis 0. */
  *[Symbol.iterator](): IterableIterator<Tensor> {
    const { shape } = viewOf('iterate', this).layout;
    if (!shape.length) fail('shape', 'iterate', 'a 0-d tensor has no axis to go along; use item()');
    for (let i = 0; i < shape[0]; i++) yield this.slice(i);
  }

  // ── Views

  /** The same elements in a new shape, which may hold one -1. Copies only when it must. */
  reshape(shape: readonly number[]): Tensor {
    return apply(ops.reshape, this, arguments);
  }

  /** Reorders the axes. */
  permute(axes: readonly number[]): Tensor {
    return apply(ops.permute, this, arguments);
  }

  /** Swaps two axes. With no arguments, reverses them all. */
  transpose(first?: number, second?: number): Tensor {
    return apply(ops.transpose, this, arguments);
  }

  /** The axes reversed: a matrix's transpose. */
  get T(): Tensor {
    return apply(ops.transpose, this, NONE);
  }

  /** The last two axes swapped: the transpose of each matrix in a batch. */
  get mT(): Tensor {
    const { shape } = anyViewOf('mT', this).layout;
    if (shape.length < 2) fail('shape', 'mT', `needs at least 2 axes, not shape ${show(shape)}`);
    return apply(ops.transpose, this, [-2, -1]);
  }

  /** NumPy's basic indexing, one spec per axis: `t.slice(0, '1:5', '::-1')`. */
  slice(...specs: SliceSpec[]): Tensor {
    return apply(ops.slice, this, arguments);
  }

  /** Joins the axes from `start` to `end`, both included, or all of them. Copies only when it must. */
  flatten(start?: number, end?: number): Tensor {
    return apply(ops.flatten, this, arguments);
  }

  /** Drops the given axes of size 1, or all of them. */
  squeeze(axis?: Axes): Tensor {
    return apply(ops.squeeze, this, arguments);
  }

  /** Inserts an axis of size 1. */
  unsqueeze(axis: number): Tensor {
    return apply(ops.unsqueeze, this, arguments);
  }

  /** Reverses the given axes, or all of them. */
  flip(axes?: Axes): Tensor {
    return apply(ops.flip, this, arguments);
  }

  /** Broadcasts to `shape` with no copy; -1 keeps a size. */
  expand(shape: readonly number[]): Tensor {
    return apply(ops.expand, this, arguments);
  }

  /** Sliding windows of `size` along `axis`, `step` apart. The window is a new last axis. */
  unfold(axis: number, size: number, step?: number): Tensor {
    return apply(ops.unfold, this, arguments);
  }

  /** Cuts `axis` into a number of equal parts, or into parts of the given sizes. */
  split(countOrSizes: number | readonly number[], axis?: number): Tensor[] {
    return apply(ops.split, this, arguments);
  }

  /** Any layout within the storage. `offset` counts from this tensor's first element. */
  asStrided(shape: readonly number[], strides: readonly number[], offset?: number): Tensor {
    return apply(ops.asStrided, this, arguments);
  }

  // ── Copy

  /** As another dtype; `this` if it has that dtype, unless `copy` is set. Integers wrap, unless `saturate` is. */
  to(dtype: DTypeName | ({ dtype: DTypeName } & CastOptions), options?: CastOptions): Tensor {
    return apply(ops.to, this, arguments);
  }

  /** A contiguous copy. */
  clone(): Tensor {
    return apply(ops.clone, this, arguments);
  }

  /** A new handle on the same storage if this is contiguous, and else a contiguous copy. */
  contiguous(): Tensor {
    return apply(ops.contiguous, this, arguments);
  }

  /** Joins tensors along an existing axis. */
  static concat(tensors: readonly Tensor[], axis?: number): Tensor {
    return apply(ops.concat, undefined, arguments);
  }

  /** Joins tensors of one shape along a new axis. */
  static stack(tensors: readonly Tensor[], axis?: number): Tensor {
    return apply(ops.stack, undefined, arguments);
  }

  /** Repeats the whole tensor along each axis. */
  tile(reps: number | readonly number[]): Tensor {
    return apply(ops.tile, this, arguments);
  }

  /** Pads with `value`. `widths` is as NumPy's: a number, `[before, after]`, or one such pair per axis. */
  pad(widths: PadWidths, value?: Scalar | Complex): Tensor {
    return apply(ops.pad, this, arguments);
  }

  /** Zeroes each matrix above its diagonal `k`. */
  tril(k?: number): Tensor {
    return apply(ops.tril, this, arguments);
  }

  /** Zeroes each matrix below its diagonal `k`. */
  triu(k?: number): Tensor {
    return apply(ops.triu, this, arguments);
  }

  // ── In place

  /** Writes `source`, broadcast and cast, into this tensor. The two may overlap. */
  assign(source: Operand | Complex): this {
    return apply(ops.assign, this, arguments);
  }

  /** Writes `value` into every element. */
  fill(value: Scalar | Complex): this {
    return apply(ops.fill, this, arguments);
  }

  // ── Arithmetic

  /** `this + other`. */
  add(other: Operand | Complex, options?: OutOptions): Tensor {
    return apply(ops.add, this, arguments);
  }

  /** `this - other`. */
  sub(other: Operand | Complex, options?: OutOptions): Tensor {
    return apply(ops.sub, this, arguments);
  }

  /** `this * other`. */
  mul(other: Operand | Complex, options?: OutOptions): Tensor {
    return apply(ops.mul, this, arguments);
  }

  /** `this / other`; integers give `fp32`. */
  div(other: Operand | Complex, options?: OutOptions): Tensor {
    return apply(ops.div, this, arguments);
  }

  /** The quotient, rounded down. An integer divided by zero gives 0. */
  floorDiv(other: Operand, options?: OutOptions): Tensor {
    return apply(ops.floorDiv, this, arguments);
  }

  /** The quotient, rounded towards zero. An integer divided by zero gives 0. */
  truncDiv(other: Operand, options?: OutOptions): Tensor {
    return apply(ops.truncDiv, this, arguments);
  }

  /** The remainder of `floorDiv`, which has the sign of `other`. */
  mod(other: Operand, options?: OutOptions): Tensor {
    return apply(ops.mod, this, arguments);
  }

  /** `this ** other`. A negative integer exponent of an integer is an error. */
  pow(other: Operand | Complex, options?: OutOptions): Tensor {
    return apply(ops.pow, this, arguments);
  }

  /** The smaller of each pair, or NaN if either is. */
  minimum(other: Operand, options?: OutOptions): Tensor {
    return apply(ops.minimum, this, arguments);
  }

  /** The larger of each pair, or NaN if either is. */
  maximum(other: Operand, options?: OutOptions): Tensor {
    return apply(ops.maximum, this, arguments);
  }

  /** The angle of the point (`other`, `this`), in radians. */
  atan2(other: Operand, options?: OutOptions): Tensor {
    return apply(ops.atan2, this, arguments);
  }

  /** `-this`. */
  neg(options?: OutOptions): Tensor {
    return apply(ops.neg, this, arguments);
  }

  /** The absolute value. */
  abs(options?: OutOptions): Tensor {
    return apply(ops.abs, this, arguments);
  }

  /** -1, 0 or 1, or NaN for NaN. */
  sign(options?: OutOptions): Tensor {
    return apply(ops.sign, this, arguments);
  }

  /** `this * this`. */
  square(options?: OutOptions): Tensor {
    return apply(ops.square, this, arguments);
  }

  /** The square root. */
  sqrt(options?: OutOptions): Tensor {
    return apply(ops.sqrt, this, arguments);
  }

  /** `1 / sqrt(this)`. */
  rsqrt(options?: OutOptions): Tensor {
    return apply(ops.rsqrt, this, arguments);
  }

  /** `1 / this`; integers give `fp32`. */
  reciprocal(options?: OutOptions): Tensor {
    return apply(ops.reciprocal, this, arguments);
  }

  /** `e ** this`. */
  exp(options?: OutOptions): Tensor {
    return apply(ops.exp, this, arguments);
  }

  /** `exp(this) - 1`, accurate near zero. */
  expm1(options?: OutOptions): Tensor {
    return apply(ops.expm1, this, arguments);
  }

  /** The natural logarithm. */
  log(options?: OutOptions): Tensor {
    return apply(ops.log, this, arguments);
  }

  /** `log(1 + this)`, accurate near zero. */
  log1p(options?: OutOptions): Tensor {
    return apply(ops.log1p, this, arguments);
  }

  /** The logarithm to base 2. */
  log2(options?: OutOptions): Tensor {
    return apply(ops.log2, this, arguments);
  }

  /** The sine of radians. */
  sin(options?: OutOptions): Tensor {
    return apply(ops.sin, this, arguments);
  }

  /** The cosine of radians. */
  cos(options?: OutOptions): Tensor {
    return apply(ops.cos, this, arguments);
  }

  /** The tangent of radians. */
  tan(options?: OutOptions): Tensor {
    return apply(ops.tan, this, arguments);
  }

  /** The hyperbolic tangent. */
  tanh(options?: OutOptions): Tensor {
    return apply(ops.tanh, this, arguments);
  }

  /** The error function. */
  erf(options?: OutOptions): Tensor {
    return apply(ops.erf, this, arguments);
  }

  /** Rounds down. */
  floor(options?: OutOptions): Tensor {
    return apply(ops.floor, this, arguments);
  }

  /** Rounds up. */
  ceil(options?: OutOptions): Tensor {
    return apply(ops.ceil, this, arguments);
  }

  /** Rounds to the nearest whole number, halves to even. */
  round(options?: OutOptions): Tensor {
    return apply(ops.round, this, arguments);
  }

  /** Rounds towards zero. */
  trunc(options?: OutOptions): Tensor {
    return apply(ops.trunc, this, arguments);
  }

  /** Limits to [min, max]; either may be `null`. */
  clamp(min: Operand | null, max?: Operand | null | OutOptions, options?: OutOptions): Tensor {
    return apply(ops.clamp, this, arguments);
  }

  // ── Compare

  /** `this == other`, as `bool`. */
  eq(other: Operand | Complex, options?: OutOptions): Tensor {
    return apply(ops.eq, this, arguments);
  }

  /** `this != other`, as `bool`. */
  ne(other: Operand | Complex, options?: OutOptions): Tensor {
    return apply(ops.ne, this, arguments);
  }

  /** `this < other`, as `bool`. */
  lt(other: Operand, options?: OutOptions): Tensor {
    return apply(ops.lt, this, arguments);
  }

  /** `this <= other`, as `bool`. */
  le(other: Operand, options?: OutOptions): Tensor {
    return apply(ops.le, this, arguments);
  }

  /** `this > other`, as `bool`. */
  gt(other: Operand, options?: OutOptions): Tensor {
    return apply(ops.gt, this, arguments);
  }

  /** `this >= other`, as `bool`. */
  ge(other: Operand, options?: OutOptions): Tensor {
    return apply(ops.ge, this, arguments);
  }

  /** Whether both are nonzero. */
  logicalAnd(other: Operand | Complex, options?: OutOptions): Tensor {
    return apply(ops.logicalAnd, this, arguments);
  }

  /** Whether either is nonzero. */
  logicalOr(other: Operand | Complex, options?: OutOptions): Tensor {
    return apply(ops.logicalOr, this, arguments);
  }

  /** Whether exactly one is nonzero. */
  logicalXor(other: Operand | Complex, options?: OutOptions): Tensor {
    return apply(ops.logicalXor, this, arguments);
  }

  /** Whether the element is zero. */
  logicalNot(options?: OutOptions): Tensor {
    return apply(ops.logicalNot, this, arguments);
  }

  /** Whether the element is NaN. */
  isNaN(options?: OutOptions): Tensor {
    return apply(ops.isNaN, this, arguments);
  }

  /** Whether the element is neither NaN nor infinite. */
  isFinite(options?: OutOptions): Tensor {
    return apply(ops.isFinite, this, arguments);
  }

  /** `a` where `mask` is nonzero, and `b` elsewhere. */
  static where(
    mask: Tensor,
    a: Operand | Complex,
    b: Operand | Complex,
    options?: OutOptions,
  ): Tensor {
    return apply(ops.where, undefined, arguments);
  }

  /** A copy with `value` where `mask`, which broadcasts to this tensor, is nonzero. */
  maskedFill(mask: Tensor, value: Operand | Complex, options?: OutOptions): Tensor {
    return apply(ops.maskedFill, this, arguments);
  }

  /** Whether shapes and values are the same. NaN equals nothing. */
  equals(other: Operand | Complex): boolean {
    return apply(ops.equals, this, arguments);
  }

  /** Whether `|this - other| <= atol + rtol * |other|` throughout. The defaults are 1e-5 and 1e-8. */
  allClose(other: Operand | Complex, options?: { rtol?: number; atol?: number }): boolean {
    return apply(ops.allClose, this, arguments);
  }

  // ── Bits

  /** `this & other`. */
  bitwiseAnd(other: Operand, options?: OutOptions): Tensor {
    return apply(ops.bitwiseAnd, this, arguments);
  }

  /** `this | other`. */
  bitwiseOr(other: Operand, options?: OutOptions): Tensor {
    return apply(ops.bitwiseOr, this, arguments);
  }

  /** `this ^ other`. */
  bitwiseXor(other: Operand, options?: OutOptions): Tensor {
    return apply(ops.bitwiseXor, this, arguments);
  }

  /** `this << other`. A count outside the dtype's width gives 0. */
  shiftLeft(other: Operand, options?: OutOptions): Tensor {
    return apply(ops.shiftLeft, this, arguments);
  }

  /** `this >> other`, keeping the sign. A count outside the dtype's width shifts everything out. */
  shiftRight(other: Operand, options?: OutOptions): Tensor {
    return apply(ops.shiftRight, this, arguments);
  }

  /** `~this`. */
  bitwiseNot(options?: OutOptions): Tensor {
    return apply(ops.bitwiseNot, this, arguments);
  }

  // ── Reduce

  /** The sum: pairwise for floats, 64-bit for integers and `int32` for `bool`. */
  sum(axis?: Axes | null | ReduceOptions, options?: ReduceOptions): Tensor {
    return apply(ops.sum, this, arguments);
  }

  /** The product: 64-bit for integers. */
  prod(axis?: Axes | null | ReduceOptions, options?: ReduceOptions): Tensor {
    return apply(ops.prod, this, arguments);
  }

  /** The average; integers give `fp32`. */
  mean(axis?: Axes | null | ReduceOptions, options?: ReduceOptions): Tensor {
    return apply(ops.mean, this, arguments);
  }

  /** The smallest element, or NaN if there is one. */
  min(axis?: Axes | null | ReduceOptions, options?: ReduceOptions): Tensor {
    return apply(ops.min, this, arguments);
  }

  /** The largest element, or NaN if there is one. */
  max(axis?: Axes | null | ReduceOptions, options?: ReduceOptions): Tensor {
    return apply(ops.max, this, arguments);
  }

  /** The variance. */
  var(axis?: Axes | null | VarianceOptions, options?: VarianceOptions): Tensor {
    return apply(ops.var, this, arguments);
  }

  /** The standard deviation. */
  std(axis?: Axes | null | VarianceOptions, options?: VarianceOptions): Tensor {
    return apply(ops.std, this, arguments);
  }

  /** The square root of the sum of squares. */
  norm(axis?: Axes | null | ReduceOptions, options?: ReduceOptions): Tensor {
    return apply(ops.norm, this, arguments);
  }

  /** Whether some element is nonzero. */
  any(axis?: Axes | null | ReduceOptions, options?: ReduceOptions): Tensor {
    return apply(ops.any, this, arguments);
  }

  /** Whether every element is nonzero. */
  all(axis?: Axes | null | ReduceOptions, options?: ReduceOptions): Tensor {
    return apply(ops.all, this, arguments);
  }

  /** The index of the first smallest element or NaN; with no axis, in row-major order. */
  argmin(axis?: number | null | ReduceOptions, options?: ReduceOptions): Tensor {
    return apply(ops.argmin, this, arguments);
  }

  /** The index of the first largest element or NaN; with no axis, in row-major order. */
  argmax(axis?: number | null | ReduceOptions, options?: ReduceOptions): Tensor {
    return apply(ops.argmax, this, arguments);
  }

  // ── Scan and order

  /** Running sums, in the dtype of `sum`. */
  cumsum(axis?: number): Tensor {
    return apply(ops.cumsum, this, arguments);
  }

  /** Running products, in the dtype of `prod`. */
  cumprod(axis?: number): Tensor {
    return apply(ops.cumprod, this, arguments);
  }

  /** Running minima. A NaN stays to the end. */
  cummin(axis?: number): Tensor {
    return apply(ops.cummin, this, arguments);
  }

  /** Running maxima. A NaN stays to the end. */
  cummax(axis?: number): Tensor {
    return apply(ops.cummax, this, arguments);
  }

  /** Stable, and ascending unless `descending` is set. NaN counts as largest. */
  sort(axis?: number | SortOptions, options?: SortOptions): Tensor {
    return apply(ops.sort, this, arguments);
  }

  /** The `int32` indices that would sort the axis. */
  argsort(axis?: number | SortOptions, options?: SortOptions): Tensor {
    return apply(ops.argsort, this, arguments);
  }

  /** The `k` largest elements, largest first. NaN counts as largest, and ties go to the lower index. */
  topk(
    k: number,
    axis?: number | TopOptions,
    options?: TopOptions,
  ): { values: Tensor; indices: Tensor } {
    return apply(ops.topk, this, arguments);
  }

  // ── Select and index

  /** The `int32` indices of the nonzero elements, as [count, ndim]. */
  nonzero(): Tensor {
    return apply(ops.nonzero, this, arguments);
  }

  /** The elements where `mask`, which broadcasts with this tensor, is nonzero, along one axis. */
  maskedSelect(mask: Tensor): Tensor {
    return apply(ops.maskedSelect, this, arguments);
  }

  /** How often each value of a 1-d integer tensor occurs, as at least `length` `int32` counts. */
  bincount(length?: number): Tensor {
    return apply(ops.bincount, this, arguments);
  }

  /** Picks along `axis`, which the shape of `indices` replaces. */
  take(indices: Indices, axis?: number): Tensor {
    return apply(ops.take, this, arguments);
  }

  /** A copy with slice `i` of `source` added to slice `indices[i]`. */
  indexAdd(indices: Indices, source: Operand | Complex, axis?: number): Tensor {
    return apply(ops.indexAdd, this, arguments);
  }

  /** For axis 0: `result[i][j] = this[indices[i][j]][j]`. */
  gather(indices: Indices, axis?: number): Tensor {
    return apply(ops.gather, this, arguments);
  }

  /** A copy with, for axis 0, `result[indices[i][j]][j] = source[i][j]`. The last write wins. */
  scatter(indices: Indices, source: Operand | Complex, axis?: number): Tensor {
    return apply(ops.scatter, this, arguments);
  }

  /** As `scatter`, but adds. */
  scatterAdd(indices: Indices, source: Operand | Complex, axis?: number): Tensor {
    return apply(ops.scatterAdd, this, arguments);
  }

  // ── Matmul

  /** The matrix product, with NumPy's rules for 1-d operands and for batches. */
  matmul(other: Tensor, options?: OutOptions): Tensor {
    return apply(ops.matmul, this, arguments);
  }

  // ── Lifetime

  /** Frees the storage now, unless a view still uses it. Optional; a second call is harmless. */
  dispose(): void {
    // It ignores arguments, as clean-up is often an event's listener and must not throw.
    refuseWhileLent('dispose');
    release(anyViewOf('dispose', this));
  }

  /** As `dispose()`, for `using`. */
  [dispose](): void {
    this.dispose();
  }

  /** Spares this tensor when its `scope` ends. */
  keep(): this {
    limitArguments('keep', 0, arguments);
    viewOf('keep', this).isKept = true;
    return this;
  }
}
