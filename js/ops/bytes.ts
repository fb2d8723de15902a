// Tensors from raw bytes.
import { shapeOf } from '../arguments.ts';
import { Dtype } from '../engine/abi.ts';
import { layoutOf } from '../engine/call.ts';
import { bytesOf, type Code, codeOf, NAMES, newArray, SEEN_AS, WIDTHS } from '../engine/dtypes.ts';
import { fail, show } from '../engine/errors.ts';
import { takeOver, upload } from '../engine/import.ts';
import { transfer } from '../engine/transfer.ts';
import type { View } from '../engine/view.ts';

/** @internal The bytes of a buffer or of any view on one, from any realm. */
export function bytesIn(op: string, value: unknown): Uint8Array {
  const isBuffer = /^\[object (Shared)?ArrayBuffer]$/.test(Object.prototype.toString.call(value));
  if (!isBuffer && !ArrayBuffer.isView(value)) {
    fail('argument', op, `expected a Uint8Array or an ArrayBuffer, not ${show(value)}`);
  }
  try {
    return ArrayBuffer.isView(value) ? bytesOf(value) : new Uint8Array(value as ArrayBuffer);
  } catch (cause) {
    return fail('disposed', op, 'the buffer was transferred away', cause);
  }
}

// A bool's or an int4's byte could hold a value that the dtype does not.
const checkedAs = (code: Code) =>
  code === Dtype.bool || code === Dtype.int4 ? SEEN_AS[code] : code;

export function fromBytes(op: string, source: unknown, shape: number[], dtype: Code): View {
  const bytes = bytesIn(op, source);
  const layout = layoutOf(op, shape, dtype);
  const needed = layout.size * WIDTHS[layout.dtype];
  if (bytes.length !== needed) {
    const what = `shape ${show(layout.shape)} of ${NAMES[layout.dtype]}`;
    fail('shape', op, `${what} needs ${needed} bytes, but ${bytes.length} were given`);
  }
  return upload(op, bytes, checkedAs(layout.dtype), layout);
}

/** The bytes that a tensor would take; an error if it would be past the limits. */
export function byteSizeOf(op: string, shape: unknown, dtype: unknown): number {
  const layout = layoutOf(op, shapeOf(op, shape), codeOf(op, dtype));
  return layout.size * WIDTHS[layout.dtype];
}

export const newBytes = (op: string, count: number) =>
  newArray(op, Dtype.uint8, count) as Uint8Array<ArrayBuffer>;

/** As `fromBytes` with no copy, for bytes from `newBytes` that the caller gives up. */
export function adoptBytes(op: string, bytes: Uint8Array, shape: number[], dtype: unknown): View {
  const layout = layoutOf(op, shape, codeOf(op, dtype));
  const stored = checkedAs(layout.dtype);
  if (stored !== layout.dtype) transfer(op, bytes, layout.dtype, bytes, stored, layout.size);
  return takeOver(bytes, layout);
}
