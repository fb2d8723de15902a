// Runs a parser on a source as its bytes arrive, with progress and aborts.
import { fail, show, signalOf, TensorError } from '../core.ts';
import type { ByteSource } from '../platform/files.ts';
import { SIGNATURE_BYTES } from './identify.ts';
import type { Reading } from './reading.ts';
import { nameOf, openSource } from './sources.ts';

export interface Progress {
  /** The bytes read so far. */
  loaded: number;
  /** The bytes in all, unless the server does not say. The last report always has it. */
  total: number | undefined;
}

export interface StreamOptions {
  onProgress?: (progress: Progress) => void;
  /** Aborting rejects with the signal's reason. */
  signal?: AbortSignal;
}

export function streamOptionsOf(op: string, given: Record<string, unknown>): StreamOptions {
  const { onProgress, signal } = given;
  if (onProgress !== undefined && typeof onProgress !== 'function')
    fail('argument', op, `onProgress must be a function, not ${show(onProgress)}`);
  return { onProgress: onProgress as StreamOptions['onProgress'], signal: signalOf(op, signal) };
}

/** Fills buffers from a source. `await guard(promise)` is how it waits. */
function createFiller(
  source: ByteSource,
  guard: <T>(pending: Promise<T>) => Promise<T>,
  report?: StreamOptions['onProgress'],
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

/** `parse` gets a look at the first bytes, and then reads from the beginning. */
export async function readSource<T>(
  op: string,
  source: unknown,
  { onProgress, signal }: StreamOptions,
  parse: (start: Uint8Array, sizes: Pick<ByteSource, 'size' | 'expectedSize'>) => Reading<T>,
): Promise<T> {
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
          : new TensorError('argument', `${op}: cannot read ${nameOf(source)}: ${why}`, { cause });
      };
      signal?.addEventListener('abort', abort);
      if (signal?.aborted) abort();
      pending
        .then(resolve, (cause) => reject(explain(cause)))
        .finally(() => signal?.removeEventListener('abort', abort));
    });
  }

  // Waited for even after an abort, as a file that opens must be closed.
  const opened = await guard(openSource(op, source, signal), false);
  try {
    const { fill, putBack } = createFiller(opened, guard, onProgress);
    const signature = new Uint8Array(SIGNATURE_BYTES);
    const start = signature.subarray(0, await fill(signature));
    putBack(start);
    const reading = parse(start, opened);
    let step = reading.next();
    while (!step.done) step = reading.next(await fill(step.value));
    return step.value;
  } finally {
    await opened.close();
  }
}
