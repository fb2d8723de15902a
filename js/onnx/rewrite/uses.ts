// Which nodes read each value, kept up to date while a graph is rewritten.
import { type Graph, type Node, subgraphsOf, type Value } from '../graph/graph.ts';

type Visit = (value: Value, reader: Node | undefined) => void;

function eachInGraph({ nodes, outputs }: Graph, visit: Visit): void {
  for (const node of nodes) eachInNode(node, visit);
  for (const value of outputs) visit(value, undefined);
}

function eachInNode(node: Node, visit: Visit, reader = node): void {
  for (const value of node.inputs) if (value) visit(value, reader);
  for (const inner of subgraphsOf(node)) eachInGraph(inner, visit);
}

export class Uses {
  readonly #readers = new Map<Value, (Node | undefined)[]>();
  /** The nodes that nothing needs any more. */
  readonly dropped = new Set<Node>();

  constructor(root: Graph) {
    eachInGraph(root, this.#read);
  }

  readonly readersOf = (value: Value): readonly (Node | undefined)[] =>
    this.#readers.get(value) ?? [];

  readonly #read: Visit = (value, reader) => {
    if (!this.#readers.get(value)?.push(reader)) this.#readers.set(value, [reader]);
  };

  /** Frees a weight as soon as nothing needs it, so that a model is never in memory in two layouts. */
  #unread(node: Node, reader: Node, suspects: Node[]): void {
    const visit: Visit = (value, by) => {
      const readers = this.#readers.get(value);
      if (!readers?.includes(by)) return;
      readers.splice(readers.indexOf(by), 1);
      if (readers.length) return;
      this.#readers.delete(value);
      value.constant?.dispose();
      if (value.producer) suspects.push(value.producer);
    };
    eachInNode(node, visit, reader);
  }

  #dropUnread(suspects: Node[]): void {
    for (const node of suspects) {
      if (this.dropped.has(node) || node.outputs.some((each) => each && this.#readers.has(each)))
        continue;
      this.dropped.add(node);
      this.#unread(node, node, suspects);
    }
  }

  /** The readers of a node's outputs turn to `values`. */
  bypass(node: Node, values: readonly Value[]): void {
    for (const [i, output] of node.outputs.entries()) {
      if (!output) continue;
      for (const reader of this.readersOf(output)) this.#read(values[i], reader);
      this.#readers.delete(output);
    }
    this.#dropUnread([node]);
  }

  /** Gives a node new fields, and takes `byproducts` from their producers as its further outputs. */
  replace(node: Node, fields: Partial<Node>, byproducts: readonly Value[]): void {
    const before = { ...node };
    const suspects: Node[] = [];
    Object.assign(node, fields);
    for (const value of byproducts) {
      const producer = value.producer as Node;
      producer.outputs[producer.outputs.indexOf(value)] = undefined;
      suspects.push(producer);
      value.producer = node;
      node.outputs.push(value);
    }
    eachInNode(node, this.#read);
    this.#unread(before, node, suspects);
    this.#dropUnread(suspects);
  }
}
