// The ways in which users change what a gradient is.
import {
  apply,
  fail,
  findView,
  isWatched,
  limitArguments,
  show,
  synchronous,
  type Tensor,
} from '../core.ts';
import { mapTree } from '../tree.ts';
import { matching, rebuilt, tensorsIn } from './leaves.ts';
import type { Rule } from './rule.ts';
import { custom, stop } from './tape/markers.ts';

/** The same values, as constants to every gradient. `x` is a tensor or a tree. Nothing is copied. */
export function stopGradient<Tree = Tensor>(x: Tree): Tree {
  limitArguments('stopGradient', 1, arguments);
  return mapTree('stopGradient', x, (leaf) =>
    findView(leaf) ? apply(stop, undefined, [leaf]) : leaf,
  ) as Tree;
}

const OP = 'customVjp';

const CAPTURES =
  'forward uses a tensor that needs a gradient but is no argument; pass it in, or stopGradient it';

/**
 * `forward`, with `backward` as its gradient. That gets the result's gradient, the list of inputs and the
 * result, and returns a list with the gradient of each input, or `null` for none. For one input that is a
 * tensor, the gradient alone will do.
 */
export function customVjp<Inputs extends unknown[] = [Tensor], Value = Tensor>(
  forward: (...inputs: Inputs) => Value,
  backward: (gradient: Value, inputs: Inputs, value: Value) => unknown,
): (...inputs: Inputs) => Value {
  limitArguments(OP, 2, arguments);
  synchronous(OP, forward);
  synchronous(OP, backward);
  return (...inputs) => {
    if (!isWatched()) return forward(...inputs);
    const tensors: Tensor[] = [];
    const form = mapTree(OP, inputs, (leaf) => {
      if (findView(leaf)) tensors.push(leaf as Tensor);
      return leaf;
    });
    const value = forward(...stopGradient(inputs));
    // Copies, as a result may be an input itself, whose own gradient must stay as it is.
    const outputs = tensorsIn(OP, 'the result', value).map((output) => output.clone());
    const rule: Rule = (_, call) => {
      if (call.wants(0)) fail('argument', OP, CAPTURES);
      const results = outputs.map((_, i) => call.result(i));
      const seeds = results.map((result, i) => call.gradientOf(i) ?? result.clone().fill(0));
      const own = rebuilt<Inputs>(OP, form, call.at(1));
      const given = backward(rebuilt(OP, value, seeds), own, rebuilt(OP, value, results));
      const list = findView(given) ? [given] : given;
      if (!Array.isArray(list) || (list !== given && tensors.length > 1)) {
        const expected = `a list with a gradient or null for each of the ${inputs.length} inputs`;
        fail('argument', OP, `backward must return ${expected}, not ${show(given)}`);
      }
      return [undefined, matching(OP, "backward's result", form, list, true)];
    };
    const results = apply<Tensor[]>(custom, undefined, [outputs, tensors, rule]);
    for (const output of outputs) output.dispose();
    return rebuilt(OP, value, results);
  };
}
