// A model's graph, in which nodes refer to values directly, and what an operator is.
import type { Tensor } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import type { Attributes } from './attributes.ts';

/** What flows along an edge: a tensor, a sequence, or an optional that is empty. */
export type Datum = Tensor | Tensor[] | null;

/** What a file says of an input or an output. */
export interface ValueType {
  /** Of the tensor, or of each in the sequence. */
  readonly dtype: DType | undefined;
  /** An open size has its name, or `'?'`. Undefined if even the rank is open. */
  readonly shape: readonly (number | string)[] | undefined;
  readonly isSequence?: true;
  readonly isOptional?: true;
}

export interface Value {
  readonly name: string;
  type?: ValueType;
  producer?: Node;
  constant?: Tensor;
}

export interface Context {
  /** The version of the operator's domain that the model asks for. */
  readonly opset: number;
  /** For each output that the node lists, whether it has a name. */
  readonly wanted: readonly boolean[];
  /** Whether this run reads an output. One that it does not may be given as `null`. */
  isUsed(output: number): boolean;
  /** Runs a graph among the node's attributes. The caller owns the results. */
  call(graph: Graph, args: readonly Datum[]): Datum[];
}

/**
 * Runs in a `scope`, writes to none of its inputs, and may return them or views of them. An input that
 * is left out is undefined. It gives its only output, or a list of them: so one sequence is `[sequence]`.
 */
export type Operator<Inputs = Tensor[]> = (
  inputs: Inputs,
  attributes: Attributes,
  context: Context,
) => Tensor | readonly (Datum | undefined)[];

/** By name. Those of another domain are as `com.microsoft.FastGelu`. */
export type Operators<Inputs = Tensor[]> = Readonly<Record<string, Operator<Inputs>>>;

export interface Node {
  readonly name: string;
  readonly opset: number;
  op: string;
  operator: Operator<never>;
  attributes: Attributes;
  inputs: (Value | undefined)[];
  readonly outputs: (Value | undefined)[];
}

/** Its nodes are in an order that can run, and may use the values of the graphs around it. */
export interface Graph {
  readonly inputs: readonly Value[];
  outputs: Value[];
  nodes: Node[];
}

// Every pass asks of every node, and most have none.
const NO_GRAPHS: readonly Graph[] = [];

export const subgraphsOf = ({
  attributes: { body, then_branch, else_branch },
}: Node): readonly Graph[] =>
  body || then_branch || else_branch
    ? [body, then_branch, else_branch].filter((graph) => graph !== undefined)
    : NO_GRAPHS;

/** The nodes of a graph, and of those inside it. */
export const allNodes = ({ nodes }: Graph): Node[] =>
  nodes.flatMap((node) => [...subgraphsOf(node).flatMap(allNodes), node]);

/** What a node reads, with what its subgraphs take from outside. */
export function readsOf(node: Node): readonly Value[] {
  const { inputs } = node;
  const own = inputs.every((value) => value !== undefined)
    ? inputs
    : inputs.filter((value) => value !== undefined);
  const inner = subgraphsOf(node);
  return inner.length ? own.concat(inner.flatMap(capturesOf)) : own;
}

/** What a graph reads and does not define: constants, and values of the graphs around it. */
export function capturesOf({ inputs, nodes, outputs }: Graph): Value[] {
  const own = new Set([...inputs, ...nodes.flatMap((node) => node.outputs)]);
  return [...new Set([...nodes.flatMap(readsOf), ...outputs])].filter((value) => !own.has(value));
}

/** The nodes that some outputs need. */
export function neededFor(nodes: readonly Node[], outputs: readonly Value[]): Node[] {
  const needed = new Set<Value | undefined>(outputs);
  const kept: Node[] = [];
  for (const node of [...nodes].reverse()) {
    if (!node.outputs.some((value) => needed.has(value))) continue;
    for (const value of readsOf(node)) needed.add(value);
    kept.push(node);
  }
  return kept.reverse();
}
