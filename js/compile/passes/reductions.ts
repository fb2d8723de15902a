// Which reductions can close a group, and which are short enough to be written out term by term.
import { ops } from '../../core.ts';
import { Dtype, ReduceOp, SHORT_SUM } from '../../engine/abi.ts';
import type { Code } from '../../engine/dtypes.ts';
import type { Op } from '../../op/definition.ts';
import type { Graph, Node, Ref } from '../graph.ts';
import { boxOf, productOf, spread } from '../layouts.ts';

const FLOATS: Code[] = [Dtype.fp16, Dtype.bf16, Dtype.fp32, Dtype.fp64];
export const isFloat = (dtype: Code): boolean => FLOATS.includes(dtype);

function reducedAxes({ args }: Node): number[] {
  const [{ layout }, axes] = args as [Ref, number[] | undefined];
  const rank = layout.shape.length;
  return axes?.map((axis) => (axis + rank) % rank) ?? layout.shape.map((_, axis) => axis);
}

export const optionsOf = (node: Node) => ({
  code: ReduceOp[node.op.name as keyof typeof ReduceOp],
  axes: node.args[1] ? reducedAxes(node) : [],
  keepDims: node.args[2] as boolean,
  ddof: (node.args[3] as number | undefined) ?? 0,
});

/** Whether the reduction can ask a group for its elements, so that they are never stored. */
export function canDrawOnGroup(node: Node): boolean {
  const { op, args } = node;
  const { shape } = (args[0] as Ref).layout;
  const axes = reducedAxes(node).filter((axis) => shape[axis] > 1);
  const [first, end] = [Math.min(...axes), Math.max(...axes) + 1];
  const [length, inner] = [productOf(shape.slice(first, end)), productOf(shape.slice(end))];
  const areAdjacent = length === productOf(axes.map((axis) => shape[axis]));
  // These read each element once. The last two stop early, and so may leave short stretches.
  const isOnePass = [ops.sum, ops.mean, ops.min, ops.max, ops.norm].includes(op);
  const isDecision = op === ops.any || op === ops.all;
  const isNarrow = inner > 1 && inner < 16;
  // With few totals side by side and a short axis, the engine picks its elements too far apart.
  return areAdjacent && (isNarrow ? isOnePass && length >= 32 : isOnePass || isDecision);
}

/** Adds in the order of the engine's fold, which takes so few terms one after another. */
function writtenOut(graph: Graph, { op, outs: [whole] }: Node, terms: Ref[]): Node[] | undefined {
  const out = spread(whole);
  const nodes: Node[] = [];
  const add = (kind: Node['kind'], by: Op, dtype: Code, args: unknown[]): Ref => {
    const made = graph.make(dtype, out.layout.shape);
    nodes.push({ kind, op: by, args, outs: [made] });
    return made;
  };
  const map = (by: Op, dtype: Code, ...args: unknown[]) => add('map', by, dtype, args);
  const all = (dtype: Code) =>
    terms.map((term) => (term.layout.dtype === dtype ? term : add('copy', op, dtype, [term])));
  const { dtype } = terms[0].layout;
  const fold = (by: Op, as: Code) => all(as).reduce((a, b) => map(by, as, a, b));
  const extreme = (isLeast: boolean) => fold(isLeast ? ops.minimum : ops.maximum, dtype);
  let result: Ref;
  if ((op === ops.sum || op === ops.mean) && isFloat(dtype)) {
    const lanes = dtype === Dtype.fp64 ? dtype : Dtype.fp32;
    result = add(op === ops.sum ? 'sum' : 'mean', op, lanes, all(lanes));
  } else if (op === ops.sum) {
    result = fold(ops.add, out.layout.dtype);
  } else if (op === ops.min || op === ops.max) {
    result = extreme(op === ops.min);
  } else if (op === ops.argmin || op === ops.argmax) {
    const best = extreme(op === ops.argmin);
    const last = ops.scalar.run(op.name, [terms.length - 1, Dtype.int32]);
    result = add('constant', op, Dtype.int32, [last]);
    for (let i = terms.length - 2; i >= 0; i--) {
      let isFound = map(ops.eq, Dtype.bool, terms[i], best);
      if (isFloat(dtype))
        isFound = map(ops.logicalOr, Dtype.bool, isFound, map(ops.isNaN, Dtype.bool, terms[i]));
      result = map(ops.where, Dtype.int32, isFound, i, result);
    }
  } else {
    return undefined;
  }
  return [...nodes, { kind: 'copy', op, args: [result], outs: [out] }];
}

export function lowerReduction(graph: Graph, node: Node): Node[] | undefined {
  if (!Object.hasOwn(ReduceOp, node.op.name) || node.op !== ops[node.op.name as 'sum'])
    return undefined;
  const source = node.args[0] as Ref;
  const { shape, isContiguous } = source.layout;
  const axes = reducedAxes(node).filter((axis) => shape[axis] > 1);
  if (axes.length === 1 && shape[axes[0]] <= SHORT_SUM) {
    const sizes = shape.map((size, axis) => (axis === axes[0] ? 1 : size));
    const at = (i: number) => shape.map((_, axis) => (axis === axes[0] ? i : 0));
    const terms = Array.from({ length: shape[axes[0]] }, (_, i) => boxOf(source, at(i), sizes));
    const nodes = writtenOut(graph, node, terms);
    if (nodes) return nodes;
  }
  return axes.length && isContiguous ? [{ ...node, kind: 'reduce' }] : undefined;
}
