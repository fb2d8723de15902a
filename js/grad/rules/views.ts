// The rules of views, copies and writes.
import { again } from '../again.ts';
import { Part, type Rules } from '../rule.ts';

export const views: Rules = {
  real: (g) => [g],
  clone: (g) => [g],
  to: (g) => [g],
  assign: (g) => [undefined, g],
  fill: () => [],
  reshape: (g, call) => [g.reshape(call.formOf(0).shape)],
  slice: (g, call) => [new Part((whole) => again(call.op, whole, call.at(1)), g)],
};
