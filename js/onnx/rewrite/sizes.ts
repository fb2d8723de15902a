// Exporters build a new shape from an old one with three nodes for each axis. This makes them one, so
// that a new sequence length costs little more than a repeated one.
import type { Node, Operator, Value } from '../graph/graph.ts';
import { axisIn, int64s, numbersOf } from '../values.ts';
import { producerOf, scalarOf } from './match.ts';
import type { Rewrites } from './rewrite.ts';

/** A fixed size, or that of an axis of `source`. */
type Size = { fixed: number; source?: undefined } | { axis: number; source: Value };

const MOST_FIXED = 8;

const isOnlyAxis = (axis: number | undefined) => axis === 0 || axis === -1;

/** The size that `value` picks from a whole shape, with a constant index of the given rank. */
function picked(value: Value | undefined, rank: number): Size | undefined {
  const gather = producerOf(value, 'Gather');
  const [list, index] = gather?.inputs ?? [];
  const shape = producerOf(list, 'Shape');
  const [source, axis] = [shape?.inputs[0], scalarOf(index)];
  if (!shape || !source || axis === undefined || index?.constant?.ndim !== rank) return undefined;
  const isWhole = !shape.attributes.start && shape.attributes.end === undefined;
  return isWhole && isOnlyAxis(gather?.attributes.axis ?? 0) ? { axis, source } : undefined;
}

const makesList = ({ attributes: { axes }, inputs: [, given] }: Node) =>
  isOnlyAxis(axes?.length === 1 ? axes[0] : scalarOf(given));

function sizesIn(part: Value | undefined): (Size | undefined)[] {
  const list = part?.constant;
  if (list?.dtype === 'int64' && list.ndim === 1 && list.size <= MOST_FIXED)
    return numbersOf(list).map((fixed) => (Number.isSafeInteger(fixed) ? { fixed } : undefined));
  const unsqueeze = producerOf(part, 'Unsqueeze');
  return [unsqueeze && makesList(unsqueeze) ? picked(unsqueeze.inputs[0], 0) : picked(part, 1)];
}

const listing =
  (sizes: readonly Size[]): Operator =>
  ([{ shape }]) =>
    int64s(
      sizes.map((size) => (size.source ? shape[axisIn(size.axis, shape.length)] : size.fixed)),
    );

export const sizeLists: Rewrites = {
  Concat({ inputs, attributes: { axis } }) {
    const sizes = inputs.flatMap(sizesIn);
    if (!isOnlyAxis(axis) || !sizes.every((size) => size !== undefined)) return undefined;
    const sources = [...new Set(sizes.flatMap(({ source }) => source ?? []))];
    return sources.length === 1
      ? { op: 'Sizes', inputs: sources, operator: listing(sizes) }
      : undefined;
  },
};
