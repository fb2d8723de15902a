// Repeating each element.
import { fail, kind, show, Tensor } from '../../core.ts';
import { MAX_SIZE } from '../../engine/abi.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { array, wholes } from '../parameters.ts';
import { lineOf, requireIntegers } from './take.ts';

function evenly(a: Tensor, axis: number, count: number): Tensor {
  const shape = Array.from(a.shape, (size, i) => (i === axis ? size * count : size));
  if (!a.size || !count) return Tensor.zeros(shape, a.dtype);
  const inner = shape.slice(axis + 1).reduce((size, each) => size * each, 1);
  const slices = a.reshape([-1, 1, inner]);
  return slices.expand([slices.shape[0], count, inner]).clone().reshape(shape);
}

/** The source of each copy is the number of slices whose copies end at or before it. */
function sourcesOf(counts: Tensor): Tensor {
  const ends = counts.cumsum().bincount();
  return ends.slice(':-1').cumsum();
}

/** Each element of the flattened array, or each slice along `axis`, `repeats` times: one count for all, or one for each. */
export function repeat(
  a: ArrayInput,
  repeats: ArrayInput,
  axis?: number | null | { axis?: number | null },
): Tensor;
export function repeat(): Tensor {
  const op = 'repeat';
  return numpy(
    op,
    arguments,
    () => [array('a'), wholes('repeats'), kind.positionOrKey(kind.axis())],
    (a, repeats, axis) => {
      const [line, along] = lineOf(op, a, axis);
      const length = line.shape[along];
      if (repeats.dtype !== 'bool') requireIntegers(op, 'repeats', repeats);
      if (repeats.ndim > 1 || (repeats.size !== 1 && repeats.size !== length))
        fail(
          'shape',
          op,
          `repeats must be one count, or ${length} in a list, not of shape ${show(repeats.shape)}`,
        );
      if (!repeats.size) return line.clone();
      const least = Number(repeats.min().item());
      if (least < 0) fail('argument', op, `repeats must be 0 or more, not ${least}`);
      const total = repeats.size > 1 ? Number(repeats.to('fp64').sum()) : least * length;
      if (total > MAX_SIZE)
        fail('shape', op, `the repeats add up to ${total}, past the limit of ${MAX_SIZE}`);
      if (repeats.size === 1) return evenly(line, along, least);
      return line.take(sourcesOf(repeats), along);
    },
  );
}
