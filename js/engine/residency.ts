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
/** Smaller storage is not worth a finalizer's 2 µs while its lease is short. */
const FINALIZED_BYTES = 256 * 1024;

const residents: Storage[] = [];
let clock = 0;
let nextSweep = BASE_LEASE;
export let residentBytes = 0;

let finalizers: FinalizationRegistry<Storage> | undefined;

/** A storage's first view. Its other views hold it and nothing else does, so a finalizer can watch it. */
export type Anchor = object;

/** Records a block that `storage` now lives in. It is freed once `anchor` has been collected. */
export function admit(storage: Storage, anchor: Anchor, block: number, address: number): void {
  // Coming back proves that it is alive, and shows how long it goes between uses.
  const absence = storage.parked ? clock - storage.lastUse : 0;
  storage.lease = Math.max(storage.lease, BASE_LEASE + 2 * absence);
  // Older workerd has no finalizers, and leases alone keep the heap bounded.
  storage.isFinalized =
    (storage.byteLength >= FINALIZED_BYTES || absence > BASE_LEASE) &&
    !!globalThis.FinalizationRegistry;
  storage.parked = null;
  storage.block = block;
  storage.address = address;
  storage.position = residents.push(storage) - 1;
  residentBytes += storage.byteLength;
  clock += ((storage.byteLength / TICK_BYTES) | 0) + 1;
  storage.lastUse = clock;
  if (storage.isFinalized) {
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
  if (storage.isFinalized) finalizers?.unregister(storage);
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
    const idle = clock - storage.lastUse;
    if (idle > storage.lease) park(op, storage);
    // One that is in frequent use no longer needs a long lease.
    else if (idle < BASE_LEASE)
      storage.lease = Math.max(BASE_LEASE, storage.lease - (BASE_LEASE >> 4));
  }
}
