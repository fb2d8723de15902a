// The rules of reductions, scans, sorts and products.
import type { Tensor } from '../../core.ts';
import type { Call, Rules } from '../rule.ts';

/** A reduction's result or its gradient, with the reduced axes back as ones. */
function kept(reduced: Tensor, call: Call): Tensor {
  const { shape } = call.formOf(0);
  const axes = call
    .at<number[] | undefined>(1)
    ?.map((axis) => (axis + shape.length) % shape.length);
  return reduced.reshape(shape.map((size, axis) => (!axes || axes.includes(axis) ? 1 : size)));
}

export const reductions: Rules = {
  sum: (g, call) => [kept(g, call)],
};
