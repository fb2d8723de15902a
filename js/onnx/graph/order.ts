// The standard asks for nodes in an order that can run, but some tools write them in another.
import type { GraphProto, NodeProto } from '../file/protos.ts';
import { valuesOf } from '../file/protos.ts';
import { invalid } from '../refuse.ts';

const captures = new WeakMap<GraphProto, string[]>();

function capturesOf(graph: GraphProto): string[] {
  const known = captures.get(graph);
  if (known) return known;
  const { nodes, inputs, initializers, outputs } = graph;
  const names = new Set(nodes.flatMap(readsOf).concat(outputs.map(({ name }) => name)));
  for (const { name } of [...inputs, ...initializers.map(valuesOf)]) names.delete(name);
  for (const node of nodes) for (const name of node.outputs) names.delete(name);
  captures.set(graph, [...names]);
  return [...names];
}

const readsOf = ({ inputs, attributes }: NodeProto): string[] =>
  attributes.some(({ graph }) => graph)
    ? inputs.concat(attributes.flatMap(({ graph }) => (graph ? capturesOf(graph) : [])))
    : inputs;

const [BEGUN, DONE] = [1, 2];

/** Each node after those that it reads from. An order that is right already is kept. */
export function inOrder(nodes: readonly NodeProto[]): NodeProto[] {
  const producers = new Map<string, number>();
  for (const [i, { outputs }] of nodes.entries())
    for (const name of outputs) if (name) producers.set(name, i);
  const states = new Uint8Array(nodes.length);
  const sorted: NodeProto[] = [];
  // A stack of our own, as a chain may be longer than the host's is deep.
  const pending = nodes.map((_, i) => i).reverse();
  while (pending.length) {
    const i = pending[pending.length - 1];
    if (states[i]) {
      if (states[i] === BEGUN) sorted.push(nodes[i]);
      states[i] = DONE;
      pending.pop();
      continue;
    }
    states[i] = BEGUN;
    for (const name of readsOf(nodes[i])) {
      const producer = producers.get(name);
      if (producer === undefined || states[producer] === DONE) continue;
      if (states[producer]) invalid(`the graph has a cycle: '${name}' depends on itself`);
      pending.push(producer);
    }
  }
  return sorted;
}
