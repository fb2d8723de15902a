import { fail, flag, limitArguments, optionsOf, Tensor } from '../../core.ts';
import { coarsened } from './coarsen.ts';
import { type Optimizer, optimizer, type Schedule } from './optimizer.ts';
import { inRange } from './range.ts';

export interface SgdOptions {
  /** By default 0.001. */
  learningRate?: number | Schedule;
  /** The share of the last step's direction that is kept. By default 0. */
  momentum?: number;
  /** The share of the gradient that is left out of the momentum, after the first step. By default 0. */
  dampening?: number;
  /** Nesterov's momentum, which needs a `momentum` and no `dampening`. */
  nesterov?: boolean;
  /** Adds this multiple of each parameter to its gradient. By default 0. */
  weightDecay?: number;
}

const KEYS = ['learningRate', 'momentum', 'dampening', 'nesterov', 'weightDecay'] as const;

/** Gradient descent, as PyTorch's `SGD`. With `momentum`, the state has a `momentumBuffer`. */
export function sgd(options?: SgdOptions): Optimizer {
  const op = 'sgd';
  limitArguments(op, 1, arguments);
  const { learningRate = 1e-3, ...given } = optionsOf(op, options, KEYS);
  const [momentum, dampening, decay] = (['momentum', 'dampening', 'weightDecay'] as const).map(
    (key) => inRange(op, key, given[key] ?? 0),
  );
  const nesterov = flag(op, 'nesterov', given.nesterov);
  if (nesterov && (!momentum || dampening)) {
    const got = `${momentum} and ${dampening}`;
    fail('argument', op, `nesterov needs a momentum above 0 and a dampening of 0, not ${got}`);
  }

  return optimizer(op, learningRate, {
    averages: momentum ? ['momentumBuffer'] : [],
    factors: (rate, steps) => ({
      rate,
      share: Tensor.where(steps.eq(0), 1, Tensor.scalar(1 - dampening, 'fp64')),
    }),
    next(param, grad, [buffer], { rate, share }) {
      const slope = decay ? grad.add(param.mul(decay)) : grad;
      if (!momentum) return [param.sub(slope.mul(rate))];
      const velocity = coarsened(buffer.mul(momentum).add(dampening ? slope.mul(share) : slope));
      const direction = nesterov ? slope.add(velocity.mul(momentum)) : velocity;
      return [param.sub(direction.mul(rate)), velocity];
    },
  });
}
