import { fail, limitArguments, newBytes, optionsOf, show, signalOf, TensorError } from '../core.ts';
import type { ByteSource } from '../platform/files.ts';
import { fileOf, type Skipped, type TensorFile, withSkipped } from './contents.ts';
import { identify, SIGNATURE_BYTES } from './identify.ts';
import { parseNpy } from './npy.ts';
import { type ArchiveLimits, expansionLimitOf, readNpzAs } from './npz.ts';
import { Cursor, type Reading } from './reading.ts';
import { parseSafetensors } from './safetensors.ts';
import { nameOf, openSource } from './sources.ts';

export interface Progress {
  /** The bytes read so far. */
  loaded: number;
  /** The bytes in all, unless the server does not say. The last report always has it. */
  total: number | undefined;
}

export interface LoadOptions extends ArchiveLimits {
  onProgress?: (progress: Progress) => void;
  /** Aborting rejects with the signal's reason. */
  signal?: AbortSignal;
}

const OP = 'load';

/** Fills buffers from a source. `await guard(promise)` is how it waits. */
function createFiller(
  source: ByteSource,
  guard: <T>(pending: Promise<T>) => Promise<T>,
  report?: LoadOptions['onProgress'],
) {
  const spare: Uint8Array[] = [];
  let [loaded, total] = [0, source.size ?? source.expectedSize];
  let hasEnded = false;

  async function pull(wanted: Uint8Array): Promise<Uint8Array | undefined> {
    const chunk = hasEnded ? undefined : await guard(source.next(wanted));
    loaded += chunk?.length ?? 0;
    hasEnded = !chunk;
    if (hasEnded && total === loaded) return undefined;
    if (hasEnded) total = loaded;
    else if (total !== undefined && loaded > total) total = undefined;
    report?.({ loaded, total });
    return chunk;
  }

  async function fill(target: Uint8Array): Promise<number> {
    let filled = 0;
    while (filled < target.length) {
      const chunk = spare.pop() ?? (await pull(target.subarray(filled)));
      if (!chunk) break;
      const count = Math.min(chunk.length, target.length - filled);
      if (chunk.buffer !== target.buffer) target.set(chunk.subarray(0, count), filled);
      if (count < chunk.length) spare.push(chunk.subarray(count));
      filled += count;
    }
    return filled;
  }

  return { fill, putBack: (bytes: Uint8Array) => spare.push(bytes) };
}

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
  const [signal, limit] = [
    signalOf(OP, given.signal),
    expansionLimitOf(OP, given.maxExpandedBytes),
  ];
  if (given.onProgress !== undefined && typeof given.onProgress !== 'function') {
    fail('argument', OP, `onProgress must be a function, not ${show(given.onProgress)}`);
  }

  // A stalled stream must not hold up an abort.
  function guard<T>(pending: Promise<T>, isAbortable = true): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const abort = () => isAbortable && reject(signal?.reason);
      const explain = (cause: Error) => {
        if (signal?.aborted) return signal.reason;
        const why = [cause?.message ?? cause, (cause?.cause as Error)?.message]
          .filter(Boolean)
          .join(': ');
        return cause instanceof TensorError
          ? cause
          : new TensorError('argument', `${OP}: cannot read ${nameOf(source)}: ${why}`, { cause });
      };
      signal?.addEventListener('abort', abort);
      if (signal?.aborted) abort();
      pending
        .then(resolve, (cause) => reject(explain(cause)))
        .finally(() => signal?.removeEventListener('abort', abort));
    });
  }

  // Waited for even after an abort, as a file that opens must be closed.
  const opened = await guard(openSource(source, signal), false);
  try {
    const { fill, putBack } = createFiller(
      opened,
      guard,
      given.onProgress as LoadOptions['onProgress'],
    );
    const signature = new Uint8Array(SIGNATURE_BYTES);
    const start = signature.subarray(0, await fill(signature));
    putBack(start);
    const reading = parseAny(start, new Cursor(`${OP}: ${nameOf(source)}`, opened.size), limit);
    let step = reading.next();
    while (!step.done) step = reading.next(await fill(step.value));
    return step.value;
  } finally {
    await opened.close();
  }
}
