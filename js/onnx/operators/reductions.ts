import type { Operators } from '../graph/graph.ts';

export const reductions: Operators = {};
