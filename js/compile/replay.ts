// Does what a plan says, on the tensors of one call.
import {
  adoptBlock,
  call,
  check,
  checkAlive,
  fail,
  field,
  heapBytes,
  instance,
  integers,
  isReadInParts,
  outside,
  reachStretch,
  release,
  releaseBlock,
  reserve,
  room,
  show,
  TensorError,
  View,
  WIDTHS,
  wrap,
} from '../core.ts';
import { Field } from '../engine/abi.ts';
import { mapTree } from '../tree.ts';
import { build, type Program } from './build.ts';
import { type Buffer, bytesOf, mapRefs, type Node, type Ref } from './graph.ts';
import { currentLoops, loopsWithRoom } from './loops.ts';
import { fuser } from './module.ts';
import type { Action, Plan, Run } from './plan.ts';
import type { Signature } from './signature.ts';
import { Result, type Trace, viewsIn } from './trace.ts';

/** By each buffer's id: a view on its storage, for as long as that is needed. */
export type Holders = (View | undefined)[];

const programs = new WeakMap<Run, Program>();

/** How many bytes further along its storage an argument lies than when it was traced. */
const shiftOf = ({ origin, layout }: Buffer, holder: View): number =>
  origin === 'argument' ? (holder.layout.offset - layout.offset) * WIDTHS[layout.dtype] : 0;

function viewOf({ buffer, layout }: Ref, holders: Holders): View {
  const holder = holders[buffer.id] as View;
  const shift = shiftOf(buffer, holder) / WIDTHS[layout.dtype];
  const own = shift ? { ...layout, offset: layout.offset + shift } : layout;
  return new View(holder.storage, own, holder.anchor);
}

function runCall({ op, args, outs, writes }: Node, holders: Holders): void {
  const lent: View[] = [];
  const lend = (ref: Ref) => lent[lent.push(viewOf(ref, holders)) - 1];
  try {
    const result = op.run(
      op.name,
      mapRefs(args, lend),
      writes === 'out' ? lend(outs[0]) : undefined,
    );
    const made = writes ? [] : viewsIn(result);
    for (let i = 0; i < made.length; i++) holders[outs[i].buffer.id] = made[i];
    if (op.isShapedByValues && made[0].layout.size !== outs[0].layout.size) {
      const shapes = `${show(made[0].layout.shape)}, but ${show(outs[0].layout.shape)} when compile traced it`;
      fail(
        'shape',
        op.name,
        `these values give shape ${shapes}; give a length that holds them all`,
      );
    }
  } finally {
    for (const view of lent) release(view);
  }
}

/** Inside a call. False if the engine is no longer the one that the program was built for. */
function enterRun(run: Run, { loops, code }: Program, holders: Holders): boolean {
  if (loops !== currentLoops()) return false;
  const { ports } = run;
  const addresses = new Array<number>(ports.length + 1);
  const blocks = new Array<number>(ports.length);
  let isInPlace = false;
  try {
    addresses[0] = room(run.blockBytes);
    for (let i = 0; i < ports.length; i++) {
      const { buffer, isNew, reach, isRead, isWritten } = ports[i];
      if (isNew) {
        const reserved = reserve(bytesOf(buffer.layout));
        blocks[i] = field(reserved, Field.storage);
        addresses[i + 1] = field(reserved, Field.base);
        continue;
      }
      const holder = holders[buffer.id] as View;
      const shift = shiftOf(buffer, holder);
      addresses[i + 1] =
        reachStretch(holder, reach[0] + shift, reach[1] + shift, isWritten) + shift;
      isInPlace ||= isRead && isWritten;
    }
    const groups = reachStretch(code, 0, code.layout.size, false);
    // It could not be run again if a worker died in the middle of it.
    if (isInPlace) instance.pool?.hold(true);
    check('compile', fuser().syn_run_groups(groups, run.groups.length, integers(addresses)));
  } catch (error) {
    blocks.forEach(releaseBlock);
    throw error;
  } finally {
    if (isInPlace) instance.pool?.hold(false);
  }
  for (let i = 0; i < ports.length; i++) {
    const { buffer, isNew, reach, isWritten } = ports[i];
    const holder = holders[buffer.id] as View;
    const address = addresses[i + 1];
    if (isNew) {
      holders[buffer.id] = adoptBlock(buffer.layout, blocks[i], address);
    } else if (isWritten && isReadInParts(holder.storage)) {
      const written = heapBytes.subarray(address + reach[0], address + reach[1]);
      outside(holder.storage).bytes.set(written, reach[0] + shiftOf(buffer, holder));
    }
  }
  return true;
}

function programFor(run: Run, loops = currentLoops() ?? loopsWithRoom()): Program {
  let program = programs.get(run);
  if (!program || program.loops !== loops) {
    if (program) release(program.code);
    programs.delete(run);
    program = build(run, loops);
    programs.set(run, program);
  }
  return program;
}

/** Whether the plan's programs could be built, which a very small heap may not allow. */
export function prepare({ actions }: Plan): boolean {
  try {
    const current = currentLoops();
    const isStale = ({ run }: Action) => run && (!current || programs.get(run)?.loops !== current);
    if (!actions.some(isStale)) return true;
    // Room is made only once, so that a long plan does not push out its own loops.
    const loops = loopsWithRoom();
    for (const { run } of actions) if (run) programFor(run, loops);
    return true;
  } catch (error) {
    if (error instanceof TensorError && error.code === 'memory') return false;
    throw error;
  }
}

export function discard({ actions }: Plan): void {
  for (const { run } of actions) {
    const program = run && programs.get(run);
    if (program) release(program.code);
  }
}

export function holdersFor({ buffers, given, captured }: Trace, { views }: Signature): Holders {
  const holders: Holders = new Array(buffers.length);
  given.forEach((index, { id }) => {
    holders[id] = views[index];
  });
  captured.forEach((view, { id }) => {
    checkAlive('compile', view);
    holders[id] = view;
  });
  return holders;
}

function resultOf({ ref, same }: Result, holders: Holders, { tensors }: Signature): unknown {
  if (same === undefined) return wrap(viewOf(ref, holders));
  return typeof same === 'number' ? tensors[same] : same;
}

function releaseAll(buffers: readonly Buffer[], holders: Holders): void {
  for (let i = 0; i < buffers.length; i++) {
    const holder = holders[buffers[i].id];
    if (holder && buffers[i].origin === 'made') release(holder);
  }
}

export function replay(trace: Trace, plan: Plan, holders: Holders, signature: Signature): unknown {
  const { results, returned } = trace;
  const { actions } = plan;
  try {
    for (let at = 0; at < actions.length; at++) {
      const { call: node, run, frees } = actions[at];
      if (node) runCall(node, holders);
      while (run && !call('compile', enterRun, run, programFor(run), holders));
      releaseAll(frees, holders);
    }
    if (returned instanceof Result) return resultOf(returned, holders, signature);
    const tensors = new Map(results.map((each) => [each, resultOf(each, holders, signature)]));
    return mapTree('compile', returned, (leaf) => tensors.get(leaf as Result) ?? leaf);
  } catch (error) {
    for (const { frees } of actions) releaseAll(frees, holders);
    throw error;
  } finally {
    for (let i = 0; i < results.length; i++) {
      const { id, origin } = results[i].ref.buffer;
      if (origin === 'made' && holders[id]) release(holders[id]);
    }
  }
}
