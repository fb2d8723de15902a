// A product with a constant matrix, and then the bias, the activation and the residual after it.
import type { Tensor } from '../../core.ts';
import { type ActivationName, linear } from '../../nn/index.ts';
import type { Graph, Node, Operator, Value } from '../graph/graph.ts';
import { packedLinear, packWeight } from '../kernels/packed.ts';
import { suitsLayers } from '../operators/precision.ts';
import { areSame } from '../values.ts';
import { constant, eitherWay, ofActivations, onlyFrom } from './match.ts';
import type { Readers, Replacement, Rewrite, Rewrites } from './rewrite.ts';

/** With fewer outputs, much of a tile would be padding. */
const FEWEST_PACKED = 16;
/** Packing holds a weight twice for a moment. */
const MOST_PACKED_BYTES = 2 ** 25;

/** Its inputs are `x`, the weight, and perhaps a bias and a residual. A packed weight has three axes. */
const operator: Operator = ([x, weight, bias, residual], { N = 0, transB, activation }) => {
  const options = { activation: activation as ActivationName | undefined };
  const isPacked = weight.ndim === 3;
  if (isPacked && residual && areSame(residual.shape, [...x.shape.slice(0, -1), N]))
    return packedLinear([x, weight, bias, residual], N, options);
  const y = isPacked
    ? packedLinear([x, weight, bias], N, options)
    : linear(x, transB ? weight : weight.T, bias, options);
  return residual ? y.add(residual) : y;
};

const layer = (inputs: Node['inputs'], attributes: Node['attributes']): Replacement => ({
  op: 'Linear',
  operator,
  inputs,
  attributes,
});

const isRow = (tensor: Tensor | undefined, length: number | undefined) =>
  tensor?.ndim === 1 && tensor.size === length;

/** The matrix of a MatMul or Gemm that is a layer, and how many outputs it has. */
function weightOf({ op, inputs: [x, weight, bias], attributes }: Node) {
  const { alpha = 1, beta = 1, transA, transB = 0 } = attributes;
  const matrix = weight?.constant;
  if (!/^(MatMul|Gemm)$/.test(op) || x === weight || transA || alpha !== 1 || beta !== 1)
    return undefined;
  if (matrix?.ndim !== 2 || !matrix.size || !suitsLayers(matrix)) return undefined;
  const N = matrix.shape[transB ? 0 : 1];
  return !bias || isRow(bias.constant, N) ? { matrix, N, transB } : undefined;
}

// Layers and branches may share a weight, and so share its packed form.
const packings = new WeakMap<Value, Value>();

const fromProduct: Rewrite = (node, readersOf) => {
  const found = weightOf(node);
  if (!found) return undefined;
  const { matrix, N, transB } = found;
  const [x, weight, bias] = node.inputs as Value[];
  const isAlike = (reader: Node | undefined) => {
    const other = reader && weightOf(reader);
    return other?.matrix === matrix && other.transB === transB;
  };
  // One that is not contiguous is a view of another, as tied embeddings are, and would stay.
  const isPackable =
    matrix.dtype === 'fp32' &&
    matrix.isContiguous &&
    N >= FEWEST_PACKED &&
    matrix.byteSize <= MOST_PACKED_BYTES &&
    readersOf(weight).every(isAlike);
  if (isPackable && !packings.has(weight)) {
    packings.set(weight, constant(packWeight(transB ? matrix : matrix.T)));
    // Its other readers need only its shape now, and may be a whole branch away.
    matrix.dispose();
  }
  return layer([x, packings.get(weight) ?? weight, bias], { N, transB });
};

/** The layer that gives `value` to one reader alone, if it has no residual yet. None moves into a loop. */
function openLayerOf(value: Value | undefined, readersOf: Readers, graph: Graph): Node | undefined {
  const node = onlyFrom(value, 'Linear', readersOf);
  return node && !node.inputs[3] && graph.nodes.includes(node) ? node : undefined;
}

export const layers: Rewrites = {
  MatMul: fromProduct,
  Gemm: fromProduct,
  Add: (sum, readersOf, graph) =>
    eitherWay(sum, (y, term) => {
      const node = openLayerOf(y, readersOf, graph);
      if (!node) return undefined;
      const { attributes, inputs } = node;
      const [x, weight, bias] = inputs;
      const isBias = !bias && !attributes.activation && isRow(term.constant, attributes.N);
      return layer(isBias ? [x, weight, term] : [x, weight, bias, term], attributes);
    }),
  ...ofActivations((y, activation, readersOf, graph) => {
    const node = openLayerOf(y, readersOf, graph);
    if (!node || node.attributes.activation) return undefined;
    return layer([...node.inputs], { ...node.attributes, activation });
  }),
};
