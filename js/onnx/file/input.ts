// A file that is seen through a window, so that its weights go to the heap and are held nowhere else.
import { newBytes, pin, Tensor, viewOf, withBytes } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import type { Reading } from '../../io/reading.ts';
import type { ByteSource } from '../../platform/files.ts';
import { widthOf } from '../dtypes.ts';
import { BYTES, corrupt, type Message, Reader, truncated } from './wire.ts';

/** A value up to this long is read whole. */
export const WINDOW_BYTES = 2 ** 15;
/** Small, since each window stays for as long as any tensor in it. */
const LEAST_WINDOW_BYTES = 2 ** 12;
const PIECE_BYTES = 2 ** 18;
/** The longest number and length of a field. */
const HEAD_BYTES = 20;
const OP = 'reading';

/** All of a file's bytes, or what is known of those that will arrive. */
export type Contents = Uint8Array | Pick<ByteSource, 'size' | 'expectedSize'>;

export class Input {
  readonly #size: number;
  /** Memory is set aside on the word of a length only if that ends before this. */
  readonly #likelySize: number;
  #window: Reader;
  /** Of the window in the file. */
  #offset = 0;
  #hasEnded: boolean;
  #piece: Uint8Array | undefined;

  /** The tensors that it makes are added to `made`, whose owner disposes of them. */
  constructor(
    contents: Contents,
    readonly made: Tensor[],
  ) {
    const isWhole = ArrayBuffer.isView(contents);
    const { size, expectedSize = 0 } = isWhole ? { size: contents.length } : contents;
    this.#size = size ?? Infinity;
    this.#likelySize = size ?? expectedSize;
    this.#window = new Reader(isWhole ? contents : new Uint8Array());
    this.#hasEnded = isWhole;
  }

  get position(): number {
    return this.#offset + this.#window.pos;
  }

  get #held(): number {
    return this.#window.length - this.#window.pos;
  }

  #isLikely(length: number): boolean {
    if (this.position + length > this.#size) truncated();
    return this.position + length <= this.#likelySize;
  }

  /** Makes the window longer. It is a new array, since small tensors are views of the old one. */
  *#extend(length: number): Reading<void> {
    const { buf, pos, budget, shared } = this.#window;
    const held = this.#held;
    const bytes = newBytes(OP, Math.max(length, LEAST_WINDOW_BYTES));
    bytes.set(buf.subarray(pos));
    const filled = held + (yield bytes.subarray(held));
    this.#hasEnded = filled < bytes.length;
    this.#offset += pos;
    this.#window = new Reader(bytes.subarray(0, filled), budget, shared);
  }

  *#hold(length: number): Reading<void> {
    while (this.#held < length) {
      if (this.#hasEnded) truncated();
      yield* this.#extend(this.#isLikely(length) ? length : Math.min(length, 2 * this.#held));
    }
  }

  /** Hands the next bytes to `take`, in pieces that it may not keep. */
  *pass(length: number, take?: (piece: Uint8Array, at: number) => void): Reading<void> {
    const { buf, pos } = this.#window;
    let at = Math.min(length, this.#held);
    take?.(buf.subarray(pos, pos + at), 0);
    this.#window.pos += at;
    while (at < length) {
      this.#piece ??= newBytes(OP, PIECE_BYTES);
      const piece = this.#piece.subarray(0, length - at);
      if (this.#hasEnded || (yield piece) < piece.length) truncated();
      take?.(piece, at);
      at += piece.length;
      this.#offset += piece.length;
    }
  }

  *bytes(length: number): Reading<Uint8Array> {
    yield* this.#hold(length);
    const { buf, pos } = this.#window;
    this.#window.pos += length;
    return buf.subarray(pos, pos + length);
  }

  /** The next bytes, as a tensor of one axis. */
  *tensor(length: number, dtype: DType): Reading<Tensor> {
    if (!this.#isLikely(length)) yield* this.#hold(length);
    const tensor = Tensor.empty([length / widthOf(dtype)], dtype);
    const view = viewOf(OP, tensor);
    this.made.push(tensor);
    // Or the later weights would push the earlier ones out of the heap.
    pin(view);
    yield* this.pass(length, (piece, at) => withBytes(OP, view, (bytes) => bytes.set(piece, at)));
    return tensor;
  }

  /** With no `length`, the message is the rest of the file. */
  *message<T>(message: Message<T>, length = Infinity): Reading<T> {
    const into = message.blank();
    const limit = this.position + length;
    this.#window.budget.nest(1);
    while (this.position < limit) {
      if (this.#held < HEAD_BYTES && !this.#hasEnded) yield* this.#extend(0);
      if (!this.#held && length === Infinity) break;
      const window = this.#window;
      const start = window.pos;
      const field = message.fields[window.head()];
      if (this.#offset + window.end > limit) corrupt('a field is longer than what holds it');
      if (this.#offset + window.end > this.#size) truncated();
      if (window.end - start > WINDOW_BYTES && (!field || field.stream)) {
        const count = window.expect(BYTES).readVarint();
        yield* field?.stream?.(into, this, count) ?? this.pass(count);
      } else {
        window.pos = start;
        yield* this.#hold(window.end - start);
        this.#window.field(message, into, this.#window.length);
      }
    }
    this.#window.budget.nest(-1);
    return into;
  }
}
