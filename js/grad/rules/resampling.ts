// Resizing is linear, so it and its transpose are each other's gradient.
import type { Tensor } from '../../core.ts';
import { internals } from '../../nn/index.ts';
import type { Op } from '../../op/definition.ts';
import { again, relativesOf } from '../again.ts';
import type { Call, Rules } from '../rule.ts';

const resizedBack = (op: Op, g: Tensor, call: Call): Tensor =>
  again(op, g, call.formOf(0).shape.slice(2), call.at(2), call.at(3), call.at(4));

export const resampling: Rules = {
  interpolate: (g, call) => [resizedBack(relativesOf<{ transpose: Op }>(call).transpose, g, call)],
  interpolateBackward: (g, call) => [resizedBack(internals.ops.interpolate, g, call)],
};
