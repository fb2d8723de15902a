// The layers that pick elements: by index, or at random.
import { fail, kind, show, Tensor } from '../core.ts';
import type { Indices } from '../tensor.ts';
import { composed, handle, narrowed, widened } from './composed.ts';
import { QuantizedTensor } from './quantized.ts';

const { anything, flag, integer, positionOrKey, real } = kind;

/** The rows of `weight`, as [count, dim], at `indices` of any shape. They keep its dtype. */
export function embedding(indices: Indices, weight: Tensor | QuantizedTensor): Tensor {
  const op = 'embedding';
  const parameters = () => [anything('indices'), anything('weight')] as const;
  return composed(op, arguments, parameters, () => {
    const table =
      weight instanceof QuantizedTensor ? weight : handle('weight').read(op, 'weight', weight);
    if (table.shape.length !== 2)
      fail(
        'shape',
        op,
        `weight must be [count, dim], not ${show(table.shape)}; it comes after the indices`,
      );
    return table.take(indices);
  });
}

/** Adds a last axis of `classes`, with 1 at each index and 0 elsewhere, in `fp32`. */
export function oneHot(indices: Indices, classes: number): Tensor {
  const parameters = () => [anything('indices'), integer('classes')] as const;
  return composed('oneHot', arguments, parameters, () => {
    if (classes < 1) fail('argument', 'oneHot', `classes must be 1 or more, not ${classes}`);
    const all = Tensor.arange(0, classes, 1, 'int32');
    return all.take(indices).unsqueeze(-1).eq(all).to('fp32');
  });
}

export interface DropoutOptions {
  /** The default is 0.5. */
  p?: number;
  /** With `false`, nothing is dropped or drawn. The default is `true`. */
  training?: boolean;
}

/** Zeroes each element with the chance `p`, and divides the others by `1 - p`. `seed` repeats it. */
export function dropout(x: Tensor, p?: number | DropoutOptions, options?: DropoutOptions): Tensor {
  const parameters = () =>
    [handle('x'), positionOrKey(real('p'), 0.5), kind.key(flag('training'), true)] as const;
  return composed('dropout', arguments, parameters, (input, chance, isTraining) => {
    if (!(chance >= 0 && chance <= 1))
      fail('argument', 'dropout', `p must be from 0 to 1, not ${chance}`);
    if (!isTraining || !chance) return narrowed(widened(input).clone(), input);
    const isKept = Tensor.bernoulli(input.shape, 1 - chance, 'bool');
    const scaled = widened(input).mul(chance < 1 ? 1 / (1 - chance) : 0);
    return narrowed(scaled.mul(isKept), input);
  });
}
