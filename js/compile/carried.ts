// In a loop such as `state = step(state)`, a result is garbage once the call after next begins. Nothing
// tells us so, and it has to be parked. That costs a fraction while it is still in the processor's
// cache, and the next results then get its warm memory.
import { parkEarly, type View } from '../core.ts';
import type { Storage } from '../engine/storage.ts';

/** Smaller ones are parked early anyway. */
const LEAST_BYTES = 64 * 1024;

const isLarge = ({ byteLength, block }: Storage) => byteLength > LEAST_BYTES && block !== 0;

export class Carried {
  readonly #results = new WeakSet<Storage>();
  /** The latest call's arguments that an earlier call gave. */
  readonly #fedBack = new Set<Storage>();

  noteResult({ storage }: View): void {
    if (isLarge(storage)) this.#results.add(storage);
  }

  /** Parks what was fed back to the last call, and is not among this one's arguments. */
  noteCall(args: readonly View[]): void {
    for (const storage of this.#fedBack) {
      if (args.some((view) => view.storage === storage)) continue;
      // Only once: one that is used again after all has shown that it is no garbage.
      this.#results.delete(storage);
      this.#fedBack.delete(storage);
      parkEarly('compile', storage);
    }
    for (const { storage } of args) {
      if (!isLarge(storage) || !this.#results.has(storage)) continue;
      this.#fedBack.add(storage);
      storage.listedIn = this.#fedBack;
    }
  }
}
