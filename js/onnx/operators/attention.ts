import type { Operators } from '../graph/graph.ts';

export const attention: Operators = {};
