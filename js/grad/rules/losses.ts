// The rule of cross-entropy.
import { fail, type Tensor } from '../../core.ts';
import { LossReduction } from '../../engine/abi.ts';
import { logSoftmax, softmax } from '../../nn/index.ts';
import { again } from '../again.ts';
import { chain } from '../chain.ts';
import { lossKernels } from '../kernels/losses.ts';
import type { Call, Rules } from '../rule.ts';

const classAxis = ({ ndim }: Tensor) => +(ndim > 1);

/** For targets that are probabilities, in which the loss is linear. */
function byProbabilities(g: Tensor, call: Call): Tensor {
  const logits = call.at(0).to('fp32');
  const axis = classAxis(logits);
  const [weight, reduction] = [call.at<Tensor | undefined>(2), call.at<number>(5)];
  const rows = reduction === LossReduction.mean ? logits.size / logits.shape[axis] : 1;
  const slopes = logSoftmax(logits, axis).mul((call.at<number>(4) - 1) / rows);
  const byClass = weight?.reshape(logits.shape.slice(axis).fill(1, 1));
  return chain(g.ndim ? g.unsqueeze(axis) : g, byClass ? slopes.mul(byClass) : slopes);
}

function byLogits(g: Tensor, call: Call): Tensor {
  const logits = call.at(0).to('fp32');
  const others = [1, 2, 3, 4, 5].map((i) => call.at<unknown>(i));
  return again(lossKernels.crossEntropyBackward, g, softmax(logits, classAxis(logits)), ...others);
}

export const losses: Rules = {
  crossEntropy: (g, call) => [
    () => byLogits(g, call),
    () => byProbabilities(g, call),
    () =>
      fail(
        'argument',
        'grad',
        'crossEntropy has no gradient for weight: pass it through stopGradient',
      ),
  ],
  crossEntropyBackward: 'for second derivatives, write crossEntropy with logSoftmax',
};
