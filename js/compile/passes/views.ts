// Folds slices, transposes and broadcasts of a result into the node that makes it: each view that is
// read gets a node of its own, which has its reader's shape, and so can join its reader's group.
import { ops } from '../../core.ts';
import {
  append,
  type Buffer,
  countWrites,
  escapes,
  type Graph,
  isElementwise,
  keyOf,
  type Node,
  type Ref,
  readsOf,
  withReads,
} from '../graph.ts';
import { behind } from '../layouts.ts';

const MOST_VIEWS = 64;
// A step of arithmetic costs less than a store and a load, up to a stencil of 3 x 3.
const MOST_REPEATS = 9;

function isWorthRepeating(node: Node, times: number, computed: Set<Buffer>): boolean {
  if (node.kind === 'constant') return true;
  const isStored = ({ buffer, layout, padding }: Ref) =>
    !computed.has(buffer) || padding || layout.strides.includes(0);
  const isCheap = node.kind === 'copy' || [ops.add, ops.sub, ops.mul, ops.neg].includes(node.op);
  return times <= 1 || (isCheap && times <= MOST_REPEATS && readsOf(node).every(isStored));
}

export function foldViews(graph: Graph): Graph {
  const writes = countWrites(graph);
  const computed = new Set(graph.nodes.filter(isElementwise).map(({ outs }) => outs[0].buffer));
  // Going backwards, every later use of a buffer is known when its node comes.
  const uses = new Map<Buffer, Ref[]>();
  const neededWhole = new Set<Buffer>();
  const replaced = new Map<string, Ref>();

  function copiesOf(node: Node): Node[] | undefined {
    const [out] = node.outs;
    const { buffer, layout } = out;
    if (writes.get(buffer) !== 1 || escapes(graph, buffer) || neededWhole.has(buffer))
      return undefined;
    const views = new Map(uses.get(buffer)?.map((ref) => [keyOf(ref), ref.layout]));
    const total = [...views.values()].reduce((sum, { size }) => sum + size, 0);
    if (views.size > MOST_VIEWS || (views.size === 1 && views.has(keyOf(out)))) return undefined;
    if (!layout.isContiguous || !isWorthRepeating(node, total / layout.size, computed))
      return undefined;
    const sources = [...views.values()].map((view) =>
      view.dtype === layout.dtype ? behind(layout.shape, readsOf(node), view) : undefined,
    );
    if (sources.includes(undefined)) return undefined;
    return [...views].map(([key, { dtype, shape }], i) => {
      const own = graph.make(dtype, shape);
      replaced.set(key, own);
      return { ...withReads(node, () => sources[i]?.shift() as Ref), outs: [own] };
    });
  }

  const nodes = [...graph.nodes].reverse().flatMap((original) => {
    const copies = (isElementwise(original) && copiesOf(original)) || [original];
    for (const node of copies) {
      for (const ref of readsOf(node)) {
        // The order of a reduction's sums depends on the layout that it sees.
        if (isElementwise(node) && !ref.padding) append(uses, ref.buffer, ref);
        else neededWhole.add(ref.buffer);
      }
    }
    return copies.reverse();
  });
  const renew = (node: Node) => withReads(node, (ref) => replaced.get(keyOf(ref)) ?? ref);
  return { ...graph, nodes: nodes.reverse().map(renew) };
}
