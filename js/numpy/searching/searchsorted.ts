// Binary search.
import { apply, computes, kind, read, readOptional, type Tensor } from '../../core.ts';
import type { ArrayInput } from '../arrays.ts';
import { lazyOp, numpy } from '../call.ts';
import { engine } from '../module.ts';
import { given, wholes } from '../parameters.ts';
import { comparable } from './comparable.ts';

export interface SearchsortedOptions {
  side?: 'left' | 'right';
  sorter?: ArrayInput | null;
}

const search = () =>
  lazyOp('searchsorted', () =>
    computes(
      [
        kind.tensor('a'),
        kind.tensor('v'),
        kind.flag('right'),
        kind.optional(kind.tensor('sorter')),
      ],
      (result, a, v, isRight, sorter) =>
        engine().syn_searchsorted(read(a), read(v), +isRight, readOptional(sorter), result),
    ),
  );

/** Where each of `v` would go in the sorted 1-d `a`: before its equals, or after them on the `'right'`. */
export function searchsorted(
  a: ArrayInput,
  v: ArrayInput,
  side?: 'left' | 'right' | SearchsortedOptions,
  sorter?: ArrayInput | null | SearchsortedOptions,
): Tensor;
export function searchsorted(): Tensor {
  return numpy(
    'searchsorted',
    arguments,
    () => [
      given('a'),
      given('v'),
      kind.positionOrKey(kind.choice('side', { left: 0, right: 1 }), 0),
      kind.positionOrKey(wholes('sorter')),
    ],
    (a, v, side, sorter) =>
      apply<Tensor>(search(), undefined, [...comparable(a, v), side === 1, sorter]),
  );
}
