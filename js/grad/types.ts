import type { Tensor } from '../tensor.ts';

/** A tree like `Outer`, with a tree like `Inner` in the place of each tensor. */
export type Derivatives<Outer, Inner> = Outer extends Tensor
  ? Inner
  : Outer extends Map<infer Key, infer Item>
    ? Map<Key, Derivatives<Item, Inner>>
    : { [Key in keyof Outer]: Derivatives<Outer[Key], Inner> };
