// Parks storage as text. A string costs a tenth of an ArrayBuffer to make and to collect.
import { Buffer } from 'node:buffer';

/** A longer string would get pages of its own. Joining two copies nothing. */
const PIECE_BYTES = 64 * 1024;
/** How much may become text between two looks at JavaScript's heap. */
const BYTES_PER_LOOK = 2 ** 21;

// The heap's limit includes the young generation, where strings cannot stay. It is seldom set higher.
const YOUNG_BYTES = 2 ** 29;

const buffers = new WeakMap<Uint8Array, Buffer>();
let untilLook = 0;
let hasRoom = false;

// Strings count against that heap's limit, past which the process ends. Loading the module that
// tells of it would slow every import, and Node before 20.16 cannot load it later.
function look(): void {
  const heap = process.getBuiltinModule?.('node:v8').getHeapStatistics();
  hasRoom = !!heap && heap.used_heap_size < (heap.heap_size_limit - YOUNG_BYTES) / 4;
  untilLook = BYTES_PER_LOOK;
}

export function toSnapshot(heap: Uint8Array, start: number, length: number): string | undefined {
  untilLook -= length;
  if (untilLook < 0) look();
  if (!hasRoom) return undefined;
  let buffer = buffers.get(heap);
  if (!buffer) {
    buffer = Buffer.from(heap.buffer);
    buffers.set(heap, buffer);
  }
  let text = '';
  for (let at = start, end = start + length; at < end; at += PIECE_BYTES)
    text += buffer.toString('latin1', at, Math.min(at + PIECE_BYTES, end));
  return text;
}

export function fromSnapshot(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  Buffer.from(bytes.buffer).write(text, 'latin1');
  return bytes;
}
