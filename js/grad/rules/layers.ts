// The rules of the layers.
import type { Rules } from '../rule.ts';

export const layers: Rules = {};
