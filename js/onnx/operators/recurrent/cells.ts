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
  readonly size: number;
  /** The function that gives a state times the recurrent weights, plus their bias, for some `rows` of both. */
  recurrence(rows: string): (state: Tensor) => Tensor;
}

/** The next states, from the input's share of the gates. */
type Step = (input: Tensor, states: readonly Tensor[]) => Tensor[];

export interface Cell {
  /** For each of our gates, its place among ONNX's. */
  readonly order: readonly number[];
  readonly activations: readonly string[];
  readonly states: number;
  /** The layer that runs all steps in one call, if it has these attributes. */
  layerFor(attributes: Attributes): typeof gru | undefined;
  stepOf(direction: Direction): Step;
}

const clipped = (activation: Activation, { clip }: Attributes): Activation =>
  clip === undefined ? activation : (x) => activation(x.clamp(-clip, clip));

function rnnStep({ activations, attributes, recurrence }: Direction): Step {
  const [f, recur] = [clipped(activations[0], attributes), recurrence(':')];
  return (input, [hidden]) => [f(input.add(recur(hidden)))];
}

function gruStep({ activations, attributes, size, recurrence }: Direction): Step {
  const [f, g] = activations.map((each) => clipped(each, attributes));
  const [recurGates, recurFresh] = [`:${2 * size}`, `${2 * size}:`].map(recurrence);
  return (input, [hidden]) => {
    const [forGates, forFresh] = input.split([2 * size, size], 1);
    const [reset, update] = f(forGates.add(recurGates(hidden))).split(2, 1);
    const recalled = attributes.linear_before_reset
      ? recurFresh(hidden).mul(reset)
      : recurFresh(hidden.mul(reset));
    const fresh = g(forFresh.add(recalled));
    return [hidden.sub(fresh).mul(update).add(fresh)];
  };
}

function lstmStep({ activations, attributes, peepholes = [], recurrence }: Direction): Step {
  const [f, g] = activations.map((each) => clipped(each, attributes));
  const [h, recur] = [activations[2], recurrence(':')];
  const [seenToAdmit, seenToShow, seenToKeep] = peepholes;
  const gate = (sum: Tensor, peephole: Tensor | undefined, seen: Tensor) =>
    f(peephole ? sum.add(peephole.mul(seen)) : sum);
  return (input, [hidden, cell]) => {
    const [toAdmit, toKeep, fresh, toShow] = input.add(recur(hidden)).split(4, 1);
    const admitted = gate(toAdmit, seenToAdmit, cell);
    const kept = attributes.input_forget ? admitted.neg().add(1) : gate(toKeep, seenToKeep, cell);
    const next = kept.mul(cell).add(admitted.mul(g(fresh)));
    return [gate(toShow, seenToShow, next).mul(h(next)), next];
  };
}

export const CELLS = {
  RNN: { order: [0], activations: ['tanh'], states: 1, layerFor: () => undefined, stepOf: rnnStep },
  GRU: {
    order: [1, 0, 2],
    activations: ['sigmoid', 'tanh'],
    states: 1,
    layerFor: ({ linear_before_reset }) => (linear_before_reset ? gru : undefined),
    stepOf: gruStep,
  },
  LSTM: {
    order: [0, 2, 3, 1],
    activations: ['sigmoid', 'tanh', 'tanh'],
    states: 2,
    layerFor: ({ input_forget }) => (input_forget ? undefined : lstm),
    stepOf: lstmStep,
  },
} satisfies Record<string, Cell>;

/** Weights or biases, with the gates along `axis` put in our order. A bias has two sets of gates. */
export function inOurOrder({ order }: Cell, tensor: Tensor, axis = 1, sets = 1): Tensor {
  const gates = tensor.split(sets * order.length, axis);
  const ordered = gates.map((_, i) => gates[i - (i % order.length) + order[i % order.length]]);
  return Tensor.concat(ordered, axis);
}
