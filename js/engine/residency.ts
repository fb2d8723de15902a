// Decides which storage stays in the wasm heap. Time is counted in what is brought into the heap, and
// each storage holds a lease: left unused for longer than that, it is parked.
import { Dtype } from './abi.ts';
import { newArray } from './dtypes.ts';
import { heapBytes, wasm } from './runtime.ts';
import type { Storage } from './storage.ts';

// The clock counts KiB, so that it stays a small integer, which costs no allocation to store. Each
// storage counts one more than its bytes, which bounds the number of small ones.
const TICK_BYTES = 1024;
/** A new result's lease, and so about the most garbage that the heap holds. */
const BASE_LEASE = 32 * 1024;
/** Smaller storage is not worth a finalizer's 2 µs, and just waits for its lease to end. */
const FINALIZED_BYTES = 256 * 1024;

const residents: Storage[] = [];
let clock = 0;
let nextSweep = BASE_LEASE;
export let residentBytes = 0;

let finalizers: FinalizationRegistry<Storage> | undefined;

/** Shared by the views of a large storage and held by nothing else, so a finalizer can watch it. */
export type Anchor = object | null;

export function newAnchor(storage: Storage): Anchor {
  return storage.byteLength >= FINALIZED_BYTES ? {} : null;
}

/** Records a block that `storage` now lives in. It is freed once `anchor` has been collected. */
export function admit(storage: Storage, anchor: Anchor, block: number, address: number): void {
  // Coming back proves that it is alive, and shows how long it goes between uses.
  const absence = storage.parked ? clock - storage.lastUse : 0;
  storage.lease = Math.max(storage.lease, BASE_LEASE + 2 * absence);
  storage.parked = null;
  storage.block = block;
  storage.address = address;
  storage.position = residents.push(storage) - 1;
  residentBytes += storage.byteLength;
  clock += ((storage.byteLength / TICK_BYTES) | 0) + 1;
  storage.lastUse = clock;
  // Older workerd has no finalizers, and leases alone keep the heap bounded.
  if (anchor && globalThis.FinalizationRegistry) {
    finalizers ??= new FinalizationRegistry(evict);
    finalizers.register(anchor, storage, storage);
  }
}

export function touch(storage: Storage): void {
  storage.lastUse = clock;
}

/** Frees the storage's block, if it has one. */
export function evict(storage: Storage): void {
  if (!storage.block) return;
  // A pending registration would keep the storage, and so its parked bytes, alive.
  if (storage.byteLength >= FINALIZED_BYTES) finalizers?.unregister(storage);
  wasm.syn_storage_release(storage.block);
  const last = residents.pop() as Storage;
  if (last !== storage) residents[storage.position] = last;
  last.position = storage.position;
  residentBytes -= storage.byteLength;
  storage.block = storage.address = 0;
}

function park(op: string, storage: Storage): void {
  const bytes = newArray(op, Dtype.uint8, storage.byteLength) as Uint8Array;
  bytes.set(heapBytes.subarray(storage.address, storage.address + storage.byteLength));
  storage.parked = bytes;
  evict(storage);
}

export function parkAll(op: string): void {
  while (residents.length) park(op, residents[residents.length - 1]);
}

/** Parks the storage whose lease has ended. Runs between ops, when nothing is in use. */
export function sweep(op: string): void {
  if (clock < nextSweep) return;
  // Sweeping less often when there is more to look at keeps the cost per op constant.
  nextSweep = clock + (Math.max(BASE_LEASE, residents.length) >> 2);
  if (residentBytes / TICK_BYTES + residents.length <= BASE_LEASE) return;
  for (let i = residents.length - 1; i >= 0; i--) {
    const storage = residents[i];
    if (clock - storage.lastUse > storage.lease) park(op, storage);
  }
}
