import { fail, limitArguments, scope, Tensor } from '../../core.ts';
import { isInexact, laneDtype, partOf } from '../../numpy/dtypes/kinds.ts';
import { rebuilt, tensorsIn } from '../leaves.ts';
import { inRange } from './range.ts';

/**
 * The tree, scaled down if need be so that the norm of all its elements together is at most `max`.
 * As in PyTorch's `clip_grad_norm_`, the factor is `max / (norm + 1e-6)`.
 */
export function clipByGlobalNorm<Grads>(grads: Grads, max: number): Grads {
  const op = 'clipByGlobalNorm';
  limitArguments(op, 2, arguments);
  if (max !== Infinity) inRange(op, 'max', max);
  const tensors = tensorsIn(op, 'grads', grads);
  for (const { dtype } of tensors)
    if (!isInexact(dtype)) fail('dtype', op, `grads must be floats, but one is ${dtype}`);
  if (!tensors.length) return rebuilt(op, grads, []);

  return scope(() => {
    const wide = tensors.map((tensor) => tensor.to(laneDtype(tensor.dtype)));
    const norm = Tensor.stack(wide.map((tensor) => tensor.norm().to('fp64'))).norm();
    const factor = norm.add(1e-6).reciprocal().mul(max).minimum(1);
    const scaled = wide.map((tensor, i) =>
      tensor.mul(factor.to(partOf(tensor.dtype))).to(tensors[i].dtype),
    );
    return rebuilt<Grads>(op, grads, scaled);
  });
}
