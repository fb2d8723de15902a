import type { Operators } from '../graph/graph.ts';

export const shapes: Operators = {};
