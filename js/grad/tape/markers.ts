// The ops that compute nothing, and are there for tapes to see.
import { definition, kind } from '../../core.ts';
import { twinOf } from './held.ts';

export const stop = definition('views', [kind.tensor('x')], (_, [x]) => twinOf(x))('stopGradient');

/** Gives the outputs again, and ties them to the inputs by a rule of the user's. */
export const custom = definition(
  'computes',
  [kind.tensors('outputs'), kind.tensors('inputs'), kind.anything('rule')],
  (_, [outputs]) => outputs.map(twinOf),
)('customVjp');
