// Hands a product the bias and the activation that follow it, which it applies while its rows are
// still in the cache. The bits are the same, as it adds the bias to finished sums.
import { blank, check, computes, integers, kind, ops, read, room } from '../../core.ts';
import { Activation, Dtype } from '../../engine/abi.ts';
import type { Layout } from '../../engine/view.ts';
import type { Op } from '../../op/definition.ts';
import { standIn } from '../build.ts';
import {
  countBy,
  countWrites,
  type Graph,
  isRef,
  keyOf,
  type Node,
  Ref,
  readsOf,
} from '../graph.ts';
import { areEqual, layoutOf } from '../layouts.ts';
import { fuser } from '../module.ts';

// Room for what syn_catch_kernel keeps.
const CATCHER_BYTES = 16;

function finishedProduct(activation: Node | undefined, { shape }: Layout, name: string): Op {
  const list = [kind.tensor('a'), kind.tensor('b'), kind.optional(kind.tensor('bias'))] as const;
  return computes(list, (result, a, b, bias) => {
    const recorder = activation ? blank() : 0;
    if (activation) {
      const { op, args } = activation;
      fuser().syn_catch_kernel(recorder, room(CATCHER_BYTES));
      check(op.name, op.map?.(recorder, standIn(Dtype.fp32, 1), ...args.slice(1)) ?? 0);
    }
    const operands = [read(a), read(b), bias ? read(bias) : 0] as const;
    return fuser().syn_finished_product(
      ...operands,
      recorder,
      integers(shape),
      shape.length,
      result,
    );
  })(name);
}

/** `gelu` has its code as an argument. */
const activationOf = ({ op, args }: Node): number | undefined =>
  op.map && Object.hasOwn(Activation, op.name)
    ? ((args[1] as number | undefined) ?? Activation[op.name as keyof typeof Activation])
    : undefined;

function rowIn({ op, args, outs: [out] }: Node, sums: Ref): Ref | undefined {
  const row = args.find((arg) => isRef(arg) && arg.buffer !== sums.buffer);
  const length = sums.layout.shape.at(-1) as number;
  if (op !== ops.add || !isRef(row) || !areEqual(out.layout.shape, sums.layout.shape))
    return undefined;
  const { dtype, size, shape, isContiguous, offset } = row.layout;
  return dtype === Dtype.fp32 && size === length && shape.at(-1) === length && isContiguous
    ? new Ref(row.buffer, layoutOf(dtype, [1, length], undefined, offset))
    : undefined;
}

export function finishProducts(graph: Graph): Graph {
  const [writes, reads] = [countWrites(graph), countBy(graph.nodes.flatMap(readsOf))];
  const nodes: Node[] = [];
  for (let at = 0; at < graph.nodes.length; at++) {
    const node = graph.nodes[at];
    let [out] = node.outs;
    // The next node, if it alone uses the result so far, and as it is.
    const follower = (): Node | undefined => {
      const next = graph.nodes[at + 1];
      const { buffer, layout } = out;
      const isPrivate =
        writes.get(buffer) === 1 && reads.get(buffer) === 1 && !graph.results.has(buffer);
      const isUsed = next && !next.writes && readsOf(next).some((ref) => keyOf(ref) === keyOf(out));
      return isPrivate && isUsed && layout.dtype === Dtype.fp32 && layout.size ? next : undefined;
    };
    const names = [node.op.name];
    const take = (next: Node) => {
      names.push(next.op.name);
      [out] = next.outs;
      at++;
    };
    const isMatmul =
      node.op === ops.matmul && readsOf(node).every(({ layout }) => layout.shape.length > 1);
    const slot = node.op.parameters.findIndex(({ name }) => name === 'activation');
    if (node.writes || !(isMatmul || node.args[slot] === Activation.none)) {
      nodes.push(node);
      continue;
    }
    let next = follower();
    const bias = isMatmul && next ? rowIn(next, out) : undefined;
    if (bias && next) take(next);
    next = follower();
    const code = next && activationOf(next);
    if (code && next) take(next);
    const name = names.join(' + ');
    if (names.length === 1) {
      nodes.push(node);
    } else if (isMatmul) {
      const op = finishedProduct(code ? next : undefined, out.layout, name);
      nodes.push({ kind: 'call', op, args: [...node.args, bias], outs: [out] });
    } else {
      const args = node.args.map((arg, i) => (i === slot ? code : arg));
      nodes.push({ kind: 'call', op: { ...node.op, name }, args, outs: [out] });
    }
  }
  return { ...graph, nodes };
}
