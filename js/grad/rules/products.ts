// The rule of the matrix product.
import type { Tensor } from '../../core.ts';
import { productOf } from '../axes.ts';
import { conj } from '../chain.ts';
import type { Call, Rule, Rules } from '../rule.ts';

/**
 * `left @ right`, summed over the batch axes that an operand of `shape` was broadcast along. Those
 * join the inner axis, so that a shared matrix costs one product and no batch of gradients.
 */
function summedProduct(left: Tensor, right: Tensor, shape: readonly number[]): Tensor {
  // Axes count from the end here, where the three shapes line up.
  const sizeIn = (sizes: readonly number[], axis: number) => sizes.at(axis) ?? 1;
  const rank = Math.max(left.ndim, right.ndim);
  const batch = Array.from({ length: rank - 2 }, (_, axis) => axis - rank);
  const shared = batch.filter(
    (axis) => sizeIn(shape, axis) === 1 && sizeIn(left.shape, axis) !== 1,
  );
  if (!shared.length) return left.matmul(right);
  const own = batch.filter((axis) => !shared.includes(axis));
  const joined = (x: Tensor) => {
    const sizes = (axes: number[]) => axes.map((axis) => sizeIn(x.shape, axis));
    const order = [...own, ...shared, -2, -1].filter((axis) => axis >= -x.ndim);
    return x
      .permute(order)
      .reshape([...sizes(own), productOf(sizes([...shared, -2])), ...sizes([-1])]);
  };
  return joined(left.mT).mT.matmul(joined(right));
}

/** The gradient `left @ right` of operand `i`. A transposed operand's is laid out as it is. */
function gradientOf(call: Call, i: number, left: Tensor, right: Tensor): Tensor {
  const { shape } = call.formOf(i);
  const [down, across] = call.stridesOf(i).slice(-2);
  const product =
    down === 1 && across > 1
      ? summedProduct(right.mT, left.mT, shape).mT
      : summedProduct(left, right, shape);
  return product.ndim === shape.length ? product : product.reshape(shape);
}

const matmul: Rule = (g, call) => {
  const [isRow, isColumn] = [0, 1].map((i) => call.formOf(i).shape.length === 1);
  const columns = isColumn ? g.unsqueeze(-1) : g;
  const matrices = isRow ? columns.unsqueeze(-2) : columns;
  return [
    () => gradientOf(call, 0, matrices, conj(isColumn ? call.at(1).unsqueeze(0) : call.at(1).mT)),
    () => gradientOf(call, 1, conj(isRow ? call.at(0).unsqueeze(1) : call.at(0).mT), matrices),
  ];
};

export const products: Rules = { matmul };
