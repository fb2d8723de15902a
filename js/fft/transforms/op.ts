// The op behind every transform: one axis, by one call of C.
import { compute, DTYPE_NAMES, definition, kind, read, type View } from '../../core.ts';
import { lazyOp } from '../../numpy/call.ts';
import { resolveAxis } from '../../numpy/shapes/axis.ts';
import type { Op } from '../../op/definition.ts';
import { engine } from '../module.ts';
import { planFor, trimPlans } from './plans.ts';

/** As C's `syn_transform` and `syn_scaling`. */
const TRANSFORMS = { fft: 0, ifft: 1, rfft: 2, irfft: 3, hfft: 4, ihfft: 5 };
const NORMS = { backward: 0, ortho: 1, forward: 2 };

export type Transform = keyof typeof TRANSFORMS;

export const norm = () => kind.positionOrKey(kind.choice('norm', NORMS));

/** The length of the transform of `size` elements, if none is given. */
const usualLength = (transform: number, size: number): number =>
  transform === TRANSFORMS.irfft || transform === TRANSFORMS.hfft ? 2 * (size - 1) : size;

const invoke = (
  result: number,
  transform: number,
  a: View,
  n: number,
  axis: number,
  scaling: number,
  plan: View | undefined,
) => engine().syn_fft(transform, read(a), n, axis, scaling, plan ? read(plan) : 0, result);

/** Each transform's code differs from its inverse's in the last bit. */
const inverseOf = (transform: number) => Object.keys(TRANSFORMS)[transform ^ 1] as Transform;

function define(transform: number) {
  const list = [
    kind.tensor('a'),
    kind.optional(kind.integer('n')),
    kind.optional(kind.axis(), -1),
    kind.optional(kind.integer('norm'), NORMS.backward),
    kind.out,
  ] as const;
  const relatives = { inverse: () => transformOp(inverseOf(transform)) };
  return definition(
    'computes',
    list,
    (op, [a, length, axis, scaling], out) => {
      const { shape, dtype, size } = a.layout;
      const n = length ?? usualLength(transform, shape[resolveAxis(op, axis, shape.length)]);
      const isDouble = DTYPE_NAMES[dtype] === 'fp64' || DTYPE_NAMES[dtype] === 'complex128';
      const family = 2 * +(transform >= TRANSFORMS.rfft) + +isDouble;
      const plan = size ? planFor(op, transform, n, dtype, family) : undefined;
      try {
        return compute(op, invoke, [transform, a, n, axis, scaling, plan], out);
      } finally {
        trimPlans();
      }
    },
    { relatives },
  );
}

export const transformOp = (name: Transform): Op => lazyOp(name, () => define(TRANSFORMS[name]));
