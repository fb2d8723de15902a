// Puts a recurrent operator's gates in the order of nn's layers once, at load.
import type { Tensor } from '../../core.ts';
import type { Operator } from '../graph/graph.ts';
import { CELLS, type Cell, weightsInOurOrder } from '../operators/recurrent/cells.ts';
import { runCell } from '../operators/recurrent/sequence.ts';
import { constant } from './match.ts';
import type { Rewrite, Rewrites } from './rewrite.ts';

const reorder =
  (cell: Cell): Rewrite =>
  ({ op, attributes, inputs: [x, w, r, b, ...rest] }) => {
    if ([w, r, b].some((value) => value && !value.constant)) return undefined;
    const weights = weightsInOurOrder(cell, [w, r, b].map((value) => value?.constant) as Tensor[]);
    const operator: Operator = (inputs) => runCell(cell, inputs, attributes);
    return { op, operator, inputs: [x, ...weights.map((each) => each && constant(each)), ...rest] };
  };

export const gates: Rewrites = {
  RNN: reorder(CELLS.RNN),
  GRU: reorder(CELLS.GRU),
  LSTM: reorder(CELLS.LSTM),
};
