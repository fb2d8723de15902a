// The running instance, and views on its memory.
import { Area, Status } from './abi.ts';
import type { CompiledModules } from './binaries.ts';
import { ARRAYS, type TypedArray } from './dtypes.ts';
import { type ErrorCode, fail, TensorError } from './errors.ts';
import type { Exports } from './linking.ts';
import { type Instance, load, modulesFor, type Settings } from './loader.ts';

export let settings: Settings = { deterministic: false, maxHeapBytes: Infinity };
export let instance: Instance;
export let wasm: Exports;

// These views die whenever the memory grows: never keep one across a call into the engine.
export let heapBytes: Uint8Array;
export let heapWords: Int32Array;
/** One element of each dtype, all at the start of the first transfer buffer. */
export let cells: TypedArray[];
/** The whole heap as each dtype's elements. */
export let heapArrays: TypedArray[];

export let frameAddress = 0;
export let transferAddress = 0;

let isReady = false;
let isLent = false;

function refreshViews(): void {
  const { buffer } = instance.memory;
  heapBytes = new Uint8Array(buffer);
  heapWords = new Int32Array(buffer);
  heapArrays = ARRAYS.map(
    (type) => new type(buffer, 0, buffer.byteLength / type.BYTES_PER_ELEMENT),
  );
  cells = ARRAYS.map((type) => new type(buffer, transferAddress, 1));
}

/** Starts an instance with new settings. `beforeSwitch` runs only once that has succeeded. */
export function restart(op: string, next: Settings, beforeSwitch?: () => void): void {
  const loaded = (next.loadThreaded ?? load)(op, next, refreshViews);
  beforeSwitch?.();
  settings = next;
  instance = loaded;
  wasm = loaded.exports;
  frameAddress = wasm.syn_wasm_areas();
  transferAddress = frameAddress + Area.frame;
  refreshViews();
  isReady = true;
}

/** What another engine with our settings needs to start, compiled. */
export function modulesOfCore(op: string): CompiledModules {
  const { engine, relaxed } = modulesFor(op, settings);
  return { core: engine, 'core-relaxed': relaxed };
}

export function refuseWhileLent(op: string): void {
  if (isLent) fail('engine', op, 'cannot run inside borrow(); use the tensor after it returns');
}

/** Comes before any use of the instance or of storage. */
export function enter(op: string): void {
  if (isReady) return;
  refuseWhileLent(op);
  restart(op, settings);
}

/** Runs user code that holds a view on the heap, during which the heap must not change. */
export function whileLent<T>(use: () => T): T {
  isReady = false;
  isLent = true;
  try {
    return use();
  } finally {
    isReady = true;
    isLent = false;
  }
}

const CODES: Record<number, ErrorCode> = {
  [Status.errorShape]: 'shape',
  [Status.errorDtype]: 'dtype',
  [Status.errorIndex]: 'index',
  [Status.errorArgument]: 'argument',
  [Status.errorMemory]: 'memory',
  [Status.errorLinalg]: 'linalg',
};

/** Throws the engine's message, under the JavaScript name of the op in place of C's. */
export function check(op: string, status: number): void {
  if (status === Status.ok) return;
  const start = wasm.syn_last_error();
  const message = String.fromCharCode(...heapBytes.subarray(start, heapBytes.indexOf(0, start)));
  let detail = message.slice(message.indexOf(': ') + 2);
  // The SDK's texts, which start with a capital, stand without the op's name.
  if (/^[A-Z]/.test(detail)) throw new TensorError(CODES[status], detail);
  if (status === Status.errorMemory) {
    const limit = settings.maxHeapBytes;
    const room = limit < 2 ** 32 ? `maxHeapBytes (${limit})` : 'the 4 GiB heap';
    detail += `; one op's operands and result must fit ${room}, so work in parts`;
  }
  fail(CODES[status], op, detail);
}
