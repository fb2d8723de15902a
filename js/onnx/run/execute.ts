// Runs one node, and says which it was if that fails.
import { scope, type Tensor } from '../../core.ts';
import type { Context, Datum, Node } from '../graph/graph.ts';
import { invalid, nameOfNode, placed, refuse } from '../refuse.ts';
import { twinOf } from '../values.ts';

export const contextOf = (
  { opset, outputs }: Node,
  call: Context['call'] = () => invalid('this operator takes no graph'),
): Context => ({ opset, wanted: outputs.map(Boolean), isUsed: () => true, call });

/** Each result is a handle of its own, even if the operator passed an input on. */
export function execute(
  node: Node,
  inputs: readonly (Datum | undefined)[],
  context: Context,
): (Datum | undefined)[] {
  try {
    return scope(() => {
      const given = node.operator(inputs as never, node.attributes, context);
      const results = Array.isArray(given) ? given : [given as Tensor];
      return context.wanted.map((isWanted, i) => {
        if (!isWanted) return undefined;
        const result: Datum = results[i] === undefined ? refuse(`output ${i}`) : results[i];
        const isShared =
          Array.isArray(result) || inputs.some(Array.isArray) || inputs.includes(result);
        return isShared || results.indexOf(result) < i ? twinOf(result) : result;
      });
    });
  } catch (cause) {
    throw placed(nameOfNode(node), cause);
  }
}
