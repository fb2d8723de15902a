// A parser is a generator that yields each buffer it wants filled and is told how many bytes it
// got. So one parser serves both bytes in memory and a stream, and data lands where it will stay.
import { adoptBytes, byteSizeOf, fail, newBytes, show, type Tensor, wrap } from '../core.ts';
import type { DType } from '../engine/dtypes.ts';

export type Reading<T> = Generator<Uint8Array, T, number>;

const SKIP_BYTES = 2 ** 20;

export class Cursor {
  /** Names the call, and any entry of an archive, in messages. */
  readonly op: string;
  /** The file's length, where that is known in advance. */
  readonly size: number | undefined;
  position = 0;

  constructor(op: string, size: number | undefined) {
    this.op = op;
    this.size = size;
  }

  fail(detail: string, cause?: unknown): never {
    return fail('format', this.op, detail, cause);
  }

  /** Fails if the file is known to end before `what` does. */
  expect(count: number, what: string, size = this.size): void {
    if (size === undefined || this.position + count <= size) return;
    this.fail(
      `the file is truncated: ${what} needs ${count} bytes from offset ${this.position}, but it ends at ${size}; download or copy it again`,
    );
  }

  *fill(bytes: Uint8Array, what: string): Reading<Uint8Array> {
    this.expect(bytes.length, what, this.position + (yield bytes));
    this.position += bytes.length;
    return bytes;
  }

  *bytes(count: number, what: string): Reading<Uint8Array> {
    this.expect(count, what);
    return yield* this.fill(newBytes(this.op, count), what);
  }

  /** Passes over `count` bytes, and keeps none. */
  *skip(count: number, what: string): Reading<void> {
    const end = this.position + count;
    const buffer = new Uint8Array(Math.min(count, SKIP_BYTES));
    while (this.position < end) yield* this.fill(buffer.subarray(0, end - this.position), what);
  }

  /** `adjust` may change the bytes in place before they become the tensor's. */
  *tensor(
    what: string,
    shape: number[],
    dtype: DType,
    adjust?: (bytes: Uint8Array) => void,
  ): Reading<Tensor> {
    const bytes = yield* this.bytes(
      byteSizeOf(`${this.op}: ${what}`, shape, dtype),
      `${what} of shape ${show(shape)}`,
    );
    adjust?.(bytes);
    return wrap(adoptBytes(this.op, bytes, shape, dtype));
  }
}

/** Runs a parser on a file that comes in pieces, and takes no more of them than it needs. */
export function readPieces<T>(reading: Reading<T>, pieces: Iterator<Uint8Array>): T {
  let piece: Uint8Array | undefined = new Uint8Array();
  let step = reading.next();
  while (!step.done) {
    let filled = 0;
    while (piece && filled < step.value.length) {
      const part = piece.subarray(0, step.value.length - filled);
      step.value.set(part, filled);
      filled += part.length;
      piece = part.length ? piece.subarray(part.length) : pieces.next().value;
    }
    step = reading.next(filled);
  }
  return step.value;
}

export const readInMemory = <T>(
  op: string,
  bytes: Uint8Array,
  parse: (cursor: Cursor) => Reading<T>,
): T => readPieces(parse(new Cursor(op, bytes.length)), [bytes].values());

export const fieldsOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** As a double, so that a false claim cannot wrap. */
export const elementCount = (shape: number[]): number =>
  shape.includes(0) ? 0 : shape.reduce((a, b) => a * b, 1);
