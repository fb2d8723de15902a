// The arguments of one call into the engine: descriptors, numbers and lists, written to a static
// area, with heap blocks for what does not fit there. All of it is gone when the call ends.
import { Area, Dtype, Field } from './abi.ts';
import type { Code, Element, Scalar } from './dtypes.ts';
import {
  cells,
  check,
  frameAddress,
  heapArrays,
  heapWords,
  transferAddress,
  wasm,
} from './runtime.ts';
import type { Layout } from './view.ts';

export const DESCRIPTOR_BYTES = Field.end * 4;
// The frame starts with the descriptor that `reserve` fills.
const FIRST_FREE = 128;

/** The running op's name, for messages. */
export let frameOp = '';
let used = FIRST_FREE;
const blocks: number[] = [];

export function openFrame(op: string): void {
  frameOp = op;
}

export function closeFrame(): void {
  used = FIRST_FREE;
  while (blocks.length) wasm.syn_storage_release(blocks.pop() as number);
}

/** A word of a descriptor, as an unsigned number: addresses go past 2 GiB. */
export function field(descriptor: number, word: number): number {
  return heapWords[(descriptor >>> 2) + word] >>> 0;
}

/** Allocates a heap block that the caller owns. Returns a descriptor with its storage and base. */
export function reserve(bytes: number): number {
  check(frameOp, wasm.syn_wasm_reserve(bytes, frameAddress));
  return frameAddress;
}

/** The address of `bytes` of room that lasts until the frame closes. */
export function room(bytes: number): number {
  if (used + bytes <= Area.frame) {
    const address = frameAddress + used;
    used += (bytes + 15) & -16;
    return address;
  }
  return field(holdInFrame(reserve(bytes)), Field.base);
}

/** Keeps the new tensor that a descriptor holds until the frame closes. */
export function holdInFrame(descriptor: number): number {
  blocks.push(field(descriptor, Field.storage));
  return descriptor;
}

export function integers(values: readonly number[]): number {
  const address = room(4 * values.length);
  const words = heapWords;
  for (let i = 0; i < values.length; i++) words[(address >>> 2) + i] = values[i];
  return address;
}

function header(descriptor: number, base: number, dtype: Code, isNumber: number): number {
  const words = heapWords;
  const at = descriptor >>> 2;
  words[at + Field.storage] = 0;
  words[at + Field.base] = base;
  words[at + Field.offset] = 0;
  words[at + Field.dtype] = dtype;
  words[at + Field.isNumber] = isNumber;
  words[at + Field.rank] = 0;
  return descriptor;
}

/** A descriptor for the engine to fill with a new tensor or view. */
export function blank(): number {
  return header(room(DESCRIPTOR_BYTES), 0, Dtype.bool, 0);
}

/** A descriptor of `layout` on the bytes at `base`, which the engine only borrows. */
export function describe(
  layout: Layout,
  base = 0,
  offset = layout.offset,
  descriptor = room(DESCRIPTOR_BYTES),
): number {
  const { shape, strides } = layout;
  header(descriptor, base, layout.dtype, 0);
  const words = heapWords;
  const at = descriptor >>> 2;
  words[at + Field.offset] = offset;
  words[at + Field.rank] = shape.length;
  for (let axis = 0; axis < shape.length; axis++) {
    words[at + Field.shape + axis] = shape[axis];
    words[at + Field.strides + axis] = strides[axis];
  }
  return descriptor;
}

/** Puts a number in the first cell, exactly if 64 bits can hold it. Returns the dtype used. */
export function storeInCell(value: Scalar): Code {
  if (typeof value === 'number') {
    cells[Dtype.fp64][0] = value;
    return Dtype.fp64;
  }
  if (value >= -(2n ** 63n) && value < 2n ** 64n) {
    cells[Dtype.int64][0] = value;
    return value < 2n ** 63n ? Dtype.int64 : Dtype.uint64;
  }
  // Rounding must not bring a value just below the range of int64 back into it.
  return storeInCell(value < 0n ? Math.min(Number(value), -(2 ** 63) - 2048) : Number(value));
}

/** A descriptor of a plain number. */
export function number(value: Element): number {
  const address = room(16);
  const descriptor = room(DESCRIPTOR_BYTES);
  if (typeof value === 'object') {
    heapArrays[Dtype.fp64][address >>> 3] = value.re;
    heapArrays[Dtype.fp64][(address >>> 3) + 1] = value.im;
    return header(descriptor, address, Dtype.complex128, 1);
  }
  const dtype = storeInCell(value);
  heapWords[address >>> 2] = heapWords[transferAddress >>> 2];
  heapWords[(address >>> 2) + 1] = heapWords[(transferAddress >>> 2) + 1];
  return header(descriptor, address, dtype, 1);
}

/** The address of a `double`. */
export function double(value: number): number {
  return field(number(value), Field.base);
}

/** A descriptor's words, for a struct that holds a tensor. */
export function wordsOf(descriptor: number): number[] {
  const words = new Array<number>(Field.end);
  for (let i = 0; i < Field.end; i++) words[i] = heapWords[(descriptor >>> 2) + i];
  return words;
}

function isDescribed({ dtype, offset, shape, strides }: Layout, at: number): boolean {
  const words = heapWords;
  if (words[at + Field.rank] !== shape.length || words[at + Field.dtype] !== dtype) return false;
  for (let axis = 0; axis < shape.length; axis++) {
    if (words[at + Field.shape + axis] !== shape[axis]) return false;
    if (words[at + Field.strides + axis] !== strides[axis]) return false;
  }
  return words[at + Field.offset] === offset;
}

/** One step of a hash, whose top bits are the best. */
export const mix = (hash: number, word: number): number =>
  Math.imul((hash ^ word) + (hash >>> 15), 0x9e3779b1);

// Layouts never change, so equal ones are mostly one object, which derive.ts relies on for speed.
const recentLayouts = new Array<Layout | undefined>(256).fill(undefined);

export function readLayout(descriptor: number): Layout {
  const words = heapWords;
  const at = descriptor >>> 2;
  const rank = words[at + Field.rank];
  let hash = mix(mix(1, words[at + Field.dtype]), words[at + Field.offset]);
  for (let axis = 0; axis < rank; axis++)
    hash = mix(mix(hash, words[at + Field.shape + axis]), words[at + Field.strides + axis]);
  const known = recentLayouts[hash >>> 24];
  if (known && isDescribed(known, at)) return known;
  const shape = new Array<number>(rank);
  const strides = new Array<number>(rank);
  let size = 1;
  let isDense = true;
  for (let axis = rank - 1; axis >= 0; axis--) {
    shape[axis] = words[at + Field.shape + axis];
    strides[axis] = words[at + Field.strides + axis];
    isDense &&= shape[axis] === 1 || strides[axis] === size;
    size *= shape[axis];
  }
  const dtype = words[at + Field.dtype] as Code;
  const offset = words[at + Field.offset];
  const isContiguous = isDense || size === 0;
  // Cut to 30 bits, which every JavaScript engine stores unboxed.
  const layout = { dtype, shape, strides, offset, size, isContiguous, hash: hash >>> 2 };
  recentLayouts[hash >>> 24] = layout;
  return layout;
}
