// Operators on sequences, which are arrays, and on optionals, which are their element or null.
import { Tensor } from '../../../core.ts';
import type { Datum, Operators } from '../../graph/graph.ts';
import { invalid, required } from '../../refuse.ts';
import { int64s, numberOf, numbersOf } from '../../values.ts';
import { chunksOf } from './shapes.ts';

/** A position from 0 up to `last`. If it is left out, it is the last. */
function positionIn({ length }: Tensor[], position: Tensor | undefined, last = length - 1): number {
  const given = numberOf(position, last);
  if (given < -length || given > last)
    invalid(`position ${given} is out of range for a sequence of ${length}`);
  return given < 0 ? given + length : given;
}

const reading: Operators<[Tensor[], ...Tensor[]]> = {
  SequenceLength: ([items]) => int64s(items.length),
  SequenceAt: ([items, position]) => items[positionIn(items, position)],
  SequenceInsert([items, item, position]) {
    const at = positionIn(items, position, items.length);
    return [[...items.slice(0, at), item, ...items.slice(at)]];
  },
  SequenceErase([items, position]) {
    const at = positionIn(items, position);
    return [items.filter((_, i) => i !== at)];
  },
  ConcatFromSequence: ([items], { axis, new_axis }) =>
    Tensor[new_axis ? 'stack' : 'concat'](items, required(axis, 'axis')),
};

const making: Operators = {
  SequenceEmpty: () => [[]],
  SequenceConstruct: (items) => [items],
  SplitToSequence([x, split], { axis = 0, keepdims = 1 }) {
    if (split?.ndim) return [x.split(numbersOf(split), axis)];
    const length = numberOf(split, 1);
    if (length < 1) invalid(`split must be positive, not ${length}`);
    const parts = chunksOf(x, axis, length);
    return [split || keepdims ? parts : parts.map((part) => part.squeeze(axis))];
  },
};

const optionals: Operators<Datum[]> = {
  Optional: ([element = null]) => [element],
  OptionalHasElement: ([element]) => Tensor.scalar(+!!element, 'bool'),
  OptionalGetElement: ([element]) => [element ?? invalid('the optional is empty')],
};

export const sequences: Operators<never> = { ...reading, ...making, ...optionals };
