// One op on the tape, as its rule sees it.
import { fail, isView, Tensor } from '../../core.ts';
import type { Element } from '../../engine/dtypes.ts';
import type { View } from '../../engine/view.ts';
import type { Op } from '../../op/definition.ts';
import type { Call, Form, Gradient, Rule } from '../rule.ts';
import { Saved } from './held.ts';
import { formOf, type Slot } from './slot.ts';

/** For each argument: its slot, or those of a list. */
export type Sources = readonly (Slot | undefined | readonly (Slot | undefined)[])[];

/** An op's results by key. A single one has the key 0. */
export const resultsIn = (result: unknown): Readonly<Record<string, View>> =>
  isView(result) ? { 0: result } : (result as Record<string, View>);

export class Recorded implements Call {
  readonly #saved = new Map<View, Saved>();
  results: Readonly<Record<string, View>> = {};
  readonly slots = new Map<string, Slot>();

  constructor(
    readonly op: Op,
    readonly rule: Rule | string,
    readonly args: readonly unknown[],
    readonly sources: Sources,
  ) {}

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
    return [this.sources[i]].flat().some(Boolean);
  }

  result(key: string | number = 0): Tensor {
    return this.#open(this.results[key]) as Tensor;
  }

  resultForm(key: string | number = 0): Form {
    return formOf(this.results[key].layout);
  }

  gradientOf(key: string | number): Tensor | undefined {
    const slot = this.slots.get(`${key}`);
    return slot?.isReached ? slot.read() : undefined;
  }

  /** Passes the results' gradients on to the arguments. */
  back(): void {
    const { rule, sources } = this;
    if (typeof rule === 'string')
      fail('argument', 'grad', `${this.op.name} has no gradient: ${rule}`);
    const [first] = this.slots.values();
    for (const [i, entry] of rule(first.read(), this).entries()) {
      if (!this.wants(i)) continue;
      const gradient: Gradient = typeof entry === 'function' ? entry() : entry;
      const slots = [sources[i]].flat();
      for (const [j, each] of [gradient].flat().entries()) if (each) slots[j]?.add(each);
    }
  }

  unpin(): void {
    for (const saved of this.#saved.values()) saved.unpin();
  }

  release(): void {
    for (const saved of this.#saved.values()) saved.release();
  }
}
