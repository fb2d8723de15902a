// For functions that treat the two parts of a complex number as two floats.
import type { Tensor } from '../../core.ts';
import { complex, imag, isComplexTensor, real } from './complex.ts';

export const isFloat = ({ dtype }: Tensor): boolean => /^(fp|bf)/.test(dtype);

export const byParts = (x: Tensor, change: (part: Tensor) => Tensor): Tensor =>
  isComplexTensor(x) ? complex(change(real(x)), change(imag(x))) : change(x);
