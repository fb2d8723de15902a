// One run of a user's function on a tape.
import {
  anyViewOf,
  fail,
  findView,
  refuseAsync,
  release,
  scope,
  show,
  type Tensor,
  watching,
  wrap,
} from '../../core.ts';
import { isInexact } from '../../numpy/dtypes/kinds.ts';
import { mapTree } from '../../tree.ts';
import { rebuilt, tensorsIn } from '../leaves.ts';
import { aliasOf } from './held.ts';
import type { Slot } from './slot.ts';
import { Tape } from './tape.ts';

export class Recording {
  readonly tape = new Tape();
  /** What the function returned. */
  readonly value: unknown;
  readonly #inputs: Slot[];
  readonly #outputs = new Map<unknown, Slot | undefined>();

  constructor(op: string, params: unknown, run: (params: unknown) => unknown) {
    const tensors = tensorsIn(op, 'the parameters', params);
    for (const { dtype, shape } of tensors) {
      if (isInexact(dtype)) continue;
      const remedy = "convert it with to('fp32'), or pass it after the parameters";
      fail(
        'dtype',
        op,
        `the ${dtype} parameter of shape ${show(shape)} has no gradient; ${remedy}`,
      );
    }
    // New handles, so that a captured use of the same tensor can be told from the parameter.
    const views = tensors.map((tensor) => aliasOf(anyViewOf(op, tensor)));
    this.#inputs = views.map((view) => this.tape.addInput(view));
    const returned = new Set<unknown>();
    try {
      const own = rebuilt(op, params, views.map(wrap));
      this.value = watching(this.tape.watch, () => run(own));
      if (typeof (this.value as PromiseLike<unknown> | undefined)?.then === 'function')
        refuseAsync(op);
      mapTree(op, this.value, (leaf) => {
        const view = findView(leaf);
        returned.add(view);
        if (view) this.#outputs.set(leaf, this.tape.slotOf(view));
      });
    } catch (error) {
      this.tape.release();
      throw error;
    } finally {
      for (const view of views) if (!returned.has(view)) release(view);
    }
  }

  /** The gradients of the parameters' tensors, from those of some tensors of `value`. */
  pull(outputs: readonly Tensor[], seeds: readonly (Tensor | undefined)[], isLast: boolean) {
    try {
      scope(() => {
        for (const [i, seed] of seeds.entries()) if (seed) this.#outputs.get(outputs[i])?.add(seed);
      });
      this.tape.back(isLast);
      return scope(() => this.#inputs.map((slot) => slot.own()));
    } finally {
      this.tape.clear();
    }
  }
}
