// One step of each recurrent operator, with the gates in the order of nn's layers.
import { Tensor } from '../../../core.ts';
import { gru, lstm } from '../../../nn/index.ts';
import type { Attributes } from '../../graph/attributes.ts';
import type { Activation } from './activations.ts';

/** What the steps of one direction share. */
export interface Direction {
  readonly attributes: Attributes;
  readonly activations: readonly Activation[];
  readonly peepholes: readonly Tensor[] | undefined;
  /** A state times the recurrent weights, plus their bias, for some `rows` of both. */
  recur(state: Tensor, rows?: string): Tensor;
}

export interface Cell {
  /** For each of our gates, its place among ONNX's. */
  readonly order: readonly number[];
  readonly activations: readonly string[];
  readonly states: number;
  /** The layer that runs all steps in one call, if it has these attributes. */
  layerFor(attributes: Attributes): typeof gru | undefined;
  /** The next states, from the input's share of the gates. */
  step(input: Tensor, states: readonly Tensor[], direction: Direction): Tensor[];
}

const clipped = (x: Tensor, { clip }: Attributes) =>
  clip === undefined ? x : x.clamp(-clip, clip);

const complement = (gate: Tensor) => Tensor.scalar(1, gate.dtype).sub(gate);

export const CELLS = {
  RNN: {
    order: [0],
    activations: ['tanh'],
    states: 1,
    layerFor: () => undefined,
    step: (input, [hidden], { activations: [f], attributes, recur }) => [
      f(clipped(input.add(recur(hidden)), attributes)),
    ],
  },
  GRU: {
    order: [1, 0, 2],
    activations: ['sigmoid', 'tanh'],
    states: 1,
    layerFor: ({ linear_before_reset }) => (linear_before_reset ? gru : undefined),
    step(input, [hidden], { activations: [f, g], attributes, recur }) {
      const edge = 2 * hidden.shape[1];
      const [gates, last] = [`:${edge}`, `${edge}:`];
      const sums = input.slice(':', gates).add(recur(hidden, gates));
      const [reset, update] = f(clipped(sums, attributes)).split(2, 1);
      const recalled = attributes.linear_before_reset
        ? recur(hidden, last).mul(reset)
        : recur(hidden.mul(reset), last);
      const fresh = g(clipped(input.slice(':', last).add(recalled), attributes));
      return [complement(update).mul(fresh).add(update.mul(hidden))];
    },
  },
  LSTM: {
    order: [0, 2, 3, 1],
    activations: ['sigmoid', 'tanh', 'tanh'],
    states: 2,
    layerFor: ({ input_forget }) => (input_forget ? undefined : lstm),
    step(input, [hidden, cell], { activations: [f, g, h], attributes, peepholes = [], recur }) {
      const [toAdmit, toKeep, fresh, toShow] = input.add(recur(hidden)).split(4, 1);
      const [seenToAdmit, seenToShow, seenToKeep] = peepholes;
      const gate = (sum: Tensor, peephole: Tensor | undefined, seen: Tensor) =>
        f(clipped(peephole ? sum.add(peephole.mul(seen)) : sum, attributes));
      const admitted = gate(toAdmit, seenToAdmit, cell);
      const kept = attributes.input_forget ? complement(admitted) : gate(toKeep, seenToKeep, cell);
      const next = kept.mul(cell).add(admitted.mul(g(clipped(fresh, attributes))));
      return [gate(toShow, seenToShow, next).mul(h(next)), next];
    },
  },
} satisfies Record<string, Cell>;

/** Weights or biases, with the gates along `axis` put in our order. A bias has two sets of gates. */
export function inOurOrder({ order }: Cell, tensor: Tensor, axis = 1, sets = 1): Tensor {
  const gates = tensor.split(sets * order.length, axis);
  const ordered = gates.map((_, i) => gates[i - (i % order.length) + order[i % order.length]]);
  return Tensor.concat(ordered, axis);
}
