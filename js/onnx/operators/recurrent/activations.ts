// The functions that a recurrent operator's attributes choose for its gates.
import type { Tensor } from '../../../core.ts';
import type { Attributes } from '../../graph/attributes.ts';
import { choose, invalid } from '../../refuse.ts';
import { activations as operators } from '../math/activations.ts';

export type Activation = (x: Tensor) => Tensor;
type Formula = (inputs: Tensor[], attributes: Attributes) => Tensor;

const named = (op: string) => operators[op] as Formula;

/** Each with its count of parameters. */
const ACTIVATIONS: Record<string, [Formula, number]> = {
  affine: [([x], { alpha = 1, beta = 0 }) => x.mul(alpha).add(beta), 2],
  elu: [named('Elu'), 1],
  hardsigmoid: [named('HardSigmoid'), 2],
  leakyrelu: [named('LeakyRelu'), 1],
  relu: [named('Relu'), 0],
  scaledtanh: [([x], { alpha = 1, beta = 1 }) => x.mul(beta).tanh().mul(alpha), 2],
  sigmoid: [named('Sigmoid'), 0],
  softplus: [named('Softplus'), 0],
  softsign: [named('Softsign'), 0],
  tanh: [([x]) => x.tanh(), 0],
  thresholdedrelu: [named('ThresholdedRelu'), 1],
};

export const areUsual = ({ activations = [] }: Attributes, usual: readonly string[]): boolean =>
  activations.every((name, i) => name.toLowerCase() === usual[i % usual.length]);

/** Those of each direction. */
export function activationsOf(
  { activations, activation_alpha = [], activation_beta = [] }: Attributes,
  usual: readonly string[],
  directions: number,
): Activation[][] {
  const names = activations ?? [...usual, ...usual];
  const count = usual.length;
  if (names.length < directions * count)
    invalid(`activations needs ${directions * count} names, not ${names.length}`);
  // Only the functions that have a parameter take one from its list.
  const lists = [activation_alpha.values(), activation_beta.values()];
  const all = names.map((name): Activation => {
    const [formula, parameters] = choose(ACTIVATIONS, 'the activation', name.toLowerCase());
    const [alpha, beta] = lists.slice(0, parameters).map((list) => list.next().value);
    return (x) => formula([x], { alpha, beta });
  });
  return [all.slice(0, count), all.slice(count, 2 * count)];
}
