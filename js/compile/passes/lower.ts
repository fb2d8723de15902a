// Turns the calls that can be fused into elementwise nodes and reductions.
import { isComplex, isComplexDtype, ops } from '../../core.ts';
import type { Code } from '../../engine/dtypes.ts';
import type { View } from '../../engine/view.ts';
import type { Op } from '../../op/definition.ts';
import { type Buffer, type Graph, isRef, mapRefs, type Node, Ref, readsOf } from '../graph.ts';
import { boxOf, layoutOf, spread } from '../layouts.ts';
import { isFloat, lowerReduction } from './reductions.ts';

const run = (op: Op, ...args: unknown[]) => op.run(op.name, args) as View;

// The ops themselves say what a number becomes in a dtype, by running on one element.
function written(op: Op, dtype: Code, ...args: unknown[]): View {
  const element = run(ops.zeros, [], dtype);
  run(op, element, ...args);
  return element;
}

const constant = (op: Op, element: View, out: Ref): Node => ({
  kind: 'constant',
  op,
  args: [element],
  outs: [spread(out)],
});

const copy = (op: Op, source: Ref, out: Ref): Node => ({
  kind: 'copy',
  op,
  args: [spread(source, out.layout.shape)],
  outs: [spread(out)],
});

/** Where a node makes the source, that writes into the middle. Otherwise readers look through. */
function lowerPad({ op, args, outs: [out] }: Node, isComputed: boolean): Node[] {
  const [source, pairs, value] = args as [Ref, number[], unknown];
  const { dtype, shape, strides, offset } = source.layout;
  const fill = run(op, run(ops.zeros, [0], dtype), [1, 0], value);
  const start = shape.map((_, axis) => pairs[(2 * axis) % pairs.length]);
  if (isComputed)
    return [constant(op, fill, out), copy(op, spread(source), boxOf(out, start, shape))];
  const first = start.reduce((at, before, axis) => at - before * strides[axis], offset);
  const limits = start.map((before, axis) => [before, before + shape[axis]] as const);
  const layout = layoutOf(dtype, out.layout.shape, strides, first);
  return [copy(op, new Ref(source.buffer, layout, { limits, fill }), out)];
}

/** For a call that makes `out` anew. */
function lowerFresh(graph: Graph, node: Node, computed: Set<Buffer>): Node[] | undefined {
  const { op, args } = node;
  const [out] = node.outs;
  const { dtype, shape } = out.layout;
  // An integer's power has to look for a negative exponent first.
  if (op === ops.pow && isRef(args[1]) && !isFloat(dtype)) return undefined;
  // `to` is a map only if it saturates.
  if (op === ops.clone || (op === ops.to && !args[3])) return [copy(op, args[0] as Ref, out)];
  if (op.map) {
    const own = mapRefs(args, (ref) => spread(ref, shape));
    return [{ kind: 'map', op, args: own, outs: [spread(out)] }];
  }
  if (op === ops.scalar) return [constant(op, run(op, ...args), out)];
  if ([ops.zeros, ops.ones, ops.empty, ops.full].includes(op))
    return [constant(op, run(op, [], ...args.slice(1)), out)];
  if (op === ops.pad) return lowerPad(node, computed.has((args[0] as Ref).buffer));
  return lowerReduction(graph, node);
}

/** The loops have no complex lanes, and count a buffer that they write in its own elements. */
const staysCall = (node: Node): boolean =>
  node.args.some(isComplex) ||
  node.outs.some(({ buffer }) => isComplexDtype(buffer.layout.dtype)) ||
  [...node.outs, ...readsOf(node)].some(
    ({ layout }) => !layout.size || isComplexDtype(layout.dtype),
  );

function lowerCall(graph: Graph, node: Node, computed: Set<Buffer>): Node[] | undefined {
  const { op, args, outs } = node;
  const [out] = outs;
  if (outs.length !== 1 || staysCall(node)) return undefined;
  if (!node.writes) return lowerFresh(graph, node, computed);
  const { dtype, shape } = out.layout;
  if (op === ops.set) {
    const ones = shape.map(() => 1);
    return [constant(op, written(op, dtype, args[1], []), boxOf(out, args[2] as number[], ones))];
  }
  const isAssign = op === ops.assign || op === ops.fill;
  if (isAssign && !isRef(args[1])) return [constant(op, written(op, dtype, args[1]), out)];
  // A write is as if all inputs had been read first. Where that is safe, `between` is never stored.
  const between = graph.make(dtype, shape);
  const before = isAssign
    ? [copy(op, args[1] as Ref, between)]
    : node.writes === 'out' &&
      lowerFresh(graph, { ...node, outs: [between], writes: undefined }, computed);
  return before ? [...before, copy(ops.assign, between, out)] : undefined;
}

export function lower(graph: Graph): Graph {
  const computed = new Set<Buffer>();
  const nodes = graph.nodes.flatMap((node) => {
    const lowered = lowerCall(graph, node, computed) ?? [node];
    if (lowered[0].kind === 'map' && !node.writes) computed.add(node.outs[0].buffer);
    return lowered;
  });
  return { ...graph, nodes };
}
