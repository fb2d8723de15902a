// After `next = u.clone(); next.slice('1:-1').assign(…)`, only the border of the copy is ever seen.

import type { Ref } from '../graph.ts';
import { type Buffer, type Graph, isElementwise, type Node, readsOf, withReads } from '../graph.ts';
import { boxOf, walkOf } from '../layouts.ts';

// Below this many elements, copying them all costs less than starting a group for each side.
const WORTH_CUTTING = 2 ** 14;

/** The nodes that do what `node` does, but for the elements that `hole` covers. */
function around(node: Node, hole: Ref): Node[] | undefined {
  const { shape, size } = node.outs[0].layout;
  if (hole.layout.size === size) return [];
  const walk = size >= WORTH_CUTTING ? walkOf(shape, hole.layout) : undefined;
  if (!walk || readsOf(node).some(({ padding }) => padding)) return undefined;
  const inner = shape.map(() => 1);
  for (const [i, { axis, step }] of walk.moves.entries()) {
    if (step !== 1 || inner[axis] > 1) return undefined;
    inner[axis] = hole.layout.shape[i];
  }
  const [start, sizes] = [shape.map(() => 0), [...shape]];
  const sides: Node[] = [];
  for (const [axis, first] of walk.start.entries()) {
    const end = first + inner[axis];
    for ([start[axis], sizes[axis]] of [
      [0, first],
      [end, shape[axis] - end],
      [first, inner[axis]],
    ]) {
      const cut = (ref: Ref) => boxOf(ref, [...start], [...sizes]);
      if (sizes[axis] && start[axis] !== first)
        sides.push({ ...withReads(node, cut), outs: node.outs.map(cut) });
    }
  }
  return sides;
}

export function keepBorders(graph: Graph): Graph {
  const nodes = graph.nodes.map((node) => [node]);
  const seen = new Set<Buffer>();
  // The buffers that an elementwise node has just made, with that node's place.
  const untouched = new Map<Buffer, number>();
  for (const [at, node] of graph.nodes.entries()) {
    for (const { buffer } of readsOf(node)) untouched.delete(buffer);
    for (const out of node.outs) {
      const { buffer } = out;
      const maker = untouched.get(buffer);
      untouched.delete(buffer);
      if (isElementwise(node) && maker !== undefined)
        nodes[maker] = around(graph.nodes[maker], out) ?? nodes[maker];
      if (isElementwise(node) && buffer.origin === 'made' && !seen.has(buffer))
        untouched.set(buffer, at);
      seen.add(buffer);
    }
  }
  return { ...graph, nodes: nodes.flat() };
}
