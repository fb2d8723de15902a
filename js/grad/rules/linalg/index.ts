// The rules of `linalg`.
import type { Rules } from '../../rule.ts';
import { determinants } from './determinants.ts';
import { equations } from './equations.ts';
import { factors } from './factors.ts';
import { spectra } from './spectra.ts';

export const linearAlgebra: Rules = { ...equations, ...determinants, ...factors, ...spectra };
