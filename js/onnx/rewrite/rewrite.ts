// How a graph is changed: each pass offers every node, in order, to the rewrite for its operator.
import { pin, scope, type Tensor, viewOf } from '../../core.ts';
import {
  allNodes,
  capturesOf,
  type Graph,
  type Node,
  neededFor,
  subgraphsOf,
  type Value,
} from '../graph/graph.ts';
import { nameOfNode, placed } from '../refuse.ts';

/** What a node becomes. Its outputs stay, and the nodes that it no longer needs are dropped. */
export type Replacement = Pick<Node, 'op' | 'operator' | 'inputs'> &
  Partial<Pick<Node, 'attributes'>> & {
    /** Earlier values that it now gives as further outputs. Only later nodes may read them. */
    byproducts?: Value[];
  };

/** The nodes that read a value, once for each time; a graph's output counts as a reader too. */
export type Readers = (value: Value) => readonly (Node | undefined)[];

/**
 * Looks back from `node` through the producers of its inputs. It may give a replacement, or for each
 * output a value that is the same. It runs in a `scope`, which only the constants that it gives outlive.
 */
export type Rewrite = (
  node: Node,
  readersOf: Readers,
  graph: Graph,
) => Replacement | Value[] | undefined;

/** By operator, or `*` for all. */
export type Rewrites = Readonly<Record<string, Rewrite>>;

/** The tensors that a graph needs in order to run. */
export const weightsOf = (graph: Graph): Tensor[] => [
  ...new Set([
    ...capturesOf(graph).flatMap(({ constant }) => constant ?? []),
    ...allNodes(graph).flatMap(({ attributes: { value } }) =>
      typeof value === 'object' ? value : [],
    ),
  ]),
];

class Pass {
  readonly #readers = new Map<Value, (Node | undefined)[]>();
  readonly #substitutes = new Map<Value | undefined, Value>();
  readonly #readersOf: Readers = (value) => this.#readers.get(value) ?? [];

  /** If not, its readers serve the next pass too. */
  hasChanged = false;

  constructor(root: Graph) {
    this.#enter(root);
  }

  #enter({ nodes, outputs }: Graph): void {
    for (const node of nodes) this.#add(node);
    this.#read(outputs, undefined);
  }

  #add(node: Node): void {
    this.#read(node.inputs, node);
    for (const inner of subgraphsOf(node)) this.#enter(inner);
  }

  #read(values: readonly (Value | undefined)[], reader: Node | undefined): void {
    for (const value of values)
      if (value && !this.#readers.get(value)?.push(reader)) this.#readers.set(value, [reader]);
  }

  /** Frees a weight as soon as nothing needs it, so that a model is never in memory in two layouts. */
  #unread(values: readonly (Value | undefined)[], reader: Node): void {
    const pending = values.map((value) => [value, reader] as const);
    for (const [value, by] of pending) {
      const readers = value && this.#readers.get(value);
      if (!readers?.includes(by)) continue;
      readers.splice(readers.indexOf(by), 1);
      if (readers.length) continue;
      value?.constant?.dispose();
      const producer = value?.producer;
      if (producer?.outputs.every((each) => !each || !this.#readersOf(each).length))
        for (const input of producer.inputs) pending.push([input, producer]);
    }
  }

  #offer(node: Node, rewrite: Rewrite, graph: Graph): void {
    const before = node.inputs;
    let found: ReturnType<Rewrite>;
    // Only the constants are returned, as a scope would search the whole graph behind a value.
    const constants = scope(() => {
      found = rewrite(node, this.#readersOf, graph);
      return (Array.isArray(found) ? found : found?.inputs)?.map((value) => value?.constant);
    });
    if (!found) return;
    this.hasChanged = true;
    // Or the weights that are laid out later would push these out of the heap.
    for (const constant of constants ?? []) if (constant) pin(viewOf('', constant));
    if (Array.isArray(found)) {
      for (const [i, output] of node.outputs.entries()) {
        if (!output) continue;
        this.#substitutes.set(output, found[i]);
        for (const reader of this.#readersOf(output)) this.#read([found[i]], reader);
        this.#readers.delete(output);
      }
    } else {
      const { byproducts = [], ...fields } = found;
      Object.assign(node, { attributes: {} }, fields);
      for (const value of byproducts) {
        const { outputs } = value.producer as Node;
        outputs[outputs.indexOf(value)] = undefined;
        value.producer = node;
        node.outputs.push(value);
      }
      this.#add(node);
    }
    this.#unread(before, node);
  }

  over(graph: Graph, rewrites: Rewrites): void {
    const current = <T extends Value | undefined>(value: T): Value | T =>
      this.#substitutes.get(value) ?? value;
    for (const node of graph.nodes) {
      if (this.#substitutes.size) node.inputs = node.inputs.map(current);
      for (const inner of subgraphsOf(node)) this.over(inner, rewrites);
      const rewrite = rewrites[node.op] ?? rewrites['*'];
      try {
        if (rewrite) this.#offer(node, rewrite, graph);
      } catch (cause) {
        throw placed(nameOfNode(node), cause);
      }
    }
    if (!this.hasChanged) return;
    graph.outputs = graph.outputs.map((value) => current(value));
    graph.nodes = neededFor(graph.nodes, graph.outputs);
  }
}

export function rewrite(graph: Graph, passes: readonly Rewrites[]): void {
  let pass: Pass | undefined;
  for (const rewrites of passes) {
    if (!pass || pass.hasChanged) pass = new Pass(graph);
    pass.over(graph, rewrites);
  }
}
