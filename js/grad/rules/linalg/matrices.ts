// What the rules of `linalg` share. Matrices are the last two axes.
import { definition, isView, kind, scope, Tensor, viewOf, wrap } from '../../../core.ts';
import type * as linalg from '../../../linalg/index.ts';
import type { Op } from '../../../op/definition.ts';
import { relativesOf } from '../../again.ts';
import { conj } from '../../chain.ts';
import type { Call } from '../../rule.ts';
import { twinOf } from '../../tape/held.ts';

export type Linalg = typeof linalg;

/** Holds only the functions that the op's definition names. */
export const linalgOf = (call: Call): Linalg => relativesOf<Linalg>(call);

export const adjoint = (a: Tensor): Tensor => conj(a).mT;

/** Twice the anti-Hermitian part. */
export const skew = (a: Tensor): Tensor => a.sub(adjoint(a));

export const hermitianPart = (a: Tensor): Tensor => a.add(adjoint(a)).mul(0.5);

export const asRow = (values: Tensor): Tensor => values.unsqueeze(-2);
export const asColumn = (values: Tensor): Tensor => values.unsqueeze(-1);

/** One value for each matrix, in a shape that broadcasts with them. */
export const perMatrix = (values: Tensor): Tensor => asColumn(asColumn(values));

export const heightOf = ({ shape }: Tensor): number => shape[shape.length - 2];
export const widthOf = ({ shape }: Tensor): number => shape[shape.length - 1];

export const isDiagonal = (a: Tensor): Tensor => Tensor.eye(widthOf(a), 'bool');

/** The first `count` columns, and the others. */
export const cut = (a: Tensor, count: number): Tensor[] => [
  a.slice('...', { stop: count }),
  a.slice('...', { start: count }),
];

/** The gradient of one of several results, which is zeros if nothing used it. */
export function gradientOrZeros(call: Call, key: string): Tensor {
  const { shape, dtype } = call.resultForm(key);
  return call.gradientOf(key) ?? Tensor.zeros(shape, dtype);
}

/** The solvers refuse NaN and infinities, which a gradient must pass on. */
export function passingNaN(b: Tensor, solve: (finite: Tensor) => Tensor): Tensor {
  const areFinite = b.isFinite().all(-2, { keepDims: true });
  return Tensor.where(areFinite, solve(Tensor.where(areFinite, b, 0)), Number.NaN);
}

/** A function of two arguments as one op. Watchers do not see inside it, so it may read values. */
export const opaque = <Second>(name: string, work: (a: Tensor, second: Second) => Tensor): Op =>
  definition('computes', [kind.tensor('a'), kind.anything('second')], (_, args) => {
    const result = scope(() => {
      const [a, second] = args.map((arg) => (isView(arg) ? wrap(twinOf(arg)) : arg));
      return work(a as Tensor, second as Second);
    });
    const view = twinOf(viewOf(name, result));
    result.dispose();
    return view;
  })(name);
