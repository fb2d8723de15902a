// For functions that treat the two parts of a complex number as two floats.
import type { Tensor } from '../../core.ts';
import { isComplex } from '../dtypes/kinds.ts';
import { complex, imag, real } from './complex.ts';

export const byParts = (x: Tensor, change: (part: Tensor) => Tensor): Tensor =>
  isComplex(x.dtype) ? complex(change(real(x)), change(imag(x))) : change(x);
