// The parameters that several layers have.
import { fail, integer, isList, kind, show } from '../core.ts';
import { Activation } from '../engine/abi.ts';

export const x = kind.tensor('x');
export const bias = kind.optional(kind.tensor('bias'));
export const activation = kind.key(kind.choice('activation', Activation), Activation.none);

/** One whole number for both the height and the width, or one for each. */
export const pair = (name: string) =>
  kind.parameter(name, 'pair', (op, _, value) => {
    const both = isList(value) ? value : [value, value];
    if (both.length !== 2)
      fail('argument', op, `${name} must be a number or [height, width], not ${show(value)}`);
    return [integer(op, name, both[0], 'argument'), integer(op, name, both[1], 'argument')];
  });
