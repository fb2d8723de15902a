// The functions that a recurrent operator's attributes choose for its gates.
import type { Tensor } from '../../../core.ts';
import { elu, leakyRelu, relu, sigmoid, softplus } from '../../../nn/index.ts';
import type { Attributes } from '../../graph/attributes.ts';
import { choose, invalid } from '../../refuse.ts';

export type Activation = (x: Tensor) => Tensor;
type Entry = [apply: (x: Tensor, alpha: number, beta: number) => Tensor, ...defaults: number[]];

const ACTIVATIONS: Record<string, Entry> = {
  affine: [(x, alpha, beta) => x.mul(alpha).add(beta), 1, 0],
  elu: [(x, alpha) => elu(x, alpha), 1],
  hardsigmoid: [(x, alpha, beta) => x.mul(alpha).add(beta).clamp(0, 1), 0.2, 0.5],
  leakyrelu: [(x, alpha) => leakyRelu(x, alpha), 0.01],
  relu: [(x) => relu(x)],
  scaledtanh: [(x, alpha, beta) => x.mul(beta).tanh().mul(alpha), 1, 1],
  sigmoid: [(x) => sigmoid(x)],
  softplus: [(x) => softplus(x)],
  softsign: [(x) => x.div(x.abs().add(1))],
  tanh: [(x) => x.tanh()],
  thresholdedrelu: [(x, alpha) => x.maskedFill(x.le(alpha), 0), 1],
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
    const [apply, ...defaults] = choose(ACTIVATIONS, 'the activation', name.toLowerCase());
    const [alpha, beta] = defaults.map((fallback, i) => lists[i].next().value ?? fallback);
    return (x) => apply(x, alpha, beta);
  });
  return [all.slice(0, count), all.slice(count, 2 * count)];
}
