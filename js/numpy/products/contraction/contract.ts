// Runs a contraction by its plan.
import { Shape, scope, Tensor } from '../../../core.ts';
import type { DType } from '../../../engine/dtypes.ts';
import { commonDtype } from '../../dtypes/casting.ts';
import { bitsOf, isHalf, isInteger } from '../../dtypes/kinds.ts';
import { diagonalOf } from '../diagonals.ts';
import { type Arrangement, type Plan, type Preparation, planOf, type Step } from './plan.ts';
import { parse } from './subscripts.ts';

const plans = new Map<string, Plan>();
const MAX_PLANS = 256;

function planFor(op: string, subscripts: string, operands: Tensor[]): Plan {
  let key = `${subscripts.length} ${subscripts}`;
  for (const a of operands) key += a.isContiguous ? `[${a.shape}` : `[${a.shape}/${a.strides}`;
  let plan = plans.get(key);
  if (!plan) {
    const shapes = operands.map((a) => a.shape);
    plan = planOf(
      parse(op, subscripts, shapes),
      shapes,
      operands.map((a) => a.strides),
    );
    if (plans.size >= MAX_PLANS) plans.clear();
    plans.set(key, plan);
  }
  return plan;
}

const reshaped = (a: Tensor, shape: number[]) =>
  a.shape.length === shape.length && a.shape.every((size, axis) => size === shape[axis])
    ? a
    : a.reshape(shape);

const arranged = (a: Tensor, { moves, shape }: Arrangement, wanted = shape) =>
  reshaped(
    moves.reduce((b, move) => reshaped(b, move.shape).permute(move.order), a),
    wanted,
  );

/** As in `matmul`, sums of narrow integers are `int32`. */
const totalOf = (dtype: DType): DType => (isInteger(dtype) && bitsOf(dtype) < 32 ? 'int32' : dtype);

function prepared(
  op: string,
  operand: Tensor,
  { diagonals, summedAxes }: Preparation,
  dtype: DType,
): Tensor {
  const a = diagonals.reduce((b, pair) => diagonalOf(op, b, 0, ...pair), operand);
  if (!summedAxes.length) return a;
  if (dtype === 'bool') return a.any(summedAxes);
  // Integers wrap to the same total whether they are narrowed before the sum or after it.
  return (isInteger(dtype) ? a : a.to(dtype)).sum(summedAxes).to(dtype);
}

function multiplied(terms: Tensor[], { pair, arrangements, isMatmul }: Step, dtype: DType): Tensor {
  const factors = pair.map((number) => terms[number]);
  const [first, second] = factors.map((factor) => factor.dtype);
  const isNatural = first === second && (isMatmul ? totalOf(first) : first) === dtype;
  // One factor in the product's dtype is enough, as the op converts the other as it reads.
  if (!isNatural && first !== dtype && second !== dtype) {
    const smaller = +(factors[1].size < factors[0].size);
    factors[smaller] = factors[smaller].to(dtype);
  }
  const [a, b] = factors.map((factor, i) => arranged(factor, arrangements[i]));
  return isMatmul ? a.matmul(b) : a.mul(b);
}

/**
 * The contraction that `einsum`'s subscripts describe. `shape` may merge axes of the result. Only the
 * result of one operand with nothing to sum is a view; any other is new and contiguous.
 */
export function contract(
  op: string,
  subscripts: string,
  operands: Tensor[],
  shape?: number[],
): Tensor {
  const { preparations, steps, result, hasSum, isEmpty } = planFor(op, subscripts, operands);
  const common = commonDtype(operands.map((a) => a.dtype));
  const dtype = hasSum ? totalOf(common) : common;
  if (isEmpty) return Tensor.zeros(shape ?? result.shape, dtype);
  // This refuses a result past the limits before any work is done.
  Shape.size(shape ?? result.shape);
  const sums = preparations.filter(({ summedAxes }) => summedAxes.length).length;
  const passes = sums + steps.length;
  // Halves are rounded once, at the end.
  const working = isHalf(dtype) && passes > 1 ? 'fp32' : dtype;
  const terms = operands.map((a, i) => prepared(op, a, preparations[i], working));
  for (const step of steps) {
    terms.push(scope(() => multiplied(terms, step, working)));
    for (const number of step.pair) if (number >= operands.length) terms[number].dispose();
  }
  const last = arranged(terms[terms.length - 1], result, shape);
  if (last.dtype !== dtype || (hasSum && !passes)) return last.to(dtype, { copy: true });
  return !passes ? last.slice() : last.isContiguous ? last : last.clone();
}
