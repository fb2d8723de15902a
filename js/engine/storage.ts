import { fromSnapshot } from '#platform';
import { type Code, PARTS, partOf, type TypedArray, WIDTHS } from './dtypes.ts';
import type { View } from './view.ts';

/** Storage that a user's typed array holds. */
export interface Exposure {
  /** The user's own object, which `.data` gives back. */
  readonly array: TypedArray;
  /** The dtype of the array's elements: fp32 for a half tensor's, for instance. */
  readonly dtype: Code;
  /** The same memory through arrays of this realm that neither clamp nor track a buffer's length. */
  readonly elements: TypedArray;
  readonly bytes: Uint8Array;
}

/** Stands for the tapes that have saved a storage, and so need it to stay as it is. */
export interface Keeper {
  /** While there are any, the storage's lease does not end. */
  pins: number;
  /** Goes up with each write. */
  version: number;
  /** Before the user gets the memory itself. */
  beforeLending(view: View): void;
}

/** The elements behind a tensor and its views: resident, parked or exposed (see docs/memory.md). */
export class Storage {
  /** Complex elements count as their parts here, so that real and complex views can share them. */
  readonly dtype: Code;
  readonly length: number;
  readonly byteLength: number;
  /** How many views have not been disposed. */
  references = 0;

  /** While resident: where the bytes are in the heap, and the engine's handle on them. Else 0. */
  address = 0;
  block = 0;
  /** While parked: its bytes, or the same in a form that is faster to make. A tiny result has words. */
  bytes: Uint8Array | string | null = null;
  words: number[] | null = null;
  exposure: Exposure | null = null;
  keeper: Keeper | null = null;

  // The books of residency.ts.
  position = -1;
  lastUse = 0;
  lease = 0;
  isFinalized = false;
  isYoung = false;
  /** A set that must forget it when it leaves the heap, so as not to keep its bytes alive. */
  listedIn: Set<Storage> | null = null;
  isPinned = false;

  constructor(dtype: Code, length: number) {
    this.dtype = partOf(dtype);
    this.length = length * PARTS[dtype];
    this.byteLength = length * WIDTHS[dtype];
  }

  /** The bytes of a parked storage, in whichever form they were; null in the other states. */
  get parked(): Uint8Array | null {
    if (this.words)
      this.parked = new Uint8Array(new Int32Array(this.words).buffer.slice(0, this.byteLength));
    else if (typeof this.bytes === 'string') this.bytes = fromSnapshot(this.bytes);
    return this.bytes as Uint8Array | null;
  }

  set parked(bytes: Uint8Array | null) {
    this.bytes = bytes;
    this.words = null;
  }
}

export function countWrite({ keeper }: Storage): void {
  if (keeper) keeper.version++;
}
