// One op on the tape, as its rule sees it.
import { fail, isView, Tensor } from '../../core.ts';
import type { Element } from '../../engine/dtypes.ts';
import type { View } from '../../engine/view.ts';
import type { Op } from '../../op/definition.ts';
import type { Call, Form, Gradient, Part, Rule } from '../rule.ts';
import { Saved } from './held.ts';
import { formOf, type Slot } from './slot.ts';

/** One step back along a tape. */
export interface Step {
  readonly results: readonly Slot[];
  back(): void;
  unpin?(): void;
  release?(): void;
}

/** For each argument: its slot, or those of a list. */
export type Sources = readonly (Slot | undefined | readonly (Slot | undefined)[])[];

/** An op gives one view, or several in an array or an object. */
export const viewsIn = (result: unknown): View[] =>
  isView(result) ? [result] : Object.values(result as object);

export class Recorded implements Call, Step {
  readonly #saved = new Map<View, Saved>();
  /** What the op gave. */
  given: unknown;
  /** The slots of those results that can have a gradient, and their views. */
  readonly results: Slot[] = [];
  readonly #views: View[] = [];

  constructor(
    readonly op: Op,
    readonly rule: Rule | string,
    readonly args: readonly unknown[],
    readonly sources: Sources,
  ) {}

  addResult(view: View, slot: Slot): void {
    this.#views.push(view);
    this.results.push(slot);
  }

  #resultAt(key: string | number): View {
    return isView(this.given) ? this.given : (this.given as Record<string, View>)[key];
  }

  save(value: unknown): void {
    if (Array.isArray(value)) for (const item of value) this.save(item);
    else if (isView(value) && !this.#saved.has(value)) this.#saved.set(value, Saved.of(value));
  }

  #open(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#open(item));
    return isView(value) ? (this.#saved.get(value) as Saved).openFor(this.op.name) : value;
  }

  at<T>(i: number): T {
    return this.#open(this.args[i]) as T;
  }

  operand(i: number): Tensor {
    const { dtype } = this.resultForm();
    const value = this.args[i];
    if (!isView(value)) return Tensor.scalar(value as Element, dtype);
    const tensor = this.at<Tensor>(i);
    return tensor.dtype === dtype ? tensor : tensor.to(dtype);
  }

  formOf<T>(i: number): T {
    const value = this.args[i] as View | View[];
    return (isView(value) ? formOf(value.layout) : value.map(({ layout }) => formOf(layout))) as T;
  }

  stridesOf(i: number): readonly number[] {
    return (this.args[i] as View).layout.strides;
  }

  wants(i: number): boolean {
    const source = this.sources[i];
    return Array.isArray(source) ? source.some(Boolean) : source !== undefined;
  }

  result(key: string | number = 0): Tensor {
    return this.#open(this.#resultAt(key)) as Tensor;
  }

  resultForm(key: string | number = 0): Form {
    return formOf(this.#resultAt(key).layout);
  }

  gradientOf(key: string | number): Tensor | undefined {
    const slot = this.results[this.#views.indexOf(this.#resultAt(key))];
    return slot?.isReached ? slot.read() : undefined;
  }

  /** Passes the results' gradients on to the arguments. */
  back(): void {
    const { rule, sources } = this;
    if (typeof rule === 'string')
      fail('argument', 'grad', `${this.op.name} has no gradient: ${rule}`);
    const entries = rule(this.results[0].read(), this);
    for (let i = 0; i < entries.length; i++) {
      if (!this.wants(i)) continue;
      const [entry, source] = [entries[i], sources[i]];
      const gradient: Gradient = typeof entry === 'function' ? entry() : entry;
      if (!gradient) continue;
      if (!Array.isArray(source)) (source as Slot).add(gradient as Tensor | Part);
      else for (const [j, each] of (gradient as Tensor[]).entries()) if (each) source[j]?.add(each);
    }
  }

  unpin(): void {
    for (const saved of this.#saved.values()) saved.unpin();
  }

  release(): void {
    for (const saved of this.#saved.values()) saved.release();
  }
}
