// Ties a tensor to its view, out of sight of deep equality, structuredClone and JSON.
import { fail, show } from './engine/errors.ts';
import { checkAlive, type View } from './engine/view.ts';
import type { Tensor } from './tensor.ts';

/** Hands back its argument, so that a subclass adds its private fields to that object. */
class Host {
  constructor(object: object) {
    // biome-ignore lint/correctness/noConstructorReturn: this is how a private field gets on it
    return object;
  }
}

// A private field costs a tenth of a non-enumerable property, but a Proxy does not forward it. The
// tensor's `shape` array carries one as well, and a property descriptor reaches that unwrapped.
class TensorTag extends Host {
  readonly #view: View;

  constructor(object: object, view: View) {
    super(object);
    this.#view = view;
  }

  static find(object: object): View | undefined {
    return #view in object ? object.#view : undefined;
  }
}

class ShapeTag extends Host {
  readonly #view: View;

  constructor(shape: number[], view: View) {
    super(shape);
    this.#view = view;
  }

  static find(object: object): View | undefined {
    // A spread copy shares the array, but is no tensor.
    if (!('toTypedArray' in object)) return undefined;
    const shape: unknown = Object.getOwnPropertyDescriptor(object, 'shape')?.value;
    return Array.isArray(shape) && #view in shape ? (shape as ShapeTag).#view : undefined;
  }
}

export function attach(tensor: object, shape: number[], view: View): void {
  new TensorTag(tensor, view);
  new ShapeTag(shape, view);
}

/** The view behind a tensor itself, not a Proxy. */
export const ownView = (value: unknown): View | undefined =>
  typeof value === 'object' && value !== null ? TensorTag.find(value) : undefined;

/** The view behind a tensor or a Proxy of one, disposed or not. */
export function findView(value: unknown): View | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  return TensorTag.find(value) ?? ShapeTag.find(value);
}

export function isTensor(value: unknown): boolean {
  return findView(value) !== undefined;
}

function refuse(op: string, value: unknown): never {
  const shown = show(value);
  const keys =
    shown === 'an object' &&
    Object.keys(value as object)
      .slice(0, 5)
      .join(', ');
  const remedy =
    shown === 'a Tensor'
      ? ' of another library or another copy of this one; load one copy, or pass on its serialize()'
      : shown === 'a QuantizedTensor'
        ? '; pass it to linear as the weight, or dequantize() it'
        : keys
          ? ` with ${keys}; pass one of those, or make one with Tensor.from`
          : '; make one with Tensor.from';
  return fail('argument', op, `expected a Tensor, not ${shown}${remedy}`);
}

export function anyViewOf(op: string, value: unknown): View {
  return findView(value) ?? refuse(op, value);
}

/** The view behind a tensor that can still be used. */
export function viewOf(op: string, value: unknown): View {
  const view = anyViewOf(op, value);
  checkAlive(op, view);
  return view;
}

/** A new tensor on a view. The class, which is built on this file, supplies it. */
export let wrap: (view: View) => Tensor;

export function wrapWith(make: typeof wrap): void {
  wrap = make;
}
