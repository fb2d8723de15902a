// The rules of the ops that pick and place elements.
import type { Rules } from '../rule.ts';

export const indexing: Rules = {};
