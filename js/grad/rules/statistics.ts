// The rules of the statistics and series of `numpy`.
import type { Rules } from '../rule.ts';

export const statistics: Rules = {};
