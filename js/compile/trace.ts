// Runs a function once on real tensors, and notes the ops that go by.
import {
  fail,
  findView,
  isView,
  ops,
  perform,
  refuseAsync,
  release,
  show,
  View,
  watching,
  wrap,
} from '../core.ts';
import type { Storage } from '../engine/storage.ts';
import type { Op } from '../op/definition.ts';
import { mapTree } from '../tree.ts';
import { type Buffer, type Node, Ref, readsOf } from './graph.ts';
import { layoutOf } from './layouts.ts';
import { areSame, contentsOf, type Signature } from './signature.ts';

/** A tensor among the results. If it is an argument or a captured tensor itself, `same` says which. */
export class Result {
  constructor(
    readonly ref: Ref,
    readonly same?: number | object,
  ) {}
}

/** An argument's buffer that is only right in one place of a storage of this length. */
interface Anchoring {
  readonly index: number;
  readonly offset: number;
  readonly length: number;
}

export interface Trace {
  readonly tokens: readonly unknown[];
  readonly buffers: readonly Buffer[];
  readonly nodes: readonly Node[];
  /** For each buffer of an argument, the first of the signature's views that is on it. */
  readonly given: ReadonlyMap<Buffer, number>;
  /** The trace's own handles on captured tensors, and which storages they have. */
  readonly captured: ReadonlyMap<Buffer, View>;
  readonly capturedStorages: ReadonlySet<Storage>;
  /** For each of the signature's views, its storage if that was captured too. */
  readonly alsoCaptured: readonly (Storage | undefined)[];
  readonly anchorings: readonly Anchoring[];
  readonly results: readonly Result[];
  /** The tree that was returned, with each tensor's `Result` in its place. */
  readonly returned: unknown;
}

const twinOf = ({ storage, layout, anchor }: View) => new View(storage, layout, anchor);

export const viewsIn = (result: unknown): View[] =>
  isView(result) ? [result] : Object.values(result ?? {});

/** Typed arrays and buffers are read afresh, as tensors are, and only plain numbers are frozen. */
const holdsMemory = (data: unknown): boolean =>
  Array.isArray(data)
    ? data.some(holdsMemory)
    : typeof data === 'object' && data !== null && 'byteLength' in data;

const WAY_OUT = 'return the tensor and read it outside, or choose with Tensor.where';

class Tracer {
  readonly buffers: Buffer[] = [];
  readonly nodes: Node[] = [];
  readonly given = new Map<Buffer, number>();
  readonly captured = new Map<Buffer, View>();
  readonly capturedStorages = new Set<Storage>();
  readonly anchored = new Set<Buffer>();
  readonly #buffers = new WeakMap<Storage, Buffer>();
  /** The views that come from the arguments or from ops. Any other was captured. */
  readonly #derived = new WeakSet<View>();
  /** The buffers that hold the same values in every call, and so may be read. */
  readonly #fixed = new Set<Buffer>();
  /** Those on a typed array that the function wrapped itself, perhaps anew in each call. */
  readonly #wrapped = new Set<Buffer>();

