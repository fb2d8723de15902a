// Gathers elementwise nodes of one shape into groups. Going backwards, a node joins the first step that
// depends on it, if they meet only element by element.
import { GROUP_NODES, GROUP_OPERANDS } from '../../engine/abi.ts';
import {
  append,
  type Buffer,
  escapes,
  type Graph,
  isElementwise,
  keyOf,
  type Node,
  type Ref,
  readsOf,
} from '../graph.ts';
import { areEqual, reachOf, spread } from '../layouts.ts';
import { canDrawOnGroup } from './reductions.ts';

/** One call, or a group, whose last node may be a reduction. */
export interface Step {
  readonly nodes: Node[];
  /** Undefined for a call. */
  readonly shape: readonly number[] | undefined;
  /** The keys of what it reads from memory, and by key what it writes there. */
  readonly loads: Set<string>;
  readonly stores: Map<string, Ref>;
}

interface Access {
  readonly key: string;
  readonly reach: readonly [number, number];
  /** Steps are counted from the end. */
  step: number;
}

/** A node's inputs, as its group sees them. */
export const inputsOf = (node: Node): Ref[] =>
  node.kind === 'reduce' ? readsOf(node).map((ref) => spread(ref)) : readsOf(node);

// One that reads no element still needs its buffer to be there.
function accessOf(ref: Ref): Omit<Access, 'step'> {
  const [start, end] = reachOf(ref);
  return { key: keyOf(ref), reach: start < end ? [start, end] : [0, Infinity] };
}

/** For each buffer and key, only the first access to come, as it holds a node back the most. */
class Accesses {
  readonly #lists = new Map<Buffer, Access[]>();
  readonly #byKey = new Map<string, Access>();

  add(ref: Ref, step: number): void {
    const access = { ...accessOf(ref), step };
    const known = this.#byKey.get(access.key);
    if (known) {
      known.step = Math.max(known.step, step);
      return;
    }
    this.#byKey.set(access.key, access);
    append(this.#lists, ref.buffer, access);
  }

  /** The key of `ref`, and the accesses that may touch its elements. */
  meeting(ref: Ref): [key: string, Access[]] {
    const {
      key,
      reach: [start, end],
    } = accessOf(ref);
    const all = this.#lists.get(ref.buffer) ?? [];
    return [key, all.filter(({ reach }) => reach[0] < end && start < reach[1])];
  }
}

const SEVERAL = -1;

export function group(graph: Graph): Step[] {
  const steps: Step[] = [];
  const [reads, writes] = [new Accesses(), new Accesses()];
  /** The step that reads each buffer, or SEVERAL. */
  const readers = new Map<Buffer, number>();

  /** The step that the node joins, or else the count of steps. */
  function placeOf(node: Node): number {
    const [out] = node.outs;
    const later = [
      reads.meeting(out),
      ...[out, ...readsOf(node)].map((ref) => writes.meeting(ref)),
    ];
    const barrier = later.flatMap(([, list]) => list).reduce((a, b) => Math.max(a, b.step), -1);
    const fits = (at: number, room: number): boolean => {
      const step = steps[at];
      if (!step?.shape || !areEqual(step.shape, out.layout.shape)) return false;
      const operands = step.loads.size + step.stores.size + readsOf(node).length + 2;
      if (step.nodes.length >= GROUP_NODES || operands > room) return false;
      const clashes = ([key, list]: [string, Access[]]) =>
        list.some((access) => access.step === at && access.key !== key);
      if (later.some(clashes)) return false;
      // A reduction may ask for an element twice, or never, so its group stores nothing.
      const [last] = step.nodes;
      return (
        last.kind !== 'reduce' || (at === barrier && canDrawOnGroup(last) && !isStored(out, at))
      );
    };
    const front = steps.length - 1;
    // A write that can be seen from outside stays in its turn.
    if ((barrier === front || out.buffer.origin === 'made') && fits(barrier, GROUP_OPERANDS))
      return barrier;
    // Unrelated nodes share a pass too, but leave room for what the group's own still need.
    return front > barrier && fits(front, GROUP_OPERANDS / 2) ? front : steps.length;
  }

  const isStored = ({ buffer }: Ref, at: number) =>
    escapes(graph, buffer) || (readers.get(buffer) ?? at) !== at;

  for (const node of [...graph.nodes].reverse()) {
    const inputs = inputsOf(node);
    const at = isElementwise(node) ? placeOf(node) : steps.length;
    const shape = node.kind === 'call' ? undefined : (inputs[0] ?? node.outs[0]).layout.shape;
    steps[at] ??= { nodes: [], shape, loads: new Set(), stores: new Map() };
    const step = steps[at];
    step.nodes.push(node);
    for (const out of node.outs) {
      if (!isElementwise(node) || isStored(out, at)) step.stores.set(keyOf(out), out);
      step.loads.delete(keyOf(out));
      writes.add(out, at);
    }
    for (const ref of inputs) {
      step.loads.add(keyOf(ref));
      reads.add(ref, at);
      readers.set(ref.buffer, (readers.get(ref.buffer) ?? at) === at ? at : SEVERAL);
    }
  }
  for (const { nodes } of steps) nodes.reverse();
  return steps.reverse();
}
