// What rewrites recognise patterns with, and build their replacements from.
import type { Tensor } from '../../core.ts';
import type { ActivationName } from '../../nn/index.ts';
import type { Attributes } from '../graph/attributes.ts';
import type { Context, Graph, Node, Operator, Value } from '../graph/graph.ts';
import { numbersOf } from '../values.ts';
import type { Readers, Replacement, Rewrite, Rewrites } from './rewrite.ts';

/** The node whose first output is `value`, if it is one of `ops`. */
export function producerOf(value: Value | undefined, ...ops: string[]): Node | undefined {
  const node = value?.producer;
  return node && node.outputs[0] === value && ops.includes(node.op) ? node : undefined;
}

/** The same, if nothing else reads `value`. */
export const onlyFrom = (
  value: Value | undefined,
  op: string,
  readersOf: Readers,
): Node | undefined => (value && readersOf(value).length === 1 ? producerOf(value, op) : undefined);

/** The only element of a constant. */
export const scalarOf = (value: Value | undefined): number | undefined =>
  value?.constant?.size === 1 ? numbersOf(value.constant)[0] : undefined;

/** The tensors of `values`, if all that are not left out are constants. */
export const constantsOf = (values: readonly (Value | undefined)[]): Tensor[] | undefined =>
  values.every((value) => !value || value.constant)
    ? (values.map((value) => value?.constant) as Tensor[])
    : undefined;

/** The axes of a reduction, if it names them and keeps them. */
export function keptAxesOf({ inputs: [, given], attributes }: Node): readonly number[] | undefined {
  const { axes = numbersOf(given?.constant), keepdims = 1 } = attributes;
  return keepdims && axes?.length ? axes : undefined;
}

const FP32 = 1;

/** What a Cast to `fp32` is given. */
export const sourceOfFp32 = (cast: Node | undefined): Value | undefined =>
  cast?.attributes.to === FP32 ? cast.inputs[0] : undefined;

/** Rewrites that offer `fuse` the input of each activation that the layers' kernels can apply. */
export function ofActivations(
  fuse: (
    y: Value | undefined,
    name: ActivationName,
    readersOf: Readers,
    graph: Graph,
  ) => Replacement | undefined,
): Rewrites {
  const named =
    (nameOf: (attributes: Attributes) => ActivationName | false): Rewrite =>
    ({ inputs: [y], attributes }, ...rest) => {
      const name = nameOf(attributes);
      return name ? fuse(y, name, ...rest) : undefined;
    };
  return {
    Relu: named(() => 'relu'),
    Sigmoid: named(() => 'sigmoid'),
    Tanh: named(() => 'tanh'),
    Swish: named(({ alpha = 1 }) => alpha === 1 && 'silu'),
    Gelu: named(({ approximate = 'none' }) =>
      approximate === 'none' ? 'gelu' : approximate === 'tanh' && 'geluTanh',
    ),
  };
}

/** The first thing that `find` gives for the two inputs of a node, in either order. */
export function eitherWay<T>(
  node: Node | undefined,
  find: (a: Value, b: Value) => T | undefined,
): T | undefined {
  const [a, b] = node?.inputs ?? [];
  return a && b ? (find(a, b) ?? find(b, a)) : undefined;
}

/** The tensor must be a handle of its own, which no other value holds. */
export const constant = (tensor: Tensor): Value => ({ name: '', constant: tensor });

/** A copy of the nodes from `inputs` to `results`. They may read constants besides. */
function between(
  inputs: readonly (Value | undefined)[],
  results: readonly (Value | undefined)[],
): Graph {
  const copies = new Map<Value | undefined, Value | undefined>(inputs.map((each) => [each, each]));
  const nodes: Node[] = [];
  function copyOf(value: Value | undefined): Value | undefined {
    if (!value?.producer || copies.has(value)) return copies.get(value) ?? value;
    const { producer } = value;
    const node: Node = { ...producer, inputs: producer.inputs.map(copyOf), outputs: [] };
    for (const output of producer.outputs) {
      node.outputs.push(output && { name: output.name, producer: node });
      if (!copies.has(output)) copies.set(output, node.outputs.at(-1));
    }
    nodes.push(node);
    return copies.get(value);
  }
  return { inputs: [], outputs: results.map(copyOf) as Value[], nodes };
}

/**
 * For a pattern that holds only for some shapes or dtypes, which are not known until it runs. Where
 * `attempt` gives nothing, the nodes that it stands for run instead.
 */
export function guarded(
  root: Node,
  op: string,
  inputs: (Value | undefined)[],
  attempt: (inputs: Tensor[], context: Context) => ReturnType<Operator> | undefined,
  byproducts: Value[] = [],
): Replacement {
  const body = between(inputs, [root.outputs[0], ...byproducts]);
  const operator: Operator = (tensors, _, context) =>
    attempt(tensors, context) ?? context.call(body, []);
  return { op, inputs, operator, attributes: { body }, byproducts };
}
