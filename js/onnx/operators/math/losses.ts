// The losses of classifiers.
import { Tensor } from '../../../core.ts';
import type { Attributes } from '../../graph/attributes.ts';
import type { Operators } from '../../graph/graph.ts';
import { choose, invalid } from '../../refuse.ts';
import { areSame } from '../../values.ts';
import { workingDtype } from '../precision.ts';
import { logSoftmax } from './activations.ts';

function negativeLikelihood(
  [logs, targets, classWeights]: Tensor[],
  { ignore_index, reduction = 'mean' }: Attributes,
): Tensor {
  const [batch, , ...inner] = logs.shape;
  if (!areSame(targets.shape, [batch, ...inner]))
    invalid(`targets of shape [${targets.shape}] do not suit scores of shape [${logs.shape}]`);
  const isIgnored =
    ignore_index === undefined ? Tensor.scalar(0, 'bool') : targets.to('int64').eq(ignore_index);
  const classes = targets.maskedFill(isIgnored, 0);
  const working = workingDtype(logs);
  const given = classWeights?.take(classes).to(working) ?? Tensor.ones(targets.shape, working);
  const weights = given.maskedFill(isIgnored, 0);
  const picked = logs.gather(classes.unsqueeze(1), 1).squeeze(1);
  const each = picked.neg().maskedFill(isIgnored, 0).mul(weights);
  const ways = {
    none: () => each,
    sum: () => each.sum(),
    mean: () => each.sum().div(weights.sum()),
  };
  return choose(ways, 'reduction', reduction)().to(logs.dtype);
}

export const losses: Operators = {
  NegativeLogLikelihoodLoss: negativeLikelihood,
  SoftmaxCrossEntropyLoss([scores, ...rest], attributes) {
    const logs = logSoftmax(scores, 1);
    return [negativeLikelihood([logs, ...rest], attributes), logs];
  },
};
