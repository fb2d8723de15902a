// Operators that make a regular pattern of elements.
import { Tensor } from '../../../core.ts';
import { dtypeOf } from '../../dtypes.ts';
import type { Operators } from '../../graph/graph.ts';
import { invalid } from '../../refuse.ts';
import { axisIn, countAlong, numberOf, numbersOf } from '../../values.ts';

/** Every diagonal past a matrix's corner means the same. */
const diagonalIn = ({ shape }: Tensor, k: number) => {
  const reach = Math.max(...shape);
  return Math.max(-reach, Math.min(k, reach));
};

export const patterns: Operators = {
  ConstantOfShape([shape], { value = Tensor.scalar(0, 'fp32') }) {
    if (typeof value === 'number') invalid('value must be a tensor');
    const sizes = numbersOf(shape);
    if (sizes.some((size) => size < 0)) invalid(`shape [${sizes}] has a negative size`);
    return value.reshape([]).expand(sizes);
  },
  Range([start, limit, delta]) {
    const { dtype } = start;
    const isHalf = dtype === 'fp16' || dtype === 'bf16';
    const range = Tensor.arange(start.item(), limit.item(), delta.item(), isHalf ? 'fp32' : dtype);
    return range.to(dtype, { copy: false });
  },
  EyeLike([x], { dtype, k = 0 }) {
    if (x.ndim !== 2) invalid(`expected a matrix, not shape [${x.shape}]`);
    const [rows, columns] = x.shape.map((size, axis) => countAlong(size, axis, 2));
    const isOne = rows.add(diagonalIn(x, k)).eq(columns);
    return isOne.to(dtype === undefined ? x.dtype : dtypeOf(dtype));
  },
  OneHot([indices, depth, values], { axis = -1 }, { opset }) {
    if (values.size !== 2) invalid(`values must have two elements, not shape [${values.shape}]`);
    const count = Math.trunc(numberOf(depth));
    if (!(count > 0)) invalid(`depth must be positive, not ${count}`);
    const along = axisIn(axis, indices.ndim + 1);
    const given = indices.to('int64').unsqueeze(along);
    const hot = opset < 11 ? given : Tensor.where(given.lt(0), given.add(count), given);
    const [off, on] = values.flatten();
    return Tensor.where(hot.eq(countAlong(count, along, hot.ndim)), on, off);
  },
  Trilu: ([x, k], { upper = 1 }) => x[upper ? 'triu' : 'tril'](diagonalIn(x, numberOf(k, 0))),
};
