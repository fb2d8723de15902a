// How a graph is changed: each pass offers every node, in order, to the rewrite for its operator.
import { pin, scope, type Tensor, viewOf } from '../../core.ts';
import {
  allNodes,
  capturesOf,
  type Graph,
  type Node,
  subgraphsOf,
  type Value,
} from '../graph/graph.ts';
import { nameOfNode, placed } from '../refuse.ts';
import { Uses } from './uses.ts';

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
  readonly #substitutes = new Map<Value | undefined, Value>();
  readonly #isStale = (value: Value | undefined) => this.#substitutes.has(value);
  readonly #current = <T extends Value | undefined>(value: T): Value | T =>
    this.#substitutes.get(value) ?? value;

  constructor(
    readonly rewrites: Rewrites,
    readonly uses: Uses,
  ) {}

  #offer(node: Node, rewrite: Rewrite, graph: Graph): void {
    let found: ReturnType<Rewrite>;
    // Only the constants are returned, as a scope would search the whole graph behind a value.
    const constants = scope(() => {
      found = rewrite(node, this.uses.readersOf, graph);
      return (Array.isArray(found) ? found : found?.inputs)?.map((value) => value?.constant);
    });
    if (!found) return;
    // Or the weights that are laid out later would push these out of the heap.
    for (const constant of constants ?? []) if (constant) pin(viewOf('', constant));
    if (Array.isArray(found)) {
      for (const [i, output] of node.outputs.entries())
        if (output) this.#substitutes.set(output, found[i]);
      this.uses.bypass(node, found);
    } else {
      const { byproducts = [], ...fields } = found;
      this.uses.replace(node, { attributes: {}, ...fields }, byproducts);
    }
  }

  over(graph: Graph): void {
    for (const node of graph.nodes) {
      if (node.inputs.some(this.#isStale)) node.inputs = node.inputs.map(this.#current);
      for (const inner of subgraphsOf(node)) this.over(inner);
      const rewrite = this.rewrites[node.op] ?? this.rewrites['*'];
      try {
        if (rewrite) this.#offer(node, rewrite, graph);
      } catch (cause) {
        throw placed(nameOfNode(node), cause);
      }
    }
    graph.outputs = graph.outputs.map(this.#current);
    graph.nodes = graph.nodes.filter((node) => !this.uses.dropped.has(node));
  }
}

export function rewrite(graph: Graph, passes: readonly Rewrites[]): void {
  const uses = new Uses(graph);
  for (const rewrites of passes) new Pass(rewrites, uses).over(graph);
}
