// The backward kernel of the recurrent layers.
import { adopt, blank, call, check, define, definition, kind, read } from '../../core.ts';
import { engine } from '../module.ts';

const { integer, tensor } = kind;

export const recurrentKernels = define({
  recurBackward: definition(
    'computes',
    [integer('cell'), tensor('memo'), tensor('weight'), tensor('output'), tensor('last')],
    (op, [cell, memo, weight, output, last]) =>
      call(op, () => {
        const [gates, state] = [blank(), blank()];
        check(
          op,
          engine().syn_recur_backward(
            cell,
            read(memo),
            read(weight),
            read(output),
            read(last),
            gates,
            state,
          ),
        );
        return { gates: adopt(gates), state: adopt(state) };
      }),
  ),
});
