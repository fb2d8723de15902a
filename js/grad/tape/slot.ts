// A value that depends on the inputs, and the sum of the gradients that have reached it.
import { anyViewOf, DTYPE_NAMES, Tensor, WIDTHS } from '../../core.ts';
import type { Layout } from '../../engine/view.ts';
import { isComplex } from '../../numpy/dtypes/kinds.ts';
import { real } from '../../numpy/elementwise/complex.ts';
import { type Form, Part } from '../rule.ts';
import { Held } from './held.ts';

export const formOf = ({ shape, dtype }: Layout): Form => ({
  shape: shape.slice(),
  dtype: DTYPE_NAMES[dtype],
});

const areEqual = (a: readonly number[], b: readonly number[]) =>
  a.length === b.length && a.every((size, axis) => size === b[axis]);

function unbroadcast(gradient: Tensor, shape: readonly number[]): Tensor {
  if (areEqual(gradient.shape, shape)) return gradient;
  const extra = gradient.ndim - shape.length;
  const axes = gradient.shape.flatMap((size, axis) =>
    size !== 1 && (shape[axis - extra] ?? 1) === 1 ? [axis] : [],
  );
  const sums = axes.length ? gradient.sum(axes, { keepDims: true }) : gradient;
  const own = extra > 0 ? sums.reshape(sums.shape.slice(extra)) : sums;
  return areEqual(own.shape, shape) ? own : own.expand(shape);
}

function fit(gradient: Tensor, { shape, dtype }: Form): Tensor {
  const own = isComplex(gradient.dtype) && !isComplex(dtype) ? real(gradient) : gradient;
  const sums = unbroadcast(own, shape);
  return sums.dtype === dtype ? sums : sums.to(dtype);
}

export class Slot {
  /** The slot that this one is a view of, or else itself. */
  readonly root: Slot;
  #sum: Held | undefined;
  /** Whether nothing else refers to the sum, so that it may be written to. */
  #isOwned = false;

  constructor(
    readonly layout: Layout,
    root?: Slot,
  ) {
    this.root = root ?? this;
  }

  get form(): Form {
    return formOf(this.layout);
  }

  get isReached(): boolean {
    return this.#sum !== undefined;
  }

  #hold(sum: Tensor, isOwned: boolean): void {
    const before = this.#sum;
    this.#sum = new Held(anyViewOf('grad', sum));
    this.#isOwned = isOwned;
    before?.release();
  }

  /** `isOwned` says that the gradient is contiguous, from the start of a storage that is given away. */
  add(gradient: Tensor | Part, isOwned = false): void {
    if (gradient instanceof Part) {
      const wasReached = this.isReached;
      const part = gradient.select(this.own());
      const fitted = fit(gradient.gradient, part);
      if (wasReached) part.add(fitted, { out: part });
      else part.assign(fitted);
    } else if (this.#sum) {
      this.#hold(this.#sum.open().add(fit(gradient, this.form)), true);
    } else {
      this.#hold(fit(gradient, this.form), isOwned);
    }
  }

  /** The sum so far. */
  read(): Tensor {
    return this.#sum?.open() ?? Tensor.zeros(this.form.shape, this.form.dtype);
  }

  /** The same, as a contiguous tensor that may be written to. */
  own(): Tensor {
    if (this.#sum && !this.#isOwned) {
      const { storage, layout } = this.#sum.view;
      const fills = layout.isContiguous && !layout.offset && !storage.exposure;
      const isAlone = storage.references === 1 && storage.byteLength === bytesOf(layout);
      this.#hold(fills && isAlone ? this.read() : this.read().clone(), true);
    } else if (!this.#sum) {
      this.#hold(this.read(), true);
    }
    return this.read();
  }

  clear(): void {
    this.#sum?.release();
    this.#sum = undefined;
  }
}

const bytesOf = ({ size, dtype }: Layout) => size * WIDTHS[dtype];
