// The tape's own references, which outlive any `scope` or `dispose` of the user's handles.
import {
  contiguousLayout,
  definition,
  fail,
  kind,
  ops,
  perform,
  release,
  show,
  type Tensor,
  View,
  wrap,
} from '../../core.ts';
import type { Keeper } from '../../engine/storage.ts';

export const twinOf = ({ storage, layout, anchor }: View): View =>
  new View(storage, layout, anchor);

const alias = definition('views', [kind.self], (_, [view]) => twinOf(view))('alias');

/** A new handle, made by an op so that the watchers further out know what it stands for. */
export const aliasOf = (view: View): View => perform(alias, [view]) as View;

export class Held {
  protected readonly reference: View;

  /** `view` is how watchers know the value, even after it has been disposed. */
  constructor(readonly view: View) {
    this.reference = twinOf(view);
  }

  open(): Tensor {
    return wrap(aliasOf(this.view));
  }

  release(): void {
    release(this.reference);
  }
}

function bytesBehind({ storage, anchor }: View): Uint8Array {
  const whole = new View(
    storage,
    contiguousLayout('grad', [storage.length], storage.dtype),
    anchor,
  );
  try {
    return ops.toBytes.run('grad', [whole]) as Uint8Array;
  } finally {
    release(whole);
  }
}

/** Counts the writes to a storage that tapes have saved. */
class Versions implements Keeper {
  users = 0;
  pins = 0;
  version = 0;
  /** Its bytes when it was lent to the user, whose writes nobody sees. */
  #witness: Uint8Array | undefined;

  beforeLending(view: View): void {
    this.#witness ??= bytesBehind(view);
  }

  latest(view: View): number {
    if (!this.#witness) return this.version;
    const now = bytesBehind(view);
    if (this.#witness.some((byte, i) => byte !== now[i])) this.version++;
    this.#witness = view.storage.exposure ? now : undefined;
    return this.version;
  }
}

/** A value that a rule may ask for. It stays in the heap until it is unpinned. */
export class Saved extends Held {
  readonly #versions: Versions;
  readonly #version: number;
  #isPinned = true;

  constructor(view: View) {
    super(view);
    view.storage.keeper ??= new Versions();
    this.#versions = view.storage.keeper as Versions;
    this.#version = this.#versions.latest(view);
    this.#versions.users++;
    this.#versions.pins++;
  }

  /** A user's typed array can change unseen, so it is copied. */
  static of(view: View): Saved {
    if (!view.storage.exposure) return new Saved(view);
    const copy = perform(ops.clone, [view]) as View;
    const saved = new Saved(copy);
    release(copy);
    return saved;
  }

  openFor(op: string): Tensor {
    if (this.#versions.latest(this.view) === this.#version) return this.open();
    const which = `a tensor of shape ${show(this.view.layout.shape)} that the gradient of ${op} needs`;
    return fail('argument', 'grad', `${which} was written to in place; write to a clone() of it`);
  }

  unpin(): void {
    if (this.#isPinned) this.#versions.pins--;
    this.#isPinned = false;
  }

  override release(): void {
    if (this.reference.isDisposed) return;
    this.unpin();
    if (!--this.#versions.users) this.view.storage.keeper = null;
    super.release();
  }
}
