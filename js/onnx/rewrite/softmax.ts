// Softmax and its logarithm, written out. One kernel is faster, and keeps logarithms near zero accurate.
import type { Operator, Value } from '../graph/graph.ts';
import { logSoftmax, softmax } from '../operators/math/activations.ts';
import { areSame } from '../values.ts';
import { keptAxesOf, producerOf } from './match.ts';
import type { Replacement, Rewrites } from './rewrite.ts';

/** Where `total` sums the exponentials of `shifted`, which is some `x` less its largest element. */
function fused(
  op: string,
  transform: typeof softmax,
  shifted: Value | undefined,
  total: Value | undefined,
): Replacement | undefined {
  const [x, largest] = producerOf(shifted, 'Sub')?.inputs ?? [];
  const [max, sum] = [producerOf(largest, 'ReduceMax'), producerOf(total, 'ReduceSum')];
  if (!max || !sum || max.inputs[0] !== x || argumentOf(sum.inputs[0], 'Exp') !== shifted)
    return undefined;
  const axes = keptAxesOf(max);
  if (axes?.length !== 1 || !areSame(axes, keptAxesOf(sum) ?? [])) return undefined;
  const [axis] = axes;
  const operator: Operator = ([input]) => (input.size ? transform(input, axis) : input);
  return { op, inputs: [x], attributes: { axis }, operator };
}

const argumentOf = (value: Value | undefined, op: string) => producerOf(value, op)?.inputs[0];

export const softmaxes: Rewrites = {
  Div: ({ inputs: [powers, total] }) => fused('Softmax', softmax, argumentOf(powers, 'Exp'), total),
  Sub: ({ inputs: [shifted, log] }) =>
    fused('LogSoftmax', logSoftmax, shifted, argumentOf(log, 'Log')),
};
