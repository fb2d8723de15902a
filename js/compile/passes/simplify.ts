// Drops the nodes that nothing needs, and merges those that compute the same.
import { isComplex, ops } from '../../core.ts';
import type { Op } from '../../op/definition.ts';
import {
  type Buffer,
  countWrites,
  type Graph,
  isRef,
  keyOf,
  type Node,
  Ref,
  readsOf,
  withReads,
} from '../graph.ts';

export function dropDead(graph: Graph): Graph {
  const needed = new Set(graph.results);
  const nodes = [...graph.nodes].reverse().filter((node) => {
    const isNeeded = ({ buffer }: Ref) => buffer.origin !== 'made' || needed.has(buffer);
    if (node.op.effect !== 'draws' && !node.outs.some(isNeeded)) return false;
    for (const { buffer } of [...readsOf(node), ...node.outs]) needed.add(buffer);
    return true;
  });
  return { ...graph, nodes: nodes.reverse() };
}

export function mergeEqual(graph: Graph): Graph {
  const writes = countWrites(graph);
  // Tensors from outside may wrap one typed array, so a write to one counts for them all.
  const versions = new Map<Buffer | 'outside', number>();
  const homeOf = ({ buffer }: Ref) =>
    buffer.origin === 'made' || buffer.isFrozen ? buffer : 'outside';
  const standIns = new Map<Buffer, Buffer>();
  const known = new Map<Op, Map<string, Node>>();
  const textOf = (arg: unknown): string => {
    if (isRef(arg)) return `${keyOf(arg)} ${versions.get(homeOf(arg))}`;
    if (Array.isArray(arg)) return `[${arg.map(textOf).join(';')}]`;
    if (isComplex(arg)) return `complex ${textOf([arg.re, arg.im])}`;
    return Object.is(arg, -0) ? '-0' : `${typeof arg} ${arg}`;
  };
  const isFinal = ({ buffer }: Ref) => writes.get(buffer) === 1;
  const nodes = graph.nodes.flatMap((original) => {
    const node = withReads(original, (ref) => {
      const standIn = standIns.get(ref.buffer);
      return standIn ? new Ref(standIn, ref.layout) : ref;
    });
    const { op, outs } = node;
    if (node.writes) versions.set(homeOf(outs[0]), (versions.get(homeOf(outs[0])) ?? 0) + 1);
    if (node.writes || op.effect !== 'computes' || !outs.every(isFinal)) return [node];
    const key = textOf(node.args);
    const byKey = known.get(op) ?? new Map<string, Node>();
    known.set(op, byKey);
    // A copy of imported data that is never written to may as well be that data.
    const isImport = op === ops.clone && (original.args[0] as Ref).buffer.isFrozen;
    const twins = isImport ? readsOf(node) : byKey.get(key)?.outs;
    if (!twins || outs.some(({ buffer }) => graph.results.has(buffer))) {
      byKey.set(key, node);
      return [node];
    }
    for (const [i, { buffer }] of outs.entries()) standIns.set(buffer, twins[i].buffer);
    return [];
  });
  return { ...graph, nodes };
}
