// What a trace is made of: buffers, references to their elements, and a plain list of nodes.
import { WIDTHS } from '../core.ts';
import type { Code } from '../engine/dtypes.ts';
import type { Layout, View } from '../engine/view.ts';
import type { Op } from '../op/definition.ts';

/** Stands for a storage. Those of arguments and captured tensors are there before a replay. */
export interface Buffer {
  readonly id: number;
  readonly origin: 'argument' | 'captured' | 'made';
  /** Of the tensor that brought it in. For one that is made, that covers all of it. */
  readonly layout: Layout;
  /** A captured tensor that only the trace holds, so that it never changes. */
  readonly isFrozen?: boolean;
}

/** Where a padded tensor exists: the first index and the end, along each axis. */
export interface Padding {
  readonly limits: readonly (readonly [number, number])[];
  readonly fill: View;
}

/** Some elements of a buffer. */
export class Ref {
  constructor(
    readonly buffer: Buffer,
    readonly layout: Layout,
    readonly padding?: Padding,
  ) {}
}

export interface Node {
  /**
   * A `call` is an op, run as it is. A `reduce` is one that may close a group. The others work element
   * by element, and all their references have one shape: a `map` is an op, a `copy` casts its one
   * argument, a `constant` repeats its 0-d view, and a `sum` or a `mean` is that of its arguments.
   */
  readonly kind: 'call' | 'reduce' | 'map' | 'copy' | 'constant' | 'sum' | 'mean';
  /** For the last four, the op that it came from. */
  readonly op: Op;
  /** The checked arguments, with references in the place of views. */
  readonly args: readonly unknown[];
  /** What it makes, in the order of the op's results, or else the one thing that it writes to. */
  readonly outs: readonly Ref[];
  /** For a call that writes: whether it is given that as `out` or as its first argument. */
  readonly writes?: 'out' | 'first';
}

export interface Graph {
  readonly nodes: readonly Node[];
  readonly results: ReadonlySet<Buffer>;
  /** A reference to all of a new buffer. */
  readonly make: (dtype: Code, shape: readonly number[]) => Ref;
}

export const isRef = (value: unknown): value is Ref => value instanceof Ref;

export const isElementwise = ({ kind }: Node): boolean => kind !== 'call' && kind !== 'reduce';

export const readsOf = ({ args }: Node): Ref[] => args.flat().filter(isRef);

export function mapRefs(args: readonly unknown[], change: (ref: Ref) => unknown): unknown[] {
  return args.map((arg) =>
    isRef(arg) ? change(arg) : Array.isArray(arg) && isRef(arg[0]) ? arg.map(change) : arg,
  );
}

export const withReads = (node: Node, change: (ref: Ref) => Ref): Node => ({
  ...node,
  args: mapRefs(node.args, change),
});

/** Whether anything outside the replay can see the buffer. */
export const escapes = (graph: Graph, buffer: Buffer): boolean =>
  buffer.origin !== 'made' || graph.results.has(buffer);

export function countBy(refs: readonly Ref[]): Map<Buffer, number> {
  const counts = new Map<Buffer, number>();
  for (const { buffer } of refs) counts.set(buffer, (counts.get(buffer) ?? 0) + 1);
  return counts;
}

export const countWrites = ({ nodes }: Graph) => countBy(nodes.flatMap(({ outs }) => outs));

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

export const bytesOf = ({ size, dtype }: Layout): number => size * WIDTHS[dtype];

/** Equal for references to the same elements in the same order. */
export const keyOf = ({ buffer, layout, padding }: Ref): string =>
  `${buffer.id} ${layout.dtype} ${layout.offset} ${layout.shape} ${layout.strides}${
    padding ? ` ${padding.limits} ${padding.fill.storage.words}` : ''
  }`;
