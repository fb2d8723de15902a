// Attention for a model that also gives its weights.
import {
  adopt,
  apply,
  blank,
  call,
  check,
  definition,
  double,
  kind,
  read,
  readOptional,
  type Tensor,
} from '../../core.ts';
import { internals } from '../../nn/index.ts';

const { key, real, tensor } = kind;

const withWeights = definition(
  'computes',
  [tensor('q'), tensor('k'), tensor('v'), key(tensor('mask')), key(real('scale'), 1)],
  (op, [q, k, v, mask, scale]) =>
    call(op, () => {
      const results = [blank(), blank()] as const;
      const operands = [read(q), read(k), read(v), readOptional(mask), double(scale)] as const;
      check(op, internals.nn().syn_attention_with_weights(...operands, ...results));
      return { output: adopt(results[0]), weights: adopt(results[1]) };
    }),
)('attention');

export const attentionWithWeights = (
  ...args: [q: Tensor, k: Tensor, v: Tensor, options: { mask?: Tensor; scale: number }]
): { output: Tensor; weights: Tensor } => apply(withWeights, undefined, args);
