// Runs a contraction by its plan.
import { Shape, scope, Tensor } from '../../../core.ts';
import type { DType } from '../../../engine/dtypes.ts';
import { commonDtype } from '../../dtypes/casting.ts';
import { bitsOf, isHalf, isInteger } from '../../dtypes/kinds.ts';
import { diagonalOf } from '../diagonals.ts';
import { type Arrangement, type Plan, type Preparation, planOf, type Step } from './plan.ts';
import { parse } from './subscripts.ts';
import { summed, sumsOfProducts } from './sums.ts';

const plans = new Map<string, Plan>();
const MAX_PLANS = 256;

function planFor(op: string, subscripts: string, operands: Tensor[], shape?: number[]): Plan {
  let key = `${op} ${subscripts.length} ${subscripts}`;
  for (const a of operands) {
    // Several times as fast as joining the list.
    for (const size of a.shape) key += ` ${size}`;
    key += a.isContiguous ? ';' : `/${a.strides};`;
  }
  let plan = plans.get(key);
  if (!plan) {
    const shapes = operands.map((a) => a.shape);
    plan = planOf(
      parse(op, subscripts, shapes),
      shapes,
      operands.map((a) => a.strides),
    );
    // This refuses a result past the limits before any work is done.
    Shape.size(shape ?? plan.result.shape);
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
  return summedAxes.length ? summed(a, summedAxes, dtype) : a;
}

function multiplied(
  terms: Tensor[],
  { pair, arrangements, isMatmul, summedAxes }: Step,
  dtype: DType,
): Tensor {
  const factors = pair.map((number) => terms[number]);
  const factor = (i: number) => arranged(factors[i], arrangements[i]);
  if (summedAxes)
    return sumsOfProducts(factor(0), factor(1), summedAxes, isHalf(dtype) ? 'fp32' : dtype);
  const [first, second] = [factors[0].dtype, factors[1].dtype];
  const isNatural = first === second && (isMatmul ? totalOf(first) : first) === dtype;
  // One factor in the product's dtype is enough, as the op converts the other as it reads.
  if (!isNatural && first !== dtype && second !== dtype) {
    const smaller = +(factors[1].size < factors[0].size);
    factors[smaller] = factors[smaller].to(dtype);
  }
  return isMatmul ? factor(0).matmul(factor(1)) : factor(0).mul(factor(1));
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
  const { preparations, steps, result, hasSum, isEmpty } = planFor(op, subscripts, operands, shape);
  const common = commonDtype(operands.map((a) => a.dtype));
  const dtype = hasSum ? totalOf(common) : common;
  if (isEmpty) return Tensor.zeros(shape ?? result.shape, dtype);
  const sums = preparations.filter(({ summedAxes }) => summedAxes.length).length;
  const passes = sums + steps.length;
  // Halves are rounded once, at the end.
  const working = isHalf(dtype) && passes > 1 ? 'fp32' : dtype;
  const terms = operands.map((a, i) => prepared(op, a, preparations[i], working));
  for (const step of steps) {
    const run = () => multiplied(terms, step, working);
    // A step's copies and factors are freed before the next one starts.
    terms.push(steps.length > 1 ? scope(run) : run());
    for (const number of step.pair) if (number >= operands.length) terms[number].dispose();
  }
  const last = arranged(terms[terms.length - 1], result, shape);
  if (last.dtype !== dtype || (hasSum && !passes)) return last.to(dtype, { copy: true });
  return !passes ? last.slice() : last.isContiguous ? last : last.clone();
}
