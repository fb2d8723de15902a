// The rules of elementwise ops.
import { chain } from '../chain.ts';
import type { Rules } from '../rule.ts';

export const elementwise: Rules = {
  add: (g) => [g, g],
  sub: (g) => [g, () => g.neg()],
  mul: (g, call) => [() => chain(g, call.operand(1)), () => chain(g, call.operand(0))],
  exp: (g, call) => [chain(g, call.result())],
};
