// From a trace to what a replay does: calls, and runs of groups, with the life of each buffer.
import { type Buffer, bytesOf, type Graph, keyOf, type Node, Ref } from './graph.ts';
import { layoutOf, reachOf } from './layouts.ts';
import { keepBorders } from './passes/borders.ts';
import { group, inputsOf, type Step } from './passes/group.ts';
import { lower } from './passes/lower.ts';
import { finishProducts } from './passes/products.ts';
import { dropDead, mergeEqual } from './passes/simplify.ts';
import { foldViews } from './passes/views.ts';
import type { Trace } from './trace.ts';

/** A buffer that a run shares with the world outside it, and the bytes of it that it uses. */
export interface Port {
  readonly buffer: Buffer;
  readonly isNew: boolean;
  reach: [number, number];
  isRead: boolean;
  isWritten: boolean;
}

/** Groups that follow one another, and so need only one call of the engine. */
export interface Run {
  readonly groups: readonly Step[];
  readonly ports: readonly Port[];
  /** Where the buffers that never leave the run lie in its block. */
  readonly offsets: ReadonlyMap<Buffer, number>;
  readonly blockBytes: number;
}

export interface Action {
  readonly call?: Node;
  readonly run?: Run;
  /** The buffers that are not needed after it. */
  readonly frees: Buffer[];
}

export interface Plan {
  readonly actions: readonly Action[];
  /** The arguments and captured tensors that it writes to. */
  readonly written: readonly Buffer[];
  /** The most that one run needs in the heap. */
  readonly runBytes: number;
}

const CACHE_LINE = 64;

/** What a step reads from memory. */
export function loadsOf({ nodes, loads }: Step): Ref[] {
  const byKey = new Map(nodes.flatMap(inputsOf).map((ref) => [keyOf(ref), ref]));
  return [...loads].map((key) => byKey.get(key) as Ref);
}

const buffersOf = (step: Step) =>
  [...loadsOf(step), ...step.stores.values()].map(({ buffer }) => buffer);

/** Each takes the lowest gap among those that are alive with it. */
function planBlock(groups: readonly Step[], isInner: (buffer: Buffer) => boolean) {
  const used = groups.map((step) => buffersOf(step).filter(isInner));
  const lasts = new Map(used.flatMap((list, at) => list.map((buffer) => [buffer, at] as const)));
  const offsets = new Map<Buffer, number>();
  let alive: { start: number; end: number; last: number }[] = [];
  let blockBytes = 0;
  for (const [at, list] of used.entries()) {
    alive = alive.filter(({ last }) => last >= at);
    for (const buffer of list) {
      if (offsets.has(buffer)) continue;
      const bytes = Math.ceil(bytesOf(buffer.layout) / CACHE_LINE) * CACHE_LINE;
      let start = 0;
      for (const other of alive) if (other.start < start + bytes) start = other.end;
      alive.push({ start, end: start + bytes, last: lasts.get(buffer) as number });
      alive.sort((a, b) => a.start - b.start);
      offsets.set(buffer, start);
      blockBytes = Math.max(blockBytes, start + bytes);
    }
  }
  return { offsets, blockBytes };
}

function runOf(groups: Step[], isNew: (buffer: Buffer) => boolean, isInner: typeof isNew): Run {
  const ports = new Map<Buffer, Port>();
  const note = (ref: Ref, use: 'isRead' | 'isWritten') => {
    const { buffer } = ref;
    if (isInner(buffer)) return;
    const reach = reachOf(ref);
    const blank = { buffer, isNew: isNew(buffer), reach, isRead: false, isWritten: false };
    const port = ports.get(buffer) ?? blank;
    if (port.reach[0] === port.reach[1]) port.reach = reach;
    else if (reach[0] < reach[1])
      port.reach = [Math.min(port.reach[0], reach[0]), Math.max(port.reach[1], reach[1])];
    port[use] = true;
    ports.set(buffer, port);
  };
  for (const step of groups) {
    for (const ref of loadsOf(step)) note(ref, 'isRead');
    for (const ref of step.stores.values()) note(ref, 'isWritten');
  }
  return { groups, ports: [...ports.values()], ...planBlock(groups, isInner) };
}

/**
 * A run that fails for want of memory is tried again from its start. So no reduction, which
 * allocates, follows a write to something that was there before the run.
 */
function batchesOf(steps: readonly Step[]): Step[][] {
  const batches: Step[][] = [];
  const births = new Map<Buffer, number>();
  let hasWritten = false;
  for (const step of steps) {
    const isReduction = step.nodes.at(-1)?.kind === 'reduce';
    if (!step.shape || !batches.at(-1)?.[0].shape || (hasWritten && isReduction)) {
      batches.push([]);
      hasWritten = false;
    }
    batches.at(-1)?.push(step);
    for (const { buffer } of step.stores.values()) {
      if (buffer.origin === 'made' && !births.has(buffer)) births.set(buffer, batches.length);
      hasWritten ||= births.get(buffer) !== batches.length;
    }
  }
  return batches;
}

function planOf(graph: Graph, steps: readonly Step[]): Plan {
  const batches = batchesOf(steps);
  const [firsts, lasts] = [new Map<Buffer, number>(), new Map<Buffer, number>()];
  for (const [at, batch] of batches.entries()) {
    for (const buffer of batch.flatMap(buffersOf)) {
      if (buffer.origin !== 'made') continue;
      if (!firsts.has(buffer)) firsts.set(buffer, at);
      if (!graph.results.has(buffer)) lasts.set(buffer, at);
    }
  }
  const actions = batches.map((batch, at): Action => {
    const isNew = (buffer: Buffer) => firsts.get(buffer) === at;
    const isInner = (buffer: Buffer) => isNew(buffer) && lasts.get(buffer) === at;
    return batch[0].shape
      ? { run: runOf(batch, isNew, isInner), frees: [] }
      : { call: batch[0].nodes[0], frees: [] };
  });
  for (const [buffer, at] of lasts)
    if (!actions[at].run?.offsets.has(buffer)) actions[at].frees.push(buffer);
  const runs = actions.flatMap(({ run }) => run ?? []);
  const written = steps
    .flatMap(({ stores }) => [...stores.values()].map(({ buffer }) => buffer))
    .filter(({ origin }) => origin !== 'made');
  const bytesOfRun = ({ ports, blockBytes }: Run) =>
    ports.reduce((sum, { reach }) => sum + reach[1] - reach[0], blockBytes);
  const runBytes = runs.reduce((most, run) => Math.max(most, bytesOfRun(run)), 0);
  return { actions, written: [...new Set(written)], runBytes };
}

const FUSING = [finishProducts, lower, keepBorders, dropDead, foldViews];

export function makePlan(trace: Trace, isFused: boolean): Plan {
  let id = trace.buffers.length;
  let graph: Graph = {
    nodes: trace.nodes,
    results: new Set(trace.results.map(({ ref }) => ref.buffer)),
    make(dtype, shape) {
      const layout = layoutOf(dtype, shape);
      return new Ref({ id: id++, origin: 'made', layout }, layout);
    },
  };
  for (const pass of [dropDead, mergeEqual, ...(isFused ? FUSING : [])]) graph = pass(graph);
  return planOf(graph, group(graph));
}
