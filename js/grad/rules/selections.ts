// The rules of `numpy`'s advanced indexing. Each runs its op on the numbers of the elements.
import { apply, Shape, Tensor } from '../../core.ts';
import { zerosFor } from '../axes.ts';
import type { Call, Rule, Rules } from '../rule.ts';

const numbered = (shape: number[]) => Tensor.arange(Shape.size(shape), 'int32').reshape(shape);

const selecting = (call: Call, a: Tensor, ...values: Tensor[]) =>
  apply<Tensor>(call.op, undefined, [a, call.at(1), call.at(2), call.at(3), ...values]);

/** Adds up `g` by element number. The number past the last stands for no element. */
function sumsByNumber(g: Tensor, numbers: Tensor, shape: number[]): Tensor {
  const sums = zerosFor({ shape: [Shape.size(shape) + 1], dtype: g.dtype });
  return sums.indexAdd(numbers.flatten(), g.flatten()).slice(':-1').reshape(shape);
}

const index: Rule = (g, call) => {
  const { shape } = call.formOf(0);
  return [sumsByNumber(g, selecting(call, numbered(shape)), shape)];
};

/** Of repeated indices, only the write that wins gets a gradient. */
const indexPut: Rule = (g, call) => {
  const { shape } = call.formOf(4);
  const none = Shape.size(shape);
  const sources = selecting(call, Tensor.full(g.shape, none, 'int32'), numbered(shape));
  return [
    () => g.maskedFill(sources.ne(none), 0),
    undefined,
    undefined,
    undefined,
    () => sumsByNumber(g, sources, shape),
  ];
};

export const selections: Rules = { index, indexPut };
