// The rules of cross-entropy, and of the activations that have parameters.
import { fail, Tensor } from '../../core.ts';
import { LossReduction } from '../../engine/abi.ts';
import { logSoftmax, sigmoid, softmax } from '../../nn/index.ts';
import { again } from '../again.ts';
import { chain } from '../chain.ts';
import { lossKernels } from '../kernels/losses.ts';
import type { Call, Rules } from '../rule.ts';

/** In `fp32`, as the layers compute. */
function inputOf(call: Call): Tensor {
  const x = call.at(0);
  return x.dtype === 'fp32' ? x : x.to('fp32');
}

const classAxis = ({ ndim }: Tensor) => +(ndim > 1);

/** For targets that are probabilities, in which the loss is linear. */
function byProbabilities(g: Tensor, call: Call): Tensor {
  const logits = inputOf(call);
  const axis = classAxis(logits);
  const [weight, reduction] = [call.at<Tensor | undefined>(2), call.at<number>(5)];
  const rows = reduction === LossReduction.mean ? logits.size / logits.shape[axis] : 1;
  const slopes = logSoftmax(logits, axis).mul((call.at<number>(4) - 1) / rows);
  const byClass = weight?.reshape(logits.shape.slice(axis).fill(1, 1));
  return chain(g.ndim ? g.unsqueeze(axis) : g, byClass ? slopes.mul(byClass) : slopes);
}

function byLogits(g: Tensor, call: Call): Tensor {
  const logits = inputOf(call);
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
  leakyRelu: (g, call) => [Tensor.where(call.at(0).gt(0), g, g.mul(call.at<number>(1)))],
  elu(g, call) {
    const x = inputOf(call);
    return [chain(g, Tensor.where(x.gt(0), 1, x.exp().mul(call.at<number>(1))))];
  },
  softplus(g, call) {
    const scaled = inputOf(call).mul(call.at<number>(1));
    return [chain(g, Tensor.where(scaled.gt(call.at<number>(2)), 1, sigmoid(scaled)))];
  },
  hardSwish(g, call) {
    const x = inputOf(call);
    return [chain(g, x.div(3).add(0.5).maskedFill(x.le(-3), 0).maskedFill(x.ge(3), 1))];
  },
};
