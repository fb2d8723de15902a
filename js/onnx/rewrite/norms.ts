// Layer and RMS norms that are written out, and then the scale and the bias after them.
import type { Node, Operator, Value } from '../graph/graph.ts';
import { isFloat } from '../operators/precision.ts';
import { normalised } from '../operators/transformers/norms.ts';
import { areSame } from '../values.ts';
import { eitherWay, keptAxesOf, producerOf, scalarOf } from './match.ts';
import type { Readers, Replacement, Rewrites } from './rewrite.ts';

const normOf =
  (isCentred: boolean): Operator =>
  (inputs, { axes = [], epsilon = 0 }) =>
    normalised(inputs, axes, epsilon, isCentred);

const LAYER = { op: 'LayerNormalization', operator: normOf(true) };
const RMS = { op: 'RMSNormalization', operator: normOf(false) };

/** A constant of one element, which adds no axis to a tensor that has any. */
const plainScalarOf = (value: Value | undefined) =>
  (value?.constant?.ndim ?? 2) <= 1 ? scalarOf(value) : undefined;

/** A mean that keeps its axes. */
function meanOf(value: Value | undefined) {
  const node = producerOf(value, 'ReduceMean');
  const axes = node && keptAxesOf(node);
  return axes && { x: node.inputs[0], axes };
}

/** `value` as a base and an exponent, looking through at most `depth` nodes. */
function powerOf(value: Value | undefined, depth: number): [Value | undefined, number] {
  const node = depth ? producerOf(value, 'Sqrt', 'Reciprocal', 'Pow', 'Div', 'Mul') : undefined;
  const [a, b] = node?.inputs ?? [];
  const steps: Record<string, [Value | undefined, number | undefined | false]> = {
    Sqrt: [a, 0.5],
    Reciprocal: [a, -1],
    Pow: [a, plainScalarOf(b)],
    Div: [b, plainScalarOf(a) === 1 && -1],
    Mul: [a, a === b && 2],
  };
  const [inner, exponent] = node ? steps[node.op] : [];
  if (!exponent) return [value, 1];
  const [base, rest] = powerOf(inner, depth - 1);
  return [base, rest * exponent];
}

/** The `x` of `x - mean(x)`. */
function uncentred(value: Value | undefined, axes: readonly number[]): Value | undefined {
  const [x, subtracted] = producerOf(value, 'Sub')?.inputs ?? [];
  const mean = meanOf(subtracted);
  return mean && mean.x === x && areSame(mean.axes, axes) ? x : undefined;
}

/** `top` times `factor` to the power `sign`, if that divides it by its root mean square. */
function normFrom(top?: Value, factor?: Value, sign = 1): Replacement | undefined {
  const [sum, exponent] = powerOf(factor, 2);
  if (exponent * sign !== -0.5) return undefined;
  return eitherWay(producerOf(sum, 'Add'), (variance, small) => {
    const epsilon = plainScalarOf(small) ?? NaN;
    const mean = meanOf(variance);
    const [squared, power] = powerOf(mean?.x, 1);
    const isSmall = small.constant && isFloat(small.constant) && epsilon >= 0 && epsilon <= 1;
    if (!mean || power !== 2 || !isSmall) return undefined;
    const attributes = { axes: mean.axes, epsilon };
    const x = uncentred(top, mean.axes);
    if (x && x === uncentred(squared, mean.axes)) return { ...LAYER, inputs: [x], attributes };
    return top === squared ? { ...RMS, inputs: [top], attributes } : undefined;
  });
}

/** The norm before `node`, with the constant that `node` applies as its input number `place`. */
const extended = (node: Node, readersOf: Readers, place: number): Replacement | undefined =>
  eitherWay(node, (y, operand) => {
    const norm = y.producer;
    const isOurs = norm?.operator === LAYER.operator || norm?.operator === RMS.operator;
    if (!isOurs || !operand.constant || norm.inputs.length > place || readersOf(y).length > 1)
      return undefined;
    const { op, operator, attributes } = norm;
    const inputs = [...norm.inputs];
    inputs[place] = operand;
    return { op, operator, attributes, inputs: [...inputs] };
  });

export const writtenOutNorms: Rewrites = {
  Div: ({ inputs: [top, bottom] }) => normFrom(top, bottom, -1),
  Mul: (node, readersOf) => eitherWay(node, normFrom) ?? extended(node, readersOf, 1),
  Add: (node, readersOf) => extended(node, readersOf, 2),
};
