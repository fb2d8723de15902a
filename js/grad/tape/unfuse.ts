// A layer that applies an activation as it writes never stores the sums, which the gradient may need.
// So the tape records the two apart, and `compile` joins them again where nothing reads the sums.
import { ops } from '../../core.ts';
import { Activation } from '../../engine/abi.ts';
import { internals } from '../../nn/index.ts';
import type { Op } from '../../op/definition.ts';

const { relu, sigmoid, silu, gelu } = internals.ops;

/** By code: the op, and its arguments after the tensor. */
const ACTIVATIONS: Readonly<Record<number, readonly [Op, ...unknown[]]>> = {
  [Activation.relu]: [relu],
  [Activation.sigmoid]: [sigmoid],
  [Activation.silu]: [silu],
  [Activation.gelu]: [gelu, Activation.gelu],
  [Activation.geluTanh]: [gelu, Activation.geluTanh],
  [Activation.tanh]: [ops.tanh],
};

/** For a call with an activation: its arguments without that, and the op to follow it. */
export function unfuse({ keys, parameters }: Op, args: readonly unknown[]) {
  if (!keys.includes('activation')) return undefined;
  const at = parameters.findIndex(({ name }) => name === 'activation');
  const activation = ACTIVATIONS[args[at] as number];
  return (
    activation && { plain: args.map((arg, i) => (i === at ? Activation.none : arg)), activation }
  );
}
