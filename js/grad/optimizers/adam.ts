import { fail, limitArguments, optionsOf, show, type Tensor } from '../../core.ts';
import { coarsened } from './coarsen.ts';
import { type Optimizer, optimizer, type Schedule } from './optimizer.ts';
import { inRange } from './range.ts';

export interface AdamOptions {
  /** By default 0.001. */
  learningRate?: number | Schedule;
  /** How much the averages of the gradient and of its square keep. By default `[0.9, 0.999]`. */
  betas?: readonly [number, number];
  /** Added to the root of the corrected average of squares. By default 1e-8. */
  eps?: number;
  /** By default 0 in `adam`, and 0.01 in `adamW`. */
  weightDecay?: number;
}

const KEYS = ['learningRate', 'betas', 'eps', 'weightDecay'] as const;

/** 1 − βⁿ: the weight that an average which began at zero has gathered. */
const gathered = (beta: number, count: Tensor) => count.mul(Math.log(beta)).expm1().neg();

function adaptive(op: string, options: unknown, isDecoupled: boolean) {
  const { learningRate = 1e-3, betas = [0.9, 0.999], ...given } = optionsOf(op, options, KEYS);
  if (!Array.isArray(betas) || betas.length !== 2)
    fail('argument', op, `betas must be two numbers, such as [0.9, 0.999], not ${show(betas)}`);
  const [first, second] = [0, 1].map((i) => inRange(op, `betas[${i}]`, betas[i], 1));
  const eps = inRange(op, 'eps', given.eps ?? 1e-8);
  const decay = inRange(op, 'weightDecay', given.weightDecay ?? (isDecoupled ? 0.01 : 0));

  return optimizer(op, learningRate, {
    averages: ['expAvg', 'expAvgSq'],
    factors(rate, steps) {
      const count = steps.add(1);
      return {
        stepSize: rate.div(gathered(first, count)),
        correction: gathered(second, count).rsqrt(),
        shrink: rate.mul(-decay).add(1),
      };
    },
    next(param, grad, [oldMean, oldSquare], { stepSize, correction, shrink }) {
      const slope = decay && !isDecoupled ? grad.add(param.mul(decay)) : grad;
      const start = decay && isDecoupled ? param.mul(shrink) : param;
      const mean = coarsened(oldMean.mul(first).add(slope.mul(1 - first)));
      const square = oldSquare.mul(second).add(slope.mul(1 - second).mul(slope));
      const spread = square.sqrt().mul(correction).add(eps);
      return [start.sub(mean.div(spread).mul(stepSize)), mean, square];
    },
  });
}

/** PyTorch's `Adam`. `weightDecay` adds a multiple of each parameter to its gradient. */
export function adam(options?: AdamOptions): Optimizer<'expAvg' | 'expAvgSq'> {
  limitArguments('adam', 1, arguments);
  return adaptive('adam', options, false);
}

/** PyTorch's `AdamW`. Each step shrinks the parameters by the rate times `weightDecay`. */
export function adamW(options?: AdamOptions): Optimizer<'expAvg' | 'expAvgSq'> {
  limitArguments('adamW', 1, arguments);
  return adaptive('adamW', options, true);
}
