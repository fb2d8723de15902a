// Watches the ops that depend on some inputs, and then goes back through them.
import {
  DTYPE_NAMES,
  fail,
  isComplexDtype,
  isView,
  ops,
  perform,
  release,
  scope,
  show,
} from '../../core.ts';
import type { Storage } from '../../engine/storage.ts';
import type { View } from '../../engine/view.ts';
import { isInexact } from '../../numpy/dtypes/kinds.ts';
import type { Op } from '../../op/definition.ts';
import { ruleOf } from '../rules/index.ts';
import { Recorded, type Sources, type Step, viewsIn } from './call.ts';
import { stop } from './markers.ts';
import { flatLayoutOf, viewBack, writeBack } from './regions.ts';
import { Slot } from './slot.ts';
import { unfuse } from './unfuse.ts';

const isDifferentiable = ({ layout }: View) => isInexact(DTYPE_NAMES[layout.dtype]);

export class Tape {
  readonly #steps: Step[] = [];
  readonly #slots = new Map<View, Slot>();
  /** For each storage that a recorded op made or wrote to, the slot of all that it holds now. */
  readonly #bases = new Map<Storage, Slot>();
  readonly #stopped = new Set<View>();
  readonly #inputStorages = new Set<Storage>();
  readonly #inputs: Slot[] = [];

  addInput(view: View): Slot {
    const slot = new Slot(view.layout);
    this.#slots.set(view, slot);
    this.#inputStorages.add(view.storage);
    this.#inputs.push(slot);
    return slot;
  }

  /** Undefined if the view does not depend on the inputs. */
  slotOf(view: View): Slot | undefined {
    const [slot, base] = [this.#slots.get(view), this.#bases.get(view.storage)];
    if (!base || slot?.root === base) return slot;
    return this.#stopped.has(view) ? undefined : this.#place(view, base);
  }

  /** Ties a view to a root by where it lies. */
  #place(view: View, root: Slot): Slot {
    const slot = new Slot(view.layout, root);
    const flat = flatLayoutOf(view, root.layout.dtype);
    this.#slots.set(view, slot);
    this.#steps.push({ results: [slot], back: () => viewBack(slot, flat) });
    return slot;
  }

  #sourcesOf(args: readonly unknown[]): Sources | undefined {
    let isTracked = false;
    const find = (value: unknown) => {
      const slot = isView(value) ? this.slotOf(value) : undefined;
      isTracked ||= slot !== undefined;
      return slot;
    };
    const sources = args.map((arg) => (Array.isArray(arg) ? arg.map(find) : find(arg)));
    return isTracked ? sources : undefined;
  }

  #record(op: Op, args: readonly unknown[], sources: Sources, result: unknown): void {
    const call = new Recorded(op, ruleOf(op), args, sources);
    const viewed = op.effect === 'views' ? (args[0] as View) : undefined;
    const views = viewsIn(result);
    call.given = result;
    for (const view of views) {
      if (!isDifferentiable(view) || args.includes(view)) continue;
      const root = viewed?.storage === view.storage ? (sources[0] as Slot).root : undefined;
      if (root && op === ops.asStrided) {
        this.#place(view, root);
        continue;
      }
      const slot = new Slot(view.layout, root);
      if (!root) this.#bases.set(view.storage, slot);
      this.#slots.set(view, slot);
      call.addResult(view, slot);
    }
    if (!call.results.length) return;
    this.#steps.push(call);
    if (!viewed) call.save([args, views]);
  }

  #write(op: Op, args: readonly unknown[], sources: Sources): unknown {
    const target = args[0] as View;
    if (this.#inputStorages.has(target.storage)) {
      const which = `a parameter of shape ${show(target.layout.shape)}`;
      fail('argument', op.name, `cannot write to ${which} inside grad; write to a clone() of it`);
    }
    const call = new Recorded(op, ruleOf(op), args, sources);
    const result = perform(op, args);
    const before = this.#bases.get(target.storage);
    const isPaired = before && isComplexDtype(before.layout.dtype);
    const written = new Slot(target.layout);
    const after = new Slot(flatLayoutOf(target, (isPaired ? before : written).layout.dtype));
    call.given = target;
    call.addResult(target, written);
    this.#steps.push(call, { results: [after], back: () => writeBack(after, written, before) });
    this.#bases.set(target.storage, after);
    call.save(args.slice(1));
    return result;
  }

  #compute(op: Op, args: readonly unknown[], sources: Sources): unknown {
    const parts = unfuse(op, args);
    if (!parts) {
      const result = perform(op, args);
      this.#record(op, args, sources, result);
      return result;
    }
    const [activation, ...rest] = parts.activation;
    const sums = this.#compute(op, parts.plain, sources) as View;
    try {
      return this.watch(activation, [sums, ...rest], undefined);
    } finally {
      release(sums);
    }
  }

  /** `out` is an op and then a write. */
  #computeInto(op: Op, args: readonly unknown[], out: View): unknown {
    const result = this.watch(op, args, undefined) as View;
    try {
      const [has, needs] = [out.layout, result.layout];
      // The op itself says what is wrong with it.
      if (has.dtype !== needs.dtype || `${has.shape}` !== `${needs.shape}`) perform(op, args, out);
      return this.watch(ops.assign, [out, result], undefined);
    } finally {
      release(result);
    }
  }

  #stop(op: Op, args: readonly unknown[]): unknown {
    const result = perform(op, args);
    for (const view of viewsIn(result)) this.#stopped.add(view);
    return result;
  }

  readonly watch = (op: Op, args: readonly unknown[], out: View | undefined): unknown => {
    const { effect } = op;
    if (effect === 'reads' || effect === 'tests' || effect === 'imports') return perform(op, args);
    if (op === stop || (effect === 'views' && this.#stopped.has(args[0] as View)))
      return this.#stop(op, args);
    const sources = this.#sourcesOf(args);
    const target = out ?? (effect === 'writes' ? (args[0] as View) : undefined);
    if (!target) return sources ? this.#compute(op, args, sources) : perform(op, args);
    const matters = sources || this.#bases.has(target.storage) || this.#slots.has(target);
    if (!matters || !isDifferentiable(target)) return perform(op, args, out);
    return out ? this.#computeInto(op, args, out) : this.#write(op, args, sources ?? []);
  };

  /** Carries the gradients that slots have been given to the inputs. The last time, it frees as it goes. */
  back(isLast: boolean): void {
    for (let at = this.#steps.length - 1; at >= 0; at--) {
      const step = this.#steps[at];
      if (step.results.some((slot) => slot.isReached)) scope(() => step.back());
      for (const slot of step.results) slot.clear();
      if (isLast) step.release?.();
    }
  }

  /** Forgets all gradients, also those of a pass that failed. */
  clear(): void {
    for (const { results } of this.#steps) for (const slot of results) slot.clear();
    for (const slot of this.#inputs) slot.clear();
  }

  /** Leaves what was saved to the leases and the collector, as any tensor is. */
  unpin(): void {
    for (const step of this.#steps) step.unpin?.();
  }

  release(): void {
    for (const step of this.#steps) step.release?.();
  }
}