  #add(view: View, origin: Buffer['origin'], isFrozen = false): Buffer {
    const buffer = { id: this.buffers.length, origin, layout: view.layout, isFrozen };
    this.buffers.push(buffer);
    this.#buffers.set(view.storage, buffer);
    if (origin === 'captured') this.captured.set(buffer, twinOf(view));
    return buffer;
  }

  /** A new handle for the function, so that a captured use of the same tensor can be told from it. */
  admit(view: View, index: number): View {
    if (!this.#buffers.has(view.storage)) this.given.set(this.#add(view, 'argument'), index);
    const twin = twinOf(view);
    this.#derived.add(twin);
    return twin;
  }

  refOf(view: View): Ref {
    const buffer = this.#buffers.get(view.storage) ?? this.#add(view, 'captured');
    if (buffer.origin !== 'made' && !this.#derived.has(view)) {
      this.capturedStorages.add(view.storage);
      if (buffer.origin === 'argument') this.anchored.add(buffer);
    }
    return new Ref(buffer, view.layout);
  }

  isCaptured = (view: View): boolean => !this.#derived.has(view);

  refuseIfWrapped({ buffer }: Ref, what: string): void {
    if (!this.#wrapped.has(buffer)) return;
    const remedy =
      'to write to that array, make its tensor outside the function; for a tensor of its own, pass { copy: true }';
    fail(
      'argument',
      'compile',
      `the function cannot ${what} a tensor that it wrapped around a typed array; ${remedy}`,
    );
  }

  #note(op: Op, args: readonly unknown[], outs: Ref[], writes?: Node['writes']): void {
    const node: Node = { kind: 'call', op, args, outs, writes };
    const isFixed =
      op.effect !== 'draws' &&
      op.effect !== 'imports' &&
      readsOf(node).every(({ buffer }) => this.#fixed.has(buffer));
    for (const { buffer } of outs) {
      if (!isFixed) this.#fixed.delete(buffer);
      else if (!writes) this.#fixed.add(buffer);
    }
    this.nodes.push(node);
  }

  #import(op: Op, args: readonly unknown[], view: View): void {
    if (view.storage.exposure) {
      this.#wrapped.add(this.refOf(view).buffer);
      return;
    }
    if (holdsMemory(args[0])) {
      this.#note(op, args, [new Ref(this.#add(view, 'made'), view.layout)]);
      return;
    }
    const copy = ops.clone.run('compile', [view]) as View;
    const frozen = this.#add(copy, 'captured', true);
    release(copy);
    this.#fixed.add(frozen);
    const made = new Ref(this.#add(view, 'made'), view.layout);
    this.#note(ops.clone, [new Ref(frozen, view.layout)], [made]);
  }

  #refuseReads(op: Op, args: readonly unknown[], refs: readonly Ref[]): void {
    const isRead = op.effect === 'reads' || op.effect === 'tests';
    if (!isRead && !op.isShapedByValues?.(args)) return;
    // These two would let the function write to it unseen.
    const lends = op === ops.data || op === ops.borrow;
    if (!lends && refs.every(({ buffer }) => this.#fixed.has(buffer))) return;
    const fault = isRead
      ? `cannot read a tensor's values inside compile, as a replay would not; ${WAY_OUT}`
      : `the result's shape depends on the values, which compile cannot follow; call it outside, or ${op === ops.bincount ? 'give it a length' : 'keep the shape with Tensor.where'}`;
    fail('argument', op.name, fault);
  }

  readonly watch = (op: Op, views: readonly unknown[], out: View | undefined): unknown => {
    const refs: Ref[] = [];
    const toRef = (arg: unknown): unknown => {
      if (Array.isArray(arg) && op.effect !== 'imports') return arg.map(toRef);
      return isView(arg) ? refs[refs.push(this.refOf(arg)) - 1] : arg;
    };
    const args = views.map(toRef);
    this.#refuseReads(op, views, refs);
    const target = out ? this.refOf(out) : op.effect === 'writes' ? refs[0] : undefined;
    if (target) this.refuseIfWrapped(target, 'write to');
    const result = perform(op, views, out);
    if (op.effect === 'reads' || op.effect === 'tests') return result;
    if (target) {
      this.#note(op, args, [target], out ? 'out' : 'first');
      return result;
    }
    if (op === ops.asStrided) this.anchored.add(refs[0].buffer);
    const all = viewsIn(result);
    const made = all.filter(({ storage }) => !this.#buffers.has(storage));
    for (const view of all) if (!views.includes(view)) this.#derived.add(view);
    if (op.effect === 'imports') {
      this.#import(op, args, all[0]);
    } else if (op.effect === 'views' && made.length) {
      // Strides could not serve, so it is a view of a copy.
      const { dtype, shape } = refs[0].layout;
      const copy = new Ref(this.#add(made[0], 'made'), layoutOf(dtype, shape));
      this.#note(ops.clone, [refs[0]], [copy]);
    } else if (made.length || op.effect === 'draws') {
      const outs = made.map((view) => new Ref(this.#add(view, 'made'), view.layout));
      this.#note(op, args, outs);
    }
    return result;
  };
}

/** Gives the trace, and what the traced run returned. */
export function record(
  fn: (...args: never[]) => unknown,
  args: readonly unknown[],
  { tokens, tensors, views }: Signature,
): [Trace, unknown] {
  const tracer = new Tracer();
  const twins = new Map<unknown, View>();
  const handles = new Map<unknown, unknown>();
  for (const [index, view] of views.entries()) {
    if (twins.has(tensors[index])) continue;
    twins.set(tensors[index], tracer.admit(view, index));
    handles.set(tensors[index], wrap(twins.get(tensors[index]) as View));
  }
  const indices = new Map(tensors.map((tensor, index) => [handles.get(tensor), index]));
  const results = new Map<unknown, Result>();
  const toResult = (leaf: unknown): unknown => {
    const view = findView(leaf);
    if (!view) {
      if (typeof (leaf as PromiseLike<unknown> | undefined)?.then === 'function')
        refuseAsync('compile');
      if (leaf !== Object(leaf)) return leaf;
      const kinds = 'tensors and plain values, in arrays, plain objects and Maps';
      fail('argument', 'compile', `the function must return ${kinds}, not ${show(leaf)}`);
    }
    if (view.isDisposed) fail('disposed', 'compile', 'the function returned a disposed tensor');
    const ref = tracer.refOf(view);
    tracer.refuseIfWrapped(ref, 'return');
    const same = indices.get(leaf) ?? (tracer.isCaptured(view) ? (leaf as object) : undefined);
    if (!results.has(leaf)) results.set(leaf, new Result(ref, same));
    return results.get(leaf);
  };
  try {
    const own = mapTree('compile', args, (leaf) => handles.get(leaf) ?? leaf) as never[];
    const before = contentsOf(own);
    const value = watching(tracer.watch, () => fn(...own));
    if (!areSame(before, contentsOf(own))) {
      const remedy = 'return the new values, or write to its tensors with assign()';
      fail(
        'argument',
        'compile',
        `the function changed an array or object that it was given, which a replay cannot; ${remedy}`,
      );
    }
    const returned = mapTree('compile', value, toResult);
    const { buffers, nodes, given, captured, capturedStorages, anchored } = tracer;
    const anchorings = [...given].flatMap(([buffer, index]) =>
      anchored.has(buffer)
        ? [{ index, offset: buffer.layout.offset, length: views[index].storage.length }]
        : [],
    );
    const alsoCaptured = views.map(({ storage }) =>
      capturedStorages.has(storage) ? storage : undefined,
    );
    return [
      {
        tokens,
        buffers,
        nodes,
        given,
        captured,
        capturedStorages,
        alsoCaptured,
        anchorings,
        results: [...results.values()],
        returned,
      },
      mapTree('compile', value, (leaf) => tensors[indices.get(leaf) ?? -1] ?? leaf),
    ];
  } catch (error) {
    tracer.captured.forEach(release);
    throw error;
  } finally {
    twins.forEach(release);
  }
}

/** Whether arguments with the trace's tokens also lie where it needs them. */
export function liesRight(trace: Trace, views: readonly View[]): boolean {
  const { capturedStorages, alsoCaptured, anchorings } = trace;
  for (let i = 0; capturedStorages.size && i < views.length; i++) {
    const { storage } = views[i];
    if (alsoCaptured[i] !== (capturedStorages.has(storage) ? storage : undefined)) return false;
  }
  for (const { index, offset, length } of anchorings)
    if (views[index].layout.offset !== offset || views[index].storage.length !== length)
      return false;
  return true;
}
