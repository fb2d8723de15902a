// Einstein's notation for sums of products.
import { fail, kind, show, type Tensor } from '../../core.ts';
import type { DTypeName } from '../../engine/dtypes.ts';
import { type ArrayInput, together } from '../arrays.ts';
import { numpy } from '../call.ts';
import { converted } from '../converted.ts';
import { dtype, out } from '../parameters.ts';
import { arrayList, gathered } from '../shapes/parameters.ts';
import { contract } from './contraction/contract.ts';

export interface EinsumOptions {
  /** Of the result. The operands are converted to it first. */
  dtype?: DTypeName;
  out?: Tensor;
  /** Taken for NumPy's sake: a good order is always chosen. */
  optimize?: boolean | 'greedy' | 'optimal';
}

const subscripts = () =>
  kind.parameter('subscripts', 'text', (op, _, value) =>
    typeof value === 'string'
      ? value
      : fail('argument', op, `subscripts must be a string such as 'ij,jk->ik', not ${show(value)}`),
  );

const optimize = () =>
  kind.parameter('optimize', 'choice', (op, _, value) => {
    if (typeof value !== 'boolean' && value !== 'greedy' && value !== 'optimal')
      fail(
        'argument',
        op,
        `optimize must be true, false, 'greedy' or 'optimal', not ${show(value)}`,
      );
  });

/** Multiplies the operands, and sums over the labels that the output lacks: `einsum('ij,jk->ik', a, b)`. */
export function einsum(
  subscripts: string,
  ...operands: ArrayInput[] | [...ArrayInput[], EinsumOptions]
): Tensor;
export function einsum(): Tensor {
  return numpy(
    'einsum',
    gathered(arguments, 1),
    () => [
      subscripts(),
      arrayList('operands'),
      kind.key(dtype()),
      kind.key(out()),
      kind.key(optimize()),
    ],
    (subscripts, operands, dtype) => {
      if (!dtype) return contract('einsum', subscripts, together(operands));
      return contract(
        'einsum',
        subscripts,
        operands.map((each) => converted(each, dtype)),
      ).to(dtype);
    },
  );
}
