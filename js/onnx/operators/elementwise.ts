// The operators that treat each element by itself.
import type { Operators } from '../graph/graph.ts';

export const elementwise: Operators = {
  Identity: ([x]) => [x],
  Add: ([a, b]) => a.add(b),
  Mul: ([a, b]) => a.mul(b),
};
