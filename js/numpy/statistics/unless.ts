// A check on values that `compile` can trace and replay, as it cannot a read.
import { apply, definition, fail, kind, ops, type Tensor } from '../../core.ts';
import { lazyOp } from '../call.ts';

const guard = () =>
  lazyOp('unless', () =>
    definition(
      'computes',
      [kind.tensor('value'), kind.tensor('isFaulty'), kind.anything('message')],
      (op, [value, isFaulty, message]) =>
        ops.item.run(op, [isFaulty])
          ? fail('argument', op, message as string)
          : ops.clone.run(op, [value]),
    ),
  );

/** A copy of `value`, or an error with `message` if any of `faults` is true. */
export const unless = (faults: Tensor, message: string, value: Tensor): Tensor =>
  apply(guard(), undefined, [value, faults.any(), message]);
