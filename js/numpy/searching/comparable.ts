// Operands of a search, which are only compared, and so need not fit one narrow dtype.

import { isList, isTensor, type Tensor, TensorError } from '../../core.ts';
import { MAX_RANK } from '../../engine/abi.ts';
import { together, toTensor } from '../arrays.ts';
import { isInexact } from '../dtypes/kinds.ts';

export function isPlain(value: unknown, depth = 0): boolean {
  if (Array.isArray(value)) return depth > MAX_RANK || isPlain(value[0], depth + 1);
  return !isTensor(value) && !isList(value);
}

/**
 * Plain numbers beside a float tensor are rounded to its dtype, as they are in `eq`. Elsewhere they
 * stay doubles, unless an integer tensor's dtype holds them all.
 */
export function comparable(first: unknown, second: unknown): Tensor[] {
  const values = [first, second];
  const typed = +isPlain(first);
  if (isPlain(first) !== isPlain(second)) {
    values[typed] = toTensor(values[typed]);
    try {
      const promoted = together(values);
      if (isInexact(promoted[typed].dtype) || !promoted.some(({ dtype }) => isInexact(dtype)))
        return promoted;
    } catch (error) {
      if (!(error instanceof TensorError && error.code === 'dtype')) throw error;
    }
  }
  return values.map((value) => toTensor(value, 'fp64'));
}
