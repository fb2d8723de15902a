// The norms that measure whole channels.
import {
  adopt,
  apply,
  blank,
  call,
  check,
  computes,
  define,
  definition,
  kind,
  read,
  readOptional,
} from '../core.ts';
import type { Tensor } from '../tensor.ts';
import { nn } from './module.ts';
import type { NormOptions } from './options.ts';

export interface BatchNormOptions {
  /** The batch's share of the new statistics, from 0 to 1. The default is 0.1. */
  momentum?: number;
  /** Added to the variance. The default is 1e-5. */
  eps?: number;
}

const { integer, key, optional, out, real, tensor } = kind;

const AFFINE = [optional(tensor('weight')), optional(tensor('bias'))] as const;
const RUNNING = [optional(tensor('mean')), optional(tensor('variance'))] as const;
const eps = key(real('eps'), 1e-5);

/** @internal */
export const norms = define({
  groupNorm: computes(
    [tensor('x'), integer('groups'), ...AFFINE, eps, out],
    (result, x, groups, weight, bias, eps) =>
      nn().syn_group_norm(read(x), groups, readOptional(weight), readOptional(bias), eps, result),
  ),
  batchNormTraining: definition(
    'computes',
    [tensor('x'), ...RUNNING, ...AFFINE, key(real('momentum'), 0.1), eps],
    (op, [x, mean, variance, weight, bias, momentum, eps]) =>
      call(op, () => {
        const results = [blank(), blank(), blank()] as const;
        const status = nn().syn_batch_norm_training(
          read(x),
          readOptional(mean),
          readOptional(variance),
          readOptional(weight),
          readOptional(bias),
          momentum,
          eps,
          ...results,
        );
        check(op, status);
        return { output: adopt(results[0]), mean: adopt(results[1]), variance: adopt(results[2]) };
      }),
  ),
});

/**
 * Splits the channels of [batch, channels, ...] into `groups`, gives each group of each sample a
 * mean of 0 and a variance of 1, and then scales and shifts each channel.
 */
export function groupNorm(
  x: Tensor,
  groups: number,
  weight?: Tensor | NormOptions | null,
  bias?: Tensor | NormOptions | null,
  options?: NormOptions,
): Tensor {
  return apply(norms.groupNorm, undefined, arguments);
}

/**
 * Normalises the channels, on axis 1, by the batch's own statistics, then scales and shifts them.
 * It writes to nothing: the running `mean` and `variance` come back moved towards the batch's, as
 * new `fp32` tensors. Without them, it gives the batch's mean and unbiased variance.
 */
export function batchNormTraining(
  x: Tensor,
  mean?: Tensor | BatchNormOptions | null,
  variance?: Tensor | BatchNormOptions | null,
  weight?: Tensor | BatchNormOptions | null,
  bias?: Tensor | BatchNormOptions | null,
  options?: BatchNormOptions,
): { output: Tensor; mean: Tensor; variance: Tensor } {
  return apply(norms.batchNormTraining, undefined, arguments);
}
