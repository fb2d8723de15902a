// Runs once, at load, the nodes whose inputs are all constants.
import { type Tensor, TensorError, withSizeLimit } from '../../core.ts';
import type { Node, Value } from '../graph/graph.ts';
import { isRepeatable } from '../operators/index.ts';
import { contextOf, execute } from '../run/execute.ts';
import type { Rewrites } from './rewrite.ts';

/** How much larger than its inputs a folded result may be, so that a small file stays small. */
const SPARE_BYTES = 2 ** 16;

/** And than the file's tensors that it comes from, or a chain of nodes could double it at each step. */
const MOST_GROWTH = 16;

/** For a folded tensor, the bytes of the largest that it comes from. */
const origins = new WeakMap<Tensor, number>();

function fold(node: Node): Value[] | undefined {
  if (node.inputs.some((value) => value && !value.constant)) return undefined;
  const inputs = node.inputs.map((value) => value?.constant);
  const given = inputs.filter((input) => input !== undefined);
  const bytes = given.reduce((sum, { byteSize }) => sum + byteSize, 0);
  const origin = given.reduce(
    (most, input) => Math.max(most, origins.get(input) ?? input.byteSize),
    0,
  );
  const limit = SPARE_BYTES + Math.min(bytes, MOST_GROWTH * origin);
  try {
    const results = withSizeLimit(limit, () => execute(node, inputs, contextOf(node)));
    const isFoldable = (result: unknown, i: number) =>
      !node.outputs[i] || ((result as Tensor | null)?.byteSize as number) <= limit;
    if (!results.every(isFoldable)) return undefined;
    for (const result of results) if (result) origins.set(result as Tensor, origin);
    return results.map((result, i) => ({
      name: `${node.outputs[i]?.name}`,
      constant: result as Tensor,
    }));
  } catch (error) {
    // It may be too large, or in a branch that is never taken. If not, it fails again when it runs.
    if (error instanceof TensorError) return undefined;
    throw error;
  }
}

export const folding: Rewrites = {
  Identity: ({ inputs: [input] }) => input && [input],
  '*': (node) => (isRepeatable(node) ? fold(node) : undefined),
};
