// Each recurrent operator first lays out its weights, which a rewrite does at load for constant ones.
import type { Tensor } from '../../../core.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { CELLS, type Cell, inOurOrder } from './cells.ts';
import { packedLstm, packLstm } from './quantized.ts';
import { runCell } from './sequence.ts';

export interface Recurrence {
  /** The inputs that are weights. */
  readonly places: readonly number[];
  /** Gives what takes each of those places. */
  layOut(weights: Tensor[]): (Tensor | undefined)[];
  readonly run: Operator;
}

const recurrenceOf = (cell: Cell): Recurrence => ({
  places: [1, 2, 3],
  layOut: ([w, r, b]) => [inOurOrder(cell, w), inOurOrder(cell, r), b && inOurOrder(cell, b, 1, 2)],
  run: (inputs, attributes) => runCell(cell, inputs, attributes),
});

export const RECURRENCES: Readonly<Record<string, Recurrence>> = {
  RNN: recurrenceOf(CELLS.RNN),
  GRU: recurrenceOf(CELLS.GRU),
  LSTM: recurrenceOf(CELLS.LSTM),
  'com.microsoft.DynamicQuantizeLSTM': {
    places: [1, 2, 3, 8, 9, 10, 11],
    layOut: packLstm,
    run: packedLstm,
  },
};

export const withWeights = <T>(
  { places }: Recurrence,
  inputs: readonly T[],
  weights: readonly T[],
) => inputs.map((input, i) => (places.includes(i) ? weights[places.indexOf(i)] : input));

const operatorOf =
  (recurrence: Recurrence): Operator =>
  (inputs, ...rest) => {
    const weights = recurrence.layOut(recurrence.places.map((i) => inputs[i]));
    return recurrence.run(withWeights(recurrence, inputs, weights) as Tensor[], ...rest);
  };

export const recurrent: Operators = Object.fromEntries(
  Object.entries(RECURRENCES).map(([op, recurrence]) => [op, operatorOf(recurrence)]),
);
