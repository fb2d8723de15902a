import type { Code, TypedArray } from './dtypes.ts';
import { fail } from './errors.ts';
import { type Anchor, evict } from './residency.ts';
import type { Storage } from './storage.ts';

/** Where elements lie in a storage. The engine computes these; JavaScript only carries them. */
export interface Layout {
  readonly dtype: Code;
  readonly shape: readonly number[];
  readonly strides: readonly number[];
  readonly offset: number;
  readonly size: number;
  readonly isContiguous: boolean;
  readonly hash: number;
}

/** What a `Tensor` is a handle on. It holds one reference to its storage. */
export class View {
  readonly storage: Storage;
  readonly layout: Layout;
  readonly anchor: Anchor;
  /** `.data` for part of a storage, shared with reshapes so that they give the same array. */
  window: { array?: TypedArray } | null = null;
  isDisposed = false;
  isKept = false;

  constructor(storage: Storage, layout: Layout, anchor?: Anchor) {
    this.storage = storage;
    this.layout = layout;
    this.anchor = anchor ?? this;
    storage.references++;
  }
}

/** Faster than `instanceof`, which a bundle's classes leave to a lookup. */
export const isView = (value: unknown): value is View =>
  (value as View | undefined)?.constructor === View;

export function release(view: View): void {
  if (view.isDisposed) return;
  view.isDisposed = true;
  view.window = null;
  const { storage } = view;
  if (--storage.references) return;
  evict(storage);
  storage.parked = storage.exposure = null;
}

/** Calls `use` on a temporary view, and releases it. */
export function consume<T>(view: View, use: (view: View) => T): T {
  try {
    return use(view);
  } finally {
    release(view);
  }
}

export function checkAlive(op: string, view: View): void {
  if (view.isDisposed) {
    const remedy =
      'keep() it or return it from its scope, which cannot see into #private fields or closures';
    fail('disposed', op, `the tensor was disposed; ${remedy}`);
  }
  const { exposure, length } = view.storage;
  if (exposure && exposure.elements.length !== length) {
    fail(
      'disposed',
      op,
      "the tensor's typed array was transferred or shrunk; pass on a copy instead",
    );
  }
}
