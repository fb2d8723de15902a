// Hands a run's groups to the engine, which lowers them, emits their loops and packs them.
import {
  blank,
  call,
  check,
  describe,
  heapBytes,
  instance,
  integers,
  read,
  room,
  Storage,
  takeOver,
  View,
} from '../core.ts';
import { Dtype, packReduceOptions } from '../engine/abi.ts';
import type { Code } from '../engine/dtypes.ts';
import { type Buffer, keyOf, mapRefs, type Node, type Ref } from './graph.ts';
import { layoutOf } from './layouts.ts';
import { type Loops, slotOf } from './loops.ts';
import { fuser } from './module.ts';
import { inputsOf, type Step } from './passes/group.ts';
import { optionsOf } from './passes/reductions.ts';
import type { Run } from './plan.ts';

/** What an op takes in the place of a value of a draft. Its element is never read. */
export function standIn(dtype: Code, value: number): View {
  const storage = new Storage(dtype, 0);
  storage.words = [];
  return new View(storage, layoutOf(dtype, [], [], value));
}

/** The engine's first buffer is the block, and the ports follow. */
function locate({ ports, offsets }: Run, buffer: Buffer): [index: number, bytes: number] {
  return [ports.findIndex((port) => port.buffer === buffer) + 1, offsets.get(buffer) ?? 0];
}

function draftGroup(run: Run, { nodes, shape = [], stores }: Step): number {
  const c = fuser();
  const [draft, recorder] = [room(c.syn_draft_bytes(nodes.length)), blank()];
  c.syn_draft_open(draft, integers(shape), shape.length, recorder);
  const values = new Map<string, number>();
  const constant = (element: View) => c.syn_draft_constant(draft, read(element));

  function valueAt(ref: Ref): number {
    const { buffer, layout, padding } = ref;
    const key = keyOf(ref);
    if (!values.has(key)) {
      const beyond = padding ? [integers(padding.limits.flat()), constant(padding.fill)] : [0, 0];
      const place = locate(run, buffer);
      values.set(key, c.syn_draft_load(draft, describe(layout), ...place, beyond[0], beyond[1]));
    }
    return values.get(key) as number;
  }

  function compute(node: Node): number {
    const { kind, op, args } = node;
    const inputs = inputsOf(node);
    if (kind === 'constant') return constant(args[0] as View);
    if (kind === 'copy') {
      const [from, to] = [inputs[0].layout.dtype, node.outs[0].layout.dtype];
      return c.syn_draft_cast(draft, valueAt(inputs[0]), from, to);
    }
    if (kind !== 'map')
      return c.syn_draft_sum(draft, integers(inputs.map(valueAt)), args.length, +(kind === 'mean'));
    const operands = mapRefs(args, (ref) => standIn(ref.layout.dtype, valueAt(ref)));
    check(op.name, op.map?.(recorder, ...operands) ?? 0);
    return c.syn_draft_latest(draft);
  }

  for (const node of nodes) {
    const [out] = node.outs;
    if (node.kind !== 'reduce') {
      values.set(keyOf(out), compute(node));
      continue;
    }
    const { code, axes, ...rest } = optionsOf(node);
    const options = packReduceOptions({ axes: integers(axes), axisCount: axes.length, ...rest });
    const source = describe((node.args[0] as Ref).layout, 0, 0);
    const how = [source, code, integers(options), describe(out.layout)] as const;
    c.syn_draft_reduce(draft, valueAt(inputsOf(node)[0]), ...how, ...locate(run, out.buffer));
    return draft;
  }
  for (const ref of stores.values())
    c.syn_draft_store(draft, describe(ref.layout), ...locate(run, ref.buffer), valueAt(ref));
  return draft;
}

/** Asks `write` for its length, and then for its bytes. */
function bytesFrom(write: (address: number) => number): Uint8Array<ArrayBuffer> {
  const length = write(0);
  const address = room(length);
  write(address);
  return heapBytes.slice(address, address + length);
}

function packGroup(run: Run, step: Step, loops: Loops): Uint8Array {
  const c = fuser();
  const draft = draftGroup(run, step);
  const count = c.syn_draft_close(draft);
  for (let i = 0; i < count; i++) {
    const module = bytesFrom((address) => c.syn_draft_emit(draft, i, +!!instance.pool, address));
    if (module.length) c.syn_draft_bind(draft, i, slotOf(loops, module));
  }
  return bytesFrom((address) => c.syn_draft_pack(draft, address));
}

export interface Program {
  readonly loops: Loops;
  /** The packed groups, as a tensor, so that they leave the heap as any unused storage does. */
  readonly code: View;
}

export function build(run: Run, loops: Loops): Program {
  const groups = run.groups.map((step) => call('compile', packGroup, run, step, loops));
  const bytes = new Uint8Array(groups.reduce((sum, { length }) => sum + length, 0));
  groups.reduce((at, each) => {
    bytes.set(each, at);
    return at + each.length;
  }, 0);
  return { loops, code: takeOver(bytes, layoutOf(Dtype.uint8, [bytes.length])) };
}
