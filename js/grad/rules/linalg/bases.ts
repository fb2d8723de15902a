// A factorisation is free to choose the phase of a complex vector, and the columns that complete a
// basis. Only a result that does not depend on that choice has a gradient.
import { fail, Tensor } from '../../../core.ts';
import { partOf } from '../../../numpy/dtypes/kinds.ts';
import { again } from '../../again.ts';
import { adjoint, asColumn, cut, opaque, widthOf } from './matrices.ts';

/** Far above rounding errors, also where the whole gradient is one. */
const TOLERANCE = 1e-3;

const refusing = (name: string, fault: string) => {
  const op = opaque<Tensor>(name, (g, drift) => {
    if (drift.norm().gt(g.norm().maximum(1).mul(TOLERANCE)).item()) fail('linalg', 'grad', fault);
    return g.clone();
  });
  return (g: Tensor, drift: Tensor) => again(op, g, drift);
};

/** Gives `g` back, unless `drift`, the gradient along the phases, shows that they matter. */
export const ignoringPhases = refusing(
  'ignoringPhases',
  'the result depends on the phase of a complex eigenvector or singular vector, which is arbitrary; use their magnitudes or projections',
);

const ignoringCompletion = refusing(
  'ignoringCompletion',
  "the result depends on the extra vectors of a full svd or a complete qr, which are arbitrary; pass { fullMatrices: false } or the mode 'reduced'",
);

/** The first `count` columns of a basis, and their gradient with what the others pass on to them. */
export function reduced(basis: Tensor, g: Tensor, count: number): Tensor[] {
  if (widthOf(basis) === count) return [basis, g];
  const [[own, extra], [gOwn, gExtra]] = [cut(basis, count), cut(g, count)];
  // One irregular vector shows whether `extraᴴ gExtra` is Hermitian, without that large product.
  const probe = asColumn(Tensor.arange(0, widthOf(extra), 1, partOf(g.dtype)).cos());
  const probed = (a: Tensor, b: Tensor) => adjoint(a).matmul(b.matmul(probe));
  const drift = probed(extra, gExtra).sub(probed(gExtra, extra));
  return [own, gOwn.sub(extra.matmul(adjoint(ignoringCompletion(gExtra, drift)).matmul(own)))];
}
