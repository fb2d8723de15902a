// The rules of `linalg`.
import type { Rules } from '../rule.ts';

export const linearAlgebra: Rules = {};
