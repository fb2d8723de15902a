// Principal component analysis, by the singular values of the centred data.
import { svd } from 'synor-tensor/linalg';
import * as np from 'synor-tensor/numpy';

/**
 * For `samples` of shape [n, features]: the `count` directions of most variance as rows, each one's
 * share of the variance, and each sample's coordinates along them.
 */
export function pca(samples, count) {
  const centred = samples.sub(samples.mean(0));
  const { S, Vh } = svd(centred, { fullMatrices: false });
  const leading = Vh.slice({ stop: count });
  // A direction's sign is arbitrary, so its largest weight is made positive, as in scikit-learn.
  const largest = np.takeAlongAxis(
    leading,
    np.argmax(leading.abs(), { axis: 1, keepDims: true }),
    1,
  );
  const components = leading.mul(largest.sign());
  const shares = S.square().div(S.square().sum()).slice({ stop: count });
  return { components, shares, scores: centred.matmul(components.T) };
}
