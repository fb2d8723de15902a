// The backward kernels of the norms and of attention. Each gives gradients by the argument's name.
import {
  adopt,
  blank,
  call,
  check,
  define,
  definition,
  double,
  kind,
  read,
  readOptional,
} from '../../core.ts';
import { engine } from '../module.ts';

const { flag, integer, optional, real, tensor } = kind;

const gradient = tensor('gradient');

export const layerKernels = define({
  normBackward: definition(
    'computes',
    [
      integer('norm'),
      gradient,
      tensor('x'),
      optional(tensor('weight')),
      integer('groups'),
      real('eps'),
    ],
    (op, [norm, g, x, weight, groups, eps]) =>
      call(op, () => {
        const by = [blank(), blank(), blank()] as const;
        const inputs = [read(g), read(x), readOptional(weight)] as const;
        check(op, engine().syn_norm_backward(norm, ...inputs, groups, eps, ...by));
        return { x: adopt(by[0]), weight: adopt(by[1]), bias: adopt(by[2]) };
      }),
  ),
  attentionBackward: definition(
    'computes',
    [
      gradient,
      tensor('q'),
      tensor('k'),
      tensor('v'),
      optional(tensor('mask')),
      flag('causal'),
      optional(real('scale')),
      flag('wantsMask'),
    ],
    (op, [g, q, k, v, mask, causal, scale, wantsMask]) =>
      call(op, () => {
        const by = [blank(), blank(), blank(), wantsMask ? blank() : 0] as const;
        const inputs = [read(g), read(q), read(k), read(v), readOptional(mask)] as const;
        const factor = scale === undefined ? 0 : double(scale);
        check(op, engine().syn_attention_backward(...inputs, +causal, factor, ...by));
        const gradients = { q: adopt(by[0]), k: adopt(by[1]), v: adopt(by[2]) };
        return wantsMask ? { ...gradients, mask: adopt(by[3]) } : gradients;
      }),
  ),
});
