// Operands of a search, which are only compared, and so need not fit one narrow dtype.
import { isList, isTensor, type Tensor, TensorError } from '../../core.ts';
import { MAX_RANK } from '../../engine/abi.ts';
import { together, toTensor } from '../arrays.ts';

export const isComplex = ({ dtype }: Tensor): boolean => dtype.startsWith('complex');
export const isInexact = (a: Tensor): boolean => !/int|bool/.test(a.dtype);

function isPlain(value: unknown, depth = 0): boolean {
  if (Array.isArray(value)) return depth > MAX_RANK || isPlain(value[0], depth + 1);
  return !isTensor(value) && !isList(value);
}

/**
 * Plain numbers beside a float tensor are rounded to its dtype, as they are in `eq`. Elsewhere they
 * stay doubles, unless an integer tensor's dtype holds them all.
 */
export function comparable(first: unknown, second: unknown): Tensor[] {
  const values = [first, second];
  const tensors = values.map((value) => toTensor(value, 'fp64'));
  const typed = values.findIndex((value) => !isPlain(value));
  if (typed < 0 || !isPlain(values[1 - typed])) return tensors;
  values[typed] = tensors[typed];
  try {
    const promoted = together(values);
    return isInexact(tensors[typed]) || !promoted.some(isInexact) ? promoted : tensors;
  } catch (error) {
    if (error instanceof TensorError && error.code === 'dtype') return tensors;
    throw error;
  }
}
