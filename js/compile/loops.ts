// The emitted loops that are in the engine's function table, by their bytes.
import { instance, linkSide, settings } from '../core.ts';
import type { Instance } from '../engine/loader.ts';

const MOST_LOOPS = 512;

export interface Loops {
  readonly slots: Map<string, number>;
  /** Slots of loops that were given up. */
  readonly spare: number[];
}

const byInstance = new WeakMap<Instance, Loops>();
let mayCompile: boolean | undefined;

/** Whoever supplies the engine compiled has a host that forbids this, and may report an attempt. */
export function canEmit(): boolean {
  if (settings.module) return false;
  try {
    mayCompile ??= !!new WebAssembly.Module(Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0));
  } catch {
    mayCompile = false;
  }
  return mayCompile;
}

/** What was built for another set of loops must be built again. */
export const currentLoops = (): Loops | undefined => byInstance.get(instance);

/** The set to build with. Once there are too many loops, a new set takes over their slots. */
export function loopsWithRoom(): Loops {
  let loops = currentLoops();
  if (!loops || loops.slots.size > MOST_LOOPS) {
    loops = { slots: new Map(), spare: loops ? [...loops.spare, ...loops.slots.values()] : [] };
    byInstance.set(instance, loops);
  }
  return loops;
}

export function slotOf({ slots, spare }: Loops, bytes: Uint8Array<ArrayBuffer>): number {
  const key = bytes.join();
  let firstSlot = slots.get(key);
  if (firstSlot === undefined) {
    const { exports, memory, pool } = instance;
    const module = new WebAssembly.Module(bytes);
    firstSlot = spare.pop() ?? exports.__indirect_function_table.length;
    const placement = { name: 'loop', module, relaxed: null, address: 0, firstSlot, slots: 1 };
    linkSide(exports, memory, placement);
    pool?.link(placement);
    slots.set(key, firstSlot);
  }
  return firstSlot;
}
