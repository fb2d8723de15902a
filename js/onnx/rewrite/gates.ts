// Lays out a recurrent operator's weights once, at load.
import type { Tensor } from '../../core.ts';
import { RECURRENCES, type Recurrence, withWeights } from '../operators/recurrent/index.ts';
import { constant } from './match.ts';
import type { Rewrite, Rewrites } from './rewrite.ts';

const layOut =
  (recurrence: Recurrence): Rewrite =>
  ({ op, attributes, inputs }) => {
    const given = recurrence.places.map((i) => inputs[i]);
    if (given.some((value) => value && !value.constant)) return undefined;
    const weights = recurrence.layOut(given.map((value) => value?.constant as Tensor));
    const values = weights.map((weight) => weight && constant(weight));
    return {
      op,
      attributes,
      operator: recurrence.run,
      inputs: withWeights(recurrence, inputs, values),
    };
  };

export const gates: Rewrites = Object.fromEntries(
  Object.entries(RECURRENCES).map(([op, recurrence]) => [op, layOut(recurrence)]),
);
