// The tensors of a tree, and trees of the same form around other values.
import { fail, findView, show, type Tensor, viewOf } from '../core.ts';
import { branchOf, checkDepth, mapTree } from '../tree.ts';

/** In order. `null` and `undefined` hold nothing, and anything else must be a tensor. */
export function tensorsIn(op: string, what: string, tree: unknown): Tensor[] {
  const tensors: Tensor[] = [];
  mapTree(op, tree, (leaf) => {
    if (leaf === null || leaf === undefined) return;
    if (!findView(leaf)) {
      const kinds = 'only tensors, in arrays, plain objects and Maps';
      fail('argument', op, `${what} must hold ${kinds}, not ${show(leaf)}`);
    }
    viewOf(op, leaf);
    tensors.push(leaf as Tensor);
  });
  return tensors;
}

/** The tree with `values` in the places of its tensors. */
export function rebuilt<Result>(op: string, tree: unknown, values: readonly unknown[]): Result {
  let next = 0;
  return mapTree(op, tree, (leaf) => (findView(leaf) ? values[next++] : leaf)) as Result;
}

export const entriesOf = (branch: unknown): [unknown, unknown][] =>
  branchOf(branch) === 'map'
    ? [...(branch as Map<unknown, unknown>)]
    : Object.entries(branch as object);

/**
 * For each tensor of `model`, the one at the same keys of `tree`, which must have its shape. With
 * `allowsGaps`, `null` or nothing in the place of a tensor or a branch gives undefined.
 */
export function matching(
  op: string,
  what: string,
  model: unknown,
  tree: unknown,
  allowsGaps = false,
): (Tensor | undefined)[] {
  const found: (Tensor | undefined)[] = [];
  function visit(wanted: unknown, given: unknown, path: string, depth: number): void {
    const refuse = (expected: string, got = show(given)) =>
      fail('argument', op, `${path} must be ${expected}, not ${got}`);
    const isGap = allowsGaps && (given === null || given === undefined);
    const branch = branchOf(wanted);
    if (branch) {
      checkDepth(op, depth);
      if (!isGap && branchOf(given) !== branch) refuse(branch === 'map' ? 'a Map' : `an ${branch}`);
      const items = new Map(isGap ? [] : entriesOf(given));
      for (const [key, item] of entriesOf(wanted)) {
        visit(item, items.get(key), `${path}.${String(key)}`, depth + 1);
        items.delete(key);
      }
      for (const key of items.keys())
        fail('argument', op, `${path} has ${show(key)}, which matches nothing; leave it out`);
    } else if (findView(wanted)) {
      const { shape } = wanted as Tensor;
      const expected = () => `a tensor of shape ${show(shape)}`;
      if (!isGap && !findView(given)) refuse(expected());
      if (!isGap && `${viewOf(op, given).layout.shape}` !== `${shape}`)
        fail('shape', op, `${path} must be ${expected()}, not ${show((given as Tensor).shape)}`);
      found.push(isGap ? undefined : (given as Tensor));
    }
  }
  visit(model, tree, what, 0);
  return found;
}
