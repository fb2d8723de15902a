// Views. The engine computes their layouts, and as loops ask for the same ones again and again,
// the latest answers are kept.
import { call, type Invoke } from './call.ts';
import { blank, frameOp, mix, readLayout } from './frame.ts';
import { check, enter } from './runtime.ts';
import { type Layout, View } from './view.ts';

/** After the view come only whole numbers, lists of them, and `undefined`. */
type Arguments = readonly [View, ...unknown[]];

interface Answer {
  readonly invoke: unknown;
  readonly source: Layout;
  readonly storageLength: number;
  readonly args: readonly unknown[];
  readonly layout: Layout | undefined;
}

const SLOTS = 256;
const answers = new Array<Answer | undefined>(SLOTS).fill(undefined);

function hashOf(hash: number, list: readonly unknown[], first: number): number {
  for (let i = first; i < list.length; i++) {
    const item = list[i];
    hash =
      typeof item === 'object'
        ? hashOf(hash, item as unknown[], 0)
        : mix(hash, (item as number) ?? 0);
  }
  return hash;
}

function areSame(a: readonly unknown[], b: readonly unknown[], first: number): boolean {
  if (a.length !== b.length) return false;
  for (let i = first; i < a.length; i++) {
    const x = a[i];
    const y = b[i];
    if (x !== y && !(Array.isArray(x) && Array.isArray(y) && areSame(x, y, 0))) return false;
  }
  return true;
}

function ask<Args extends Arguments>(invoke: Invoke<Args>, args: Args): Layout | undefined {
  const result = blank();
  const status = invoke(result, ...args);
  if (status === NO_VIEW) return undefined;
  check(frameOp, status);
  return readLayout(result);
}

/** What an `invoke` returns when strides cannot serve. */
export const NO_VIEW = -1;

/** The layout that `invoke` makes of the first argument's. */
export function deriveLayout<Args extends Arguments>(
  op: string,
  invoke: Invoke<Args>,
  args: Args,
): Layout | undefined {
  enter(op);
  const { layout: source, storage } = args[0];
  const slot = hashOf(source.hash, args, 1) >>> 24;
  const known = answers[slot];
  if (
    known?.source === source &&
    known.invoke === invoke &&
    known.storageLength === storage.length &&
    areSame(known.args, args, 1)
  )
    return known.layout;
  const layout = call(op, ask<Args>, invoke, args);
  // Without the view, which would keep its storage alive.
  const kept: unknown[] = args.slice();
  kept[0] = undefined;
  answers[slot] = { invoke, source, storageLength: storage.length, args: kept, layout };
  return layout;
}

/** Runs an op that gives a new layout on its first argument's storage, and so needs no bytes. */
export function derive<Args extends Arguments>(op: string, invoke: Invoke<Args>, args: Args): View {
  const { storage, anchor } = args[0];
  return new View(storage, deriveLayout(op, invoke, args) as Layout, anchor);
}
