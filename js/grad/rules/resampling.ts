// Resizing is linear, so it and its transpose are each other's gradient.
import { internals } from '../../nn/index.ts';
import type { Op } from '../../op/definition.ts';
import { again } from '../again.ts';
import type { Rule, Rules } from '../rule.ts';

const by =
  (transpose: Op): Rule =>
  (g, call) => [
    again(transpose, g, call.formOf(0).shape.slice(2), call.at(2), call.at(3), call.at(4)),
  ];

export const resampling: Rules = {
  interpolate: by(internals.ops.interpolateBackward),
  interpolateBackward: by(internals.ops.interpolate),
};
