// A scope and a second check of the arguments would cost as much as a small factorisation.
import { isTensor } from '../../core.ts';

/** Whether a call has just its one or two operands, as tensors, and so can go straight to its op. */
export const areTensors = (given: ArrayLike<unknown>, count: 1 | 2): boolean =>
  given.length === count && isTensor(given[0]) && isTensor(given[count - 1]);
