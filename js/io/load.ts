import { limitArguments, newBytes, optionsOf } from '../core.ts';
import { fileOf, type Skipped, type TensorFile, withSkipped } from './contents.ts';
import { identify } from './identify.ts';
import { parseNpy } from './npy.ts';
import { type ArchiveLimits, expansionLimitOf, readNpzAs } from './npz.ts';
import { Cursor, type Reading } from './reading.ts';
import { parseSafetensors } from './safetensors.ts';
import { nameOf } from './sources.ts';
import { readSource, type StreamOptions, streamOptionsOf } from './stream.ts';

export interface LoadOptions extends ArchiveLimits, StreamOptions {}

const OP = 'load';

// An archive's directory is at its end, so all of it is needed at once.
function* wholeFile(cursor: Cursor): Reading<Uint8Array> {
  let bytes = newBytes(OP, (cursor.size ?? 2 ** 20) + 1);
  let length = yield bytes;
  while (length === bytes.length) {
    const larger = newBytes(OP, 2 * length);
    larger.set(bytes);
    bytes = larger;
    length += yield bytes.subarray(length);
  }
  return bytes.subarray(0, length);
}

function* parseAny(
  start: Uint8Array,
  cursor: Cursor,
  limit: number,
): Reading<TensorFile & Skipped> {
  const format = identify(cursor.op, start);
  if (format === 'safetensors') return yield* parseSafetensors(cursor);
  if (format === 'npz') return fileOf(readNpzAs(cursor.op, yield* wholeFile(cursor), limit));
  const tensors = new Map([['arr_0', yield* parseNpy(cursor)]]);
  // Whatever follows the array is read too, so that progress ends at the total.
  for (const rest = new Uint8Array(2 ** 16); yield rest; );
  return fileOf(withSkipped(cursor.op, tensors, new Map()));
}

/**
 * Streams an npy, npz or safetensors file, told by its content, from a URL, a `Response`, a `Blob`
 * or, in Node, a path. The array of an npy file is named `arr_0`.
 */
export async function load(
  source: string | URL | Response | Blob,
  options?: LoadOptions,
): Promise<TensorFile & Skipped> {
  limitArguments('load', 2, arguments);
  const given = optionsOf(OP, options, ['onProgress', 'signal', 'maxExpandedBytes']);
  const limit = expansionLimitOf(OP, given.maxExpandedBytes);
  return readSource(OP, source, streamOptionsOf(OP, given), (start, { size }) =>
    parseAny(start, new Cursor(`${OP}: ${nameOf(source)}`, size), limit),
  );
}
