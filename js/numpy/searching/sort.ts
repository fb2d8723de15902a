// Sorts, all of which are stable.
import { fail, kind, show, type Tensor } from '../../core.ts';
import { type ArrayInput, toTensor } from '../arrays.ts';
import { numpy } from '../call.ts';
import { array, doubles, given, lastAxis, orNull } from '../parameters.ts';

export type SortKind = 'quicksort' | 'mergesort' | 'heapsort' | 'stable';

export interface SortOptions {
  axis?: number | null;
  /** Every kind gives the same stable sort, as does either value of `stable`. */
  kind?: SortKind | null;
  descending?: boolean;
  stable?: boolean | null;
}

const howToSort = () =>
  [
    kind.positionOrKey(orNull(kind.axis()), -1),
    kind.positionOrKey(kind.choice('kind', { quicksort: 0, mergesort: 0, heapsort: 0, stable: 0 })),
    kind.key(kind.flag('descending'), false),
    kind.key(kind.flag('stable')),
  ] as const;

/** A sorted copy, along the last axis by default, or flattened if `axis` is `null`. NaN counts as largest. */
export function sort(
  a: ArrayInput,
  axis?: number | null | SortOptions,
  kind?: SortKind | null | SortOptions,
): Tensor;
export function sort(): Tensor {
  return numpy(
    'sort',
    arguments,
    () => [array('a'), ...howToSort()],
    (a, axis, _, descending) => (axis === null ? a.flatten() : a).sort(axis ?? 0, { descending }),
  );
}

/** The indices that `sort` takes its elements from. Ties keep their order. */
export function argsort(
  a: ArrayInput,
  axis?: number | null | SortOptions,
  kind?: SortKind | null | SortOptions,
): Tensor;
export function argsort(): Tensor {
  return numpy(
    'argsort',
    arguments,
    () => [doubles('a'), ...howToSort()],
    (a, axis, _, descending) =>
      (axis === null || !a.ndim ? a.flatten() : a).argsort(axis ?? 0, { descending }),
  );
}

/** The keys of a list may differ in dtype. */
function keysOf(keys: unknown): Tensor[] {
  const all = Array.isArray(keys) ? keys : toTensor(keys);
  if (!Array.isArray(all) && !all.ndim)
    fail('shape', 'lexsort', 'keys must be a list of arrays, or have one key in each row');
  return Array.from(all, (key) => toTensor(key, 'fp64'));
}

/** The indices that sort by the last of `keys`, break ties by the one before it, and so on. */
export function lexsort(keys: ArrayInput, axis?: number | { axis?: number }): Tensor;
export function lexsort(): Tensor {
  return numpy(
    'lexsort',
    arguments,
    () => [given('keys'), lastAxis()],
    (keys, axis) => {
      const [first, ...others] = keysOf(keys);
      if (!first) fail('argument', 'lexsort', 'needs at least one key');
      return others.reduce((order, key) => {
        if (`${key.shape}` !== `${first.shape}`)
          fail(
            'shape',
            'lexsort',
            `keys must have one shape, not ${show(first.shape)} and ${show(key.shape)}`,
          );
        return key.ndim ? order.gather(key.gather(order, axis).argsort(axis), axis) : order;
      }, first.argsort(axis));
    },
  );
}
