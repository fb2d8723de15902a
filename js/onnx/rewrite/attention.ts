// Attention that is written out: a product, steps on the scores that include a softmax, and a product.
import { isWatched, Shape, type Tensor } from '../../core.ts';
import { dtypeOf, hasDtype } from '../dtypes.ts';
import type { Context, Node, Operator, Value } from '../graph/graph.ts';
import { int64s } from '../values.ts';
import { guarded, producerOf, scalarOf } from './match.ts';
import type { Readers, Rewrite, Rewrites } from './rewrite.ts';
import { attendBySteps, type Step } from './scores.ts';

const MOST_STEPS = 12;

/** For each operator that may lie between the products, the inputs that the scores may come in by. */
const BEFORE_SOFTMAX: Readonly<Record<string, number[]>> = {
  Add: [0, 1],
  Mul: [0, 1],
  Max: [0, 1],
  Div: [0],
  Where: [1, 2],
  Reshape: [0],
  Cast: [0],
};
const AFTER_SOFTMAX: typeof BEFORE_SOFTMAX = { Softmax: [0], Reshape: [0], Cast: [0], Where: [2] };

/** Whether a node is `Where(IsNaN(p), 0, p)`, which gives zeros to a query that sees no key. */
const clearsNaN = ({ inputs: [test, fill, weights] }: Node) =>
  producerOf(test, 'IsNaN')?.inputs[0] === weights &&
  scalarOf(fill) === 0 &&
  !fill?.constant?.shape.slice(1).length;

function isUsable(node: Node, isAfter: boolean): boolean {
  const { op, inputs, attributes } = node;
  const { to = 0 } = attributes;
  if (op === 'Cast') return hasDtype(to) && /^(fp32|fp16|bf16)$/.test(dtypeOf(to));
  return op === 'Where' && isAfter ? clearsNaN(node) : op !== 'Max' || inputs.length === 2;
}

type Chain = { product: Node; steps: Step[] } | undefined;

/** The first product, and the steps from it to `value`. */
function chainTo(value: Value | undefined, later: Step[]): Chain {
  const node = value?.producer;
  const isAfter = !later.some((step) => step.node.op === 'Softmax');
  if (!node || later.length > MOST_STEPS) return undefined;
  if (node.op === 'MatMul' && !isAfter) return { product: node, steps: later };
  const places = (isAfter ? AFTER_SOFTMAX : BEFORE_SOFTMAX)[node.op];
  if (!places || !isUsable(node, isAfter)) return undefined;
  for (const place of places) {
    const step = { node, place, isAfter };
    const chain = chainTo(node.inputs[place], [step, ...later]);
    if (chain) return chain;
  }
  return undefined;
}

/** A value without the constant factor that it has just been given, and that factor. */
function unscaled(value: Value | undefined): [Value | undefined, number] {
  const node = producerOf(value, 'Mul', 'Div');
  for (const place of node?.op === 'Mul' ? [0, 1] : [0]) {
    const operand = node?.inputs[1 - place];
    const factor = operand?.constant?.ndim === 0 && scalarOf(operand);
    if (factor) return [node?.inputs[place], node?.op === 'Mul' ? factor : 1 / factor];
  }
  return [value, 1];
}

/** The values along a chain that others read too. */
function sharedIn({ product, steps }: NonNullable<Chain>, readersOf: Readers): Value[] {
  const values = [product, ...steps.map(({ node }) => node)].map(({ outputs }) => outputs[0]);
  const ownReads = (next?: Step) => (next?.isAfter && next.node.op === 'Where' ? 2 : 1);
  return (values as Value[]).filter((value, i) => readersOf(value).length > ownReads(steps[i]));
}

const fuse: Rewrite = (root, readersOf, graph) => {
  const chain = chainTo(root.inputs[0], []);
  if (!chain || chain.product.inputs[1]?.constant) return undefined;
  const { product, steps } = chain;
  // A model may give its weights as an output, and the kernel can write those as it goes.
  const shared = sharedIn(chain, readersOf);
  const [weights] = shared;
  const shown = steps.findIndex(({ node }) => node.outputs[0] === weights);
  const canShow = () =>
    steps[shown]?.isAfter &&
    readersOf(weights).length === 2 &&
    graph.outputs.includes(weights) &&
    graph.nodes.includes(weights.producer as Node) &&
    steps.every(({ node, isAfter }) => !isAfter || /Softmax|Reshape/.test(node.op));
  if (shared.length > 1 || (weights && !canShow())) return undefined;
  const [[q, first], [keys, second]] = product.inputs.map(unscaled);
  const operands = steps.map(({ node, place, isAfter }) =>
    isAfter && node.op === 'Where' ? [] : node.inputs.filter((_, i) => i !== place),
  );
  const counts = operands.map(({ length }) => length);
  const attempt = (inputs: Tensor[], { isUsed }: Context) => {
    // The mask and the scale are read as numbers, which `grad` and `compile` cannot follow.
    if (isWatched()) return undefined;
    const rest = inputs.slice(3);
    const given = counts.map((count) => rest.splice(0, count));
    return attendBySteps(inputs, first * second, steps, given, weights && isUsed(1) ? shown : -1);
  };
  const inputs = [q, keys, root.inputs[1], ...operands.flat()];
  return guarded(root, 'Attention', inputs, attempt, shared);
};

const shapeOfProduct: Operator = ([a, b], { start, end }) => {
  const shape =
    a.ndim < 2 || b.ndim < 2
      ? a.matmul(b).shape
      : [
          ...Shape.broadcast(a.shape.slice(0, -2), b.shape.slice(0, -2)),
          a.shape[a.ndim - 2],
          b.shape[b.ndim - 1],
        ];
  return int64s(shape.slice(start, end));
};

/** A mask that is expanded to the shape of the scores would otherwise need them. */
const measureOperands: Rewrite = ({ inputs: [scores], attributes }) => {
  const inputs = producerOf(scores, 'MatMul')?.inputs;
  if (!inputs || inputs.some((input) => input?.constant)) return undefined;
  return { op: 'ShapeOfProduct', operator: shapeOfProduct, inputs: [...inputs], attributes };
};

export const writtenOutAttention: Rewrites = { MatMul: fuse, Shape: measureOperands };
