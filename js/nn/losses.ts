// The losses.
import {
  apply,
  computes,
  define,
  fail,
  indices,
  isComplexDtype,
  kind,
  read,
  readOptional,
  show,
  viewOf,
} from '../core.ts';
import { LossReduction } from '../engine/abi.ts';
import type { Indices, OutOptions, Tensor } from '../tensor.ts';
import { composed, handle, narrowed, widened } from './composed.ts';
import { nn } from './module.ts';
import { softplus } from './rectifiers.ts';

const { choice, integer, key, out, real, tensor } = kind;

export interface LossOptions {
  /** `'none'` keeps each element's loss. The default is `'mean'`. */
  reduction?: 'mean' | 'sum' | 'none';
}

export interface CrossEntropyOptions extends LossOptions, OutOptions {
  /** One for each class. With classes as targets, the mean divides by the sum of their weights. */
  weight?: Tensor | null;
  /** A target that adds nothing, and that the mean does not count. The default is -100. */
  ignoreIndex?: number;
  /** The share of each target, from 0 to 1, that is spread over all classes. The default is 0. */
  labelSmoothing?: number;
}

export interface BinaryLossOptions extends LossOptions {
  /** Multiplies the losses, and broadcasts to their shape. */
  weight?: Tensor | null;
  /** The same for the part of each loss that is for a target of 1. */
  posWeight?: Tensor | null;
}

const reduction = key(choice('reduction', LossReduction), LossReduction.mean);

/** @internal */
export const losses = define({
  crossEntropy: computes(
    [
      tensor('logits'),
      indices('targets'),
      key(tensor('weight')),
      key(integer('ignoreIndex'), -100),
      key(real('labelSmoothing'), 0),
      reduction,
      out,
    ],
    (result, logits, targets, weight, ignored, smoothing, how) =>
      nn().syn_cross_entropy(
        read(logits),
        read(targets),
        readOptional(weight),
        ignored,
        smoothing,
        how,
        result,
      ),
  ),
});

/**
 * Minus the log of the softmax of `logits`, as [batch, classes, ...], at `targets`. Those are classes
 * as [batch, ...], or probabilities in the shape of `logits`.
 */
export function crossEntropy(
  logits: Tensor,
  targets: Indices,
  options?: CrossEntropyOptions,
): Tensor {
  return apply(losses.crossEntropy, undefined, arguments);
}

/** Pairing [n, 1] with [n] would compare each prediction with every target, so that is refused. */
function fitted(op: string, name: string, operand: Tensor, input: Tensor): Tensor {
  if (isComplexDtype(viewOf(op, operand).layout.dtype))
    fail('dtype', op, `${name} must be real, not ${operand.dtype}`);
  const dtype = input.dtype === 'fp64' ? 'fp64' : 'fp32';
  const missing = input.ndim - operand.ndim;
  if (
    missing >= 0 &&
    operand.shape.every((size, i) => size === 1 || size === input.shape[missing + i])
  )
    return operand.dtype === dtype ? operand : operand.to(dtype);
  return fail(
    'shape',
    op,
    `${name} of shape ${show(operand.shape)} must broadcast to the input's ${show(input.shape)}; reshape one of them`,
  );
}

function reduced(each: Tensor, how: number, input: Tensor): Tensor {
  if (how === LossReduction.none) return narrowed(each, input);
  return narrowed(how === LossReduction.sum ? each.sum() : each.mean(), input);
}

/** The mean of the squared differences. Unlike the other layers, it also computes in `fp64`. */
export function mseLoss(input: Tensor, target: Tensor, options?: LossOptions): Tensor {
  const op = 'mseLoss';
  const parameters = () => [handle('input'), handle('target'), reduction] as const;
  return composed(op, arguments, parameters, (x, y, how) =>
    reduced(
      fitted(op, 'input', x, x)
        .sub(fitted(op, 'target', y, x))
        .square(),
      how,
      x,
    ),
  );
}

/** The cross-entropy of `sigmoid(logits)` with `targets` from 0 to 1, which cannot overflow. */
export function binaryCrossEntropyWithLogits(
  logits: Tensor,
  targets: Tensor,
  options?: BinaryLossOptions,
): Tensor {
  const op = 'binaryCrossEntropyWithLogits';
  const parameters = () =>
    [
      handle('logits'),
      handle('targets'),
      key(handle('weight')),
      key(handle('posWeight')),
      reduction,
    ] as const;
  return composed(op, arguments, parameters, (input, target, weight, posWeight, how) => {
    const scaled = (loss: Tensor, name: string, factor?: Tensor) =>
      factor ? loss.mul(fitted(op, name, factor, input)) : loss;
    const [x, y] = [widened(input), fitted(op, 'targets', target, input)];
    const ofOnes = scaled(softplus(x.neg()).mul(y), 'posWeight', posWeight);
    const each = ofOnes.sub(softplus(x).mul(y.sub(1)));
    return reduced(scaled(each, 'weight', weight), how, input);
  });
}
