// What passes between the calling thread and its workers.
import type { ThreadsFunctions } from '../engine/abi.ts';
import type { Exports, Placement } from '../engine/linking.ts';
import type { Modules } from '../engine/loader.ts';

export interface ThreadedExports extends Exports, ThreadsFunctions {
  __stack_pointer: WebAssembly.Global;
}

/** An engine to work in, until it sends its workers away. */
export interface Shift extends Modules {
  memory: WebAssembly.Memory;
  stackTop: number;
  worker: number;
}

/** A worker answers each message: `null` at once, and the others when it is ready to work. */
export type Request = Shift | Placement | null;
