// Lays out a recurrent operator's weights once, at load.
import { RECURRENCES, type Recurrence, withWeights } from '../operators/recurrent/index.ts';
import { constant, constantsOf } from './match.ts';
import type { Rewrite, Rewrites } from './rewrite.ts';

const layOut =
  (recurrence: Recurrence): Rewrite =>
  ({ op, attributes, inputs }) => {
    const given = constantsOf(recurrence.places.map((i) => inputs[i]));
    if (!given) return undefined;
    const values = recurrence.layOut(given).map((weight) => weight && constant(weight));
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
