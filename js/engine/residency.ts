// Decides which storage stays in the wasm heap. Time is counted in what is brought into the heap, and
// each storage holds a lease: left unused for longer than that, it is parked.
import { toSnapshot } from '#platform';
import { fail } from './errors.ts';
import { heapBytes, wasm } from './runtime.ts';
import type { Storage } from './storage.ts';

// The clock counts KiB, so that it stays a small integer, which costs no allocation to store. Each
// storage counts one more than its bytes, which bounds the number of small ones.
const TICK_BYTES = 1024;
/** A new result's lease, and so about the most garbage that the heap holds. */
const BASE_LEASE = 32 * 1024;
/** Smaller storage is not worth a finalizer's 2 µs while its lease is short. */
const FINALIZED_BYTES = 256 * 1024;

// Most results are garbage at once. Small ones that pile up are parked while they are still in the
// processor's cache and the collector's nursery, which makes both steps several times cheaper.
const YOUNG_TICKS = 128;
const NURSERY = 512;

// Text is cheaper than a buffer only if it dies in the collector's nursery, as what is parked early does.
const TEXT_BYTES = 64 * 1024;
const EARLY_TEXT_BYTES = 4 * 1024 * 1024;

const residents: Storage[] = [];
const young: Storage[] = [];
let youngTicks = 0;
let clock = 0;
let nextSweep = BASE_LEASE;
let openScopes = 0;
let openSteps = 0;
export let residentBytes = 0;

/** What a scope makes will be disposed, and so is spared the nursery. */
export function countScope(change: 1 | -1): void {
  openScopes += change;
}

const ticksOf = (storage: Storage) => ((storage.byteLength / TICK_BYTES) | 0) + 1;

function enrol(storage: Storage, isYoung: boolean): void {
  storage.isYoung = isYoung;
  storage.position = (isYoung ? young : residents).push(storage) - 1;
  if (isYoung) youngTicks += ticksOf(storage);
}

function strike(storage: Storage): void {
  const list = storage.isYoung ? young : residents;
  const last = list.pop() as Storage;
  if (last !== storage) list[storage.position] = last;
  last.position = storage.position;
  if (storage.isYoung) youngTicks -= ticksOf(storage);
}

let finalizers: FinalizationRegistry<Storage> | undefined;

/** A storage's first view. Its other views hold it and nothing else does, so a finalizer can watch it. */
export type Anchor = object;

function finalize(storage: Storage, anchor: Anchor): void {
  // Older workerd has no finalizers, and leases alone keep the heap bounded.
  if (storage.isFinalized || !globalThis.FinalizationRegistry) return;
  finalizers ??= new FinalizationRegistry(evict);
  finalizers.register(anchor, storage, storage);
  storage.isFinalized = true;
}

const isHeld = ({ keeper, isPinned, isFinalized }: Storage) =>
  keeper?.pins || (isPinned && isFinalized);

/** Records a block that `storage` now lives in. It is freed once `anchor` has been collected. */
export function admit(storage: Storage, anchor: Anchor, block: number, address: number): void {
  // Coming back proves that it is alive, and shows how long it goes between uses.
  const isBack = storage.bytes !== null;
  const absence = isBack ? clock - storage.lastUse : 0;
  storage.lease = Math.max(storage.lease, BASE_LEASE + 2 * absence);
  storage.parked = null;
  storage.block = block;
  storage.address = address;
  enrol(storage, !isBack && !openScopes && ticksOf(storage) <= YOUNG_TICKS);
  residentBytes += storage.byteLength;
  clock += ticksOf(storage);
  storage.lastUse = clock;
  storage.isFinalized = false;
  if (storage.byteLength >= FINALIZED_BYTES || absence > BASE_LEASE || storage.isPinned)
    finalize(storage, anchor);
}

/** Suspends the lease for good. The storage leaves when it is disposed or collected, or the heap is full. */
export function pin({ storage, anchor }: { storage: Storage; anchor: Anchor }): void {
  storage.isPinned = true;
  if (storage.block) finalize(storage, anchor);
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
  storage.listedIn?.delete(storage);
  strike(storage);
  residentBytes -= storage.byteLength;
  storage.block = storage.address = 0;
}

function park(op: string, storage: Storage, mostAsText = TEXT_BYTES): void {
  const { address, byteLength } = storage;
  try {
    // Unlike a new array that is then filled, this copy is not zeroed first.
    storage.bytes =
      (byteLength <= mostAsText ? toSnapshot(heapBytes, address, byteLength) : undefined) ??
      new Uint8Array(heapBytes.subarray(address, address + byteLength));
  } catch (cause) {
    fail('memory', op, `out of memory: cannot allocate ${byteLength} bytes`, cause);
  }
  evict(storage);
}

/** For a storage that has only just become garbage, most likely. */
export function parkEarly(op: string, storage: Storage): void {
  if (storage.block && !isHeld(storage)) park(op, storage, EARLY_TEXT_BYTES);
}

export function parkAll(op: string): void {
  for (const list of [young, residents]) while (list.length) park(op, list[list.length - 1]);
}

// Those that were used lately stay, and if they fill the nursery they have earned a full lease.
function sweepYoung(op: string): void {
  for (let i = young.length - 1; i >= 0; i--)
    if (clock - young[i].lastUse > NURSERY / 2 && !isHeld(young[i])) park(op, young[i]);
  while (youngTicks > NURSERY * 0.75) {
    const storage = young[0];
    strike(storage);
    enrol(storage, false);
  }
}

/** Parks the storage whose lease has ended. Runs between ops, when nothing is in use. */
export function sweep(op: string): void {
  if (youngTicks > NURSERY) sweepYoung(op);
  if (clock < nextSweep || openSteps) return;
  // Sweeping less often when there is more to look at keeps the cost per op constant.
  nextSweep = clock + (Math.max(BASE_LEASE, residents.length) >> 2);
  if (residentBytes / TICK_BYTES + residents.length <= BASE_LEASE) return;
  for (let i = residents.length - 1; i >= 0; i--) {
    const storage = residents[i];
    const idle = clock - storage.lastUse;
    if (idle > storage.lease && !isHeld(storage)) park(op, storage);
    // One that is in frequent use no longer needs a long lease.
    else if (idle < BASE_LEASE)
      storage.lease = Math.max(BASE_LEASE, storage.lease - (BASE_LEASE >> 4));
  }
}

/**
 * Work that frees its own garbage then counts as one op until `endStep`: no lease ends during it, or
 * because of it. These take no callback, as webpack's minifier inlined one over the caller's names.
 */
export function beginStep(op: string): number {
  sweep(op);
  openSteps++;
  return clock;
}

export function endStep(start: number): void {
  openSteps--;
  if (clock >= nextSweep)
    for (const storage of residents) if (storage.lastUse > start) touch(storage);
}
