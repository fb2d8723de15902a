// Calls into the engine. An `invoke` marshals its arguments with frame.ts and staging.ts, and
// returns the status. It may run twice, and must not run users' code.
import { Field, MAX_RANK, MAX_SIZE } from './abi.ts';
import type { Code } from './dtypes.ts';
import { TensorError } from './errors.ts';
import {
  blank,
  closeFrame,
  field,
  frameOp,
  integers,
  openFrame,
  readLayout,
  room,
} from './frame.ts';
import type { Settings } from './loader.ts';
import { admit, parkAll, sweep, touch } from './residency.ts';
import {
  check,
  enter,
  heapBytes,
  heapWords,
  instance,
  refuseWhileLent,
  restart,
  settings,
  wasm,
} from './runtime.ts';
import { beginStaging, endStaging, TINY_BYTES, write, writeBack } from './staging.ts';
import { Storage } from './storage.ts';
import { type Layout, View } from './view.ts';

/** Takes over the new tensor that a descriptor holds. */
export const adopt = (descriptor: number): View =>
  adoptBlock(
    readLayout(descriptor),
    field(descriptor, Field.storage),
    field(descriptor, Field.base),
  );

export const releaseBlock = (block: number): void => wasm.syn_storage_release(block);

/** The same for a block of the heap that a contiguous layout fills. */
export function adoptBlock(layout: Layout, block: number, address: number): View {
  const storage = new Storage(layout.dtype, layout.size);
  const view = new View(storage, layout);
  if (storage.byteLength > TINY_BYTES) {
    admit(storage, view.anchor, block, address);
    return view;
  }
  const words = new Array<number>((storage.byteLength + 3) >> 2);
  const heap = heapWords;
  for (let i = 0; i < words.length; i++) words[i] = heap[(address >>> 2) + i];
  storage.words = words;
  touch(storage);
  wasm.syn_storage_release(block);
  return view;
}

/** Moves to a new instance, with some settings changed. Tensors keep their values. */
export function switchEngine(op: string, changes: Partial<Settings>): void {
  refuseWhileLent(op);
  restart(op, { ...settings, ...changes }, () => parkAll(op));
}

/**
 * Runs `body` in a frame. If the heap is full, parks everything and runs it once more; if a worker
 * is lost, runs it again on one thread.
 */
export function call<T, A, B, C>(
  op: string,
  body: (a: A, b: B, c: C) => T,
  a?: A,
  b?: B,
  c?: C,
): T {
  enter(op);
  sweep(op);
  for (let isRetry = false; ; isRetry = true) {
    openFrame(op);
    beginStaging(isRetry);
    try {
      return body(a as A, b as B, c as C);
    } catch (error) {
      const isFull = !isRetry && error instanceof TensorError && error.code === 'memory';
      if (!isFull && !instance.pool?.isLost) throw error;
    } finally {
      endStaging();
      closeFrame();
    }
    if (instance.pool?.isLost) switchEngine(op, { loadThreaded: undefined });
    else parkAll(op);
  }
}

export type Invoke<Args extends readonly unknown[]> = (result: number, ...args: Args) => number;

// Faster than spreading, for the commonest counts.
function spread(
  invoke: Invoke<readonly unknown[]>,
  result: number,
  args: readonly unknown[],
): number {
  if (args.length === 1) return invoke(result, args[0]);
  if (args.length === 2) return invoke(result, args[0], args[1]);
  return args.length === 3 ? invoke(result, args[0], args[1], args[2]) : invoke(result, ...args);
}

function computeOnce<Args extends readonly unknown[]>(
  invoke: Invoke<Args>,
  args: Args,
  out: View | undefined,
): View {
  const result = out ? write(out) : blank();
  check(frameOp, spread(invoke as Invoke<readonly unknown[]>, result, args));
  if (!out) return adopt(result);
  writeBack(out, result);
  return out;
}

const NO_ARGUMENTS: readonly unknown[] = [];

/** Runs an op that makes a new tensor, or writes to `out`. */
export function compute<Args extends readonly unknown[] = []>(
  op: string,
  invoke: Invoke<Args>,
  args = NO_ARGUMENTS as Args,
  out?: View,
): View {
  return call(op, computeOnce<Args>, invoke, args, out);
}

/** The contiguous layout of a shape, which the engine checks against its limits. */
export function layoutOf(op: string, shape: readonly number[], dtype: Code): Layout {
  return call(op, () => {
    const result = blank();
    check(op, wasm.syn_describe(integers(shape), shape.length, dtype, result));
    return readLayout(result);
  });
}

/** Runs `work` while the engine refuses to make any tensor of more than `bytes`. */
export function withSizeLimit<T>(bytes: number, work: () => T): T {
  enter('job');
  wasm.syn_set_size_limit(Math.min(bytes, MAX_SIZE));
  try {
    return work();
  } finally {
    wasm.syn_set_size_limit(MAX_SIZE);
  }
}

/** Runs a function that answers with `count` integers. */
export function askIntegers(
  op: string,
  count: number,
  invoke: (answer: number) => number,
): number[] {
  return call(op, () => {
    const answer = room(4 * MAX_RANK);
    check(op, invoke(answer));
    return Array.from(heapWords.subarray(answer >>> 2, (answer >>> 2) + count));
  });
}

/** Inside a call: runs a function that answers with a bool. */
export function askFlag(invoke: (answer: number) => number): boolean {
  const answer = room(1);
  check(frameOp, invoke(answer));
  return heapBytes[answer] !== 0;
}
