// The rules of `fft`.
import type { Rules } from '../rule.ts';

export const fourier: Rules = {};
