import { fail, limitArguments, optionsOf, scope, Tensor, viewOf } from '../../core.ts';
import type { Schedule } from './optimizer.ts';
import { inRange } from './range.ts';

/**
 * A rate that rises in a line from 0 to `peak` over `warmupSteps`, falls along half a cosine to `finalRate`
 * at step `steps`, and stays there. Both options are 0 by default.
 */
export function cosineSchedule(
  peak: number,
  steps: number,
  options?: { warmupSteps?: number; finalRate?: number },
): Schedule {
  const op = 'cosineSchedule';
  limitArguments(op, 3, arguments);
  const given = optionsOf(op, options, ['warmupSteps', 'finalRate']);
  inRange(op, 'peak', peak);
  const finalRate = inRange(op, 'finalRate', given.finalRate ?? 0);
  const warmup = inRange(op, 'warmupSteps', given.warmupSteps ?? 0);
  if (inRange(op, 'steps', steps) <= warmup)
    fail('argument', op, `steps must be more than the ${warmup} of warmupSteps, not ${steps}`);

  return (step) =>
    scope(() => {
      viewOf(op, step);
      const now = step.to('fp64');
      const progress = now.sub(warmup).div(steps - warmup);
      const height = progress.clamp(0, 1).mul(Math.PI).cos().add(1).div(2);
      const falling = height.mul(peak - finalRate).add(finalRate);
      return warmup ? Tensor.where(now.lt(warmup), now.mul(peak / warmup), falling) : falling;
    });
}
