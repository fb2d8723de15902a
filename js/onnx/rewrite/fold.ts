// Runs once, at load, the nodes whose inputs are all constants.
import { type Tensor, TensorError, withSizeLimit } from '../../core.ts';
import type { Node, Value } from '../graph/graph.ts';
import { isRepeatable } from '../operators/index.ts';
import { contextOf, execute } from '../run/execute.ts';
import type { Rewrites } from './rewrite.ts';

/** How much larger than its inputs a folded result may be, so that a small file stays small. */
const SPARE_BYTES = 2 ** 16;

function fold(node: Node): Value[] | undefined {
  if (node.inputs.some((value) => value && !value.constant)) return undefined;
  const inputs = node.inputs.map((value) => value?.constant);
  const limit = inputs.reduce((sum, input) => sum + (input?.byteSize ?? 0), SPARE_BYTES);
  try {
    const results = withSizeLimit(limit, () => execute(node, inputs, contextOf(node)));
    const isFoldable = (result: unknown, i: number) =>
      !node.outputs[i] || ((result as Tensor | null)?.byteSize as number) <= limit;
    if (!results.every(isFoldable)) return undefined;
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
