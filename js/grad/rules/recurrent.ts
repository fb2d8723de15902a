// The rule of the steps of `lstm` and `gru`.
import { Tensor } from '../../core.ts';
import { Cell } from '../../engine/abi.ts';
import { again } from '../again.ts';
import { recurrentKernels } from '../kernels/recurrent.ts';
import type { Call, Rules } from '../rule.ts';

/** The hidden state that each step began with, a row for each step and item of the batch. */
const earlierStates = (call: Call): Tensor =>
  Tensor.concat([call.at(1).slice(':1'), call.result('output')])
    .slice(':-1')
    .flatten(0, 1);

export const recurrent: Rules = {
  recur(g, call) {
    const [cell, weight] = [call.at<number>(2), call.at(3)];
    const last = call.gradientOf('state') ?? Tensor.zeros(call.formOf(1).shape);
    const { gates, state } = again<Record<string, Tensor>>(
      recurrentKernels.recurBackward,
      cell,
      call.result('memo'),
      weight,
      g,
      last,
    );
    const size = weight.shape[1];
    const parts = (start: number, stop: number) =>
      gates.slice('...', { start: start * size, stop: stop * size });
    const products = parts(0, cell === Cell.lstm ? 4 : 3).flatten(0, 1);
    return [
      () => (cell === Cell.lstm ? gates : Tensor.concat([parts(0, 2), parts(3, 4)], 2)),
      state,
      undefined,
      () => products.T.matmul(earlierStates(call)),
      () => products.sum(0),
    ];
  },
  recurBackward: 'lstm and gru have no second derivatives',
};
