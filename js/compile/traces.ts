// The traces of one compiled function, and the choice of a plan for each call.
import { enter, isWatched, release, settings, type View } from '../core.ts';
import { Carried } from './carried.ts';
import { describePlan } from './explain.ts';
import { canEmit } from './loops.ts';
import { makePlan, type Plan } from './plan.ts';
import { discard, type Holders, holdersFor, prepare, replay } from './replay.ts';
import { areSame, signatureOf } from './signature.ts';
import { liesRight, record, type Trace } from './trace.ts';

const MOST_TRACES = 32;
// The heap can hold no more than 4 GiB.
const MOST_BYTES = 2 ** 32;

interface Entry {
  readonly trace: Trace;
  // Made when first needed, so that a shape that never comes again costs only its tracing.
  fused?: Plan;
  unfused?: Plan;
  /** For the latest replay. */
  obstacle?: string;
}

/** A run copies a typed array in and back, so nothing else may see that memory meanwhile. */
function writesSharedArray({ written }: Plan, holders: Holders): boolean {
  for (const { id } of written) {
    const { storage } = holders[id] ?? {};
    if (!storage?.exposure) continue;
    const { buffer } = storage.exposure.bytes;
    if (storage.exposure.dtype !== storage.dtype || !(buffer instanceof ArrayBuffer)) return true;
    if (
      holders.some(
        (view) => view?.storage !== storage && view?.storage.exposure?.bytes.buffer === buffer,
      )
    )
      return true;
  }
  return false;
}

function obstacleTo(entry: Entry, holders: Holders): string | undefined {
  if (!canEmit()) return 'this host does not compile bytes';
  entry.fused ??= makePlan(entry.trace, true);
  if (writesSharedArray(entry.fused, holders))
    return 'it writes to a typed array that is shared, or that holds halves';
  const fits = entry.fused.runBytes <= Math.min(settings.maxHeapBytes, MOST_BYTES) / 2;
  return fits && prepare(entry.fused) ? undefined : 'its groups would not fit the heap';
}

function planFor(entry: Entry, holders: Holders): Plan {
  entry.obstacle = obstacleTo(entry, holders);
  if (entry.fused && !entry.obstacle) return entry.fused;
  entry.unfused ??= makePlan(entry.trace, false);
  return entry.unfused;
}

export class Traces {
  /** The latest call's comes first. */
  readonly #entries: Entry[] = [];
  readonly #carried = new Carried();

  constructor(readonly fn: (...args: never[]) => unknown) {}

  call(receiver: unknown, args: unknown[]): unknown {
    // A replay passes no watcher by, and a tape or an outer trace has to see each op.
    if (isWatched()) return this.fn.apply(receiver, args as never[]);
    enter('compile');
    const signature = signatureOf(receiver, args);
    const entries = this.#entries;
    for (let at = 0; at < entries.length; at++) {
      const entry = entries[at];
      const { trace } = entry;
      if (!areSame(trace.tokens, signature.tokens) || !liesRight(trace, signature.views)) continue;
      if (at) entries.unshift(...entries.splice(at, 1));
      const holders = holdersFor(trace, signature);
      this.#carried.noteCall(signature.views);
      const value = replay(trace, planFor(entry, holders), holders, signature);
      for (const { ref } of trace.results)
        if (ref.buffer.origin === 'made') this.#carried.noteResult(holders[ref.buffer.id] as View);
      return value;
    }
    const [trace, value] = record(this.fn.bind(receiver), args, signature);
    entries.unshift({ trace });
    for (const { trace, fused } of entries.splice(MOST_TRACES)) {
      trace.captured.forEach(release);
      if (fused) discard(fused);
    }
    return value;
  }

  explain(): string {
    const [entry] = this.#entries;
    enter('explain');
    const plan = entry && (entry.obstacle ? entry.unfused : planFor(entry, []));
    return describePlan(this.#entries.length, plan, entry?.obstacle);
  }
}
