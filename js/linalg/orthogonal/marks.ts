// Ops that give their first argument back, and tell a tape what it is. The gradient through the
// singular vectors would fail where two values are equal, though the pseudo-inverse is smooth there.
import { apply, definition, isWatched, kind, type Tensor, View } from '../../core.ts';
import { lazyOp } from '../../numpy/call.ts';
import type { SvdResult } from './svd.ts';

function marked(name: string, tensors: Record<string, Tensor>): Tensor {
  const op = lazyOp(name, () =>
    definition(
      'computes',
      Object.keys(tensors).map((key) => kind.tensor(key)),
      (_, [{ storage, layout, anchor }]) => new View(storage, layout, anchor),
    ),
  );
  return apply(op, undefined, Object.values(tensors));
}

/** `value` is the pseudo-inverse of `a`, from those of its singular values that are kept. */
export const asPseudoInverse = (
  value: Tensor,
  a: Tensor,
  { U, S, Vh }: SvdResult,
  isKept: Tensor,
): Tensor => (isWatched() ? marked('pinv', { value, a, U, S, Vh, isKept }) : value);

/** `value`, with the gradient of `formula`, which gives the same but for rounding. */
export const asEquivalent = (value: Tensor, formula: () => Tensor): Tensor =>
  isWatched() ? marked('equivalent', { value, formula: formula() }) : value;
