// Partial sorts, by selection.
import { apply, computes, kind, read, type Tensor } from '../../core.ts';
import type { ArrayInput } from '../arrays.ts';
import { lazyOp, numpy } from '../call.ts';
import { engine } from '../module.ts';
import { array, orNull, wholes } from '../parameters.ts';

export interface PartitionOptions {
  /** The last by default; `null` flattens. */
  axis?: number | null;
}

const selection = (name: string) =>
  lazyOp(name, () =>
    computes([kind.tensor('a'), kind.tensor('kth'), kind.axis()], (result, a, kth, axis) =>
      name === 'partition'
        ? engine().syn_partition_at(read(a), read(kth), axis, result)
        : engine().syn_argpartition_at(read(a), read(kth), axis, result),
    ),
  );

const partitioned = (name: string, args: IArguments): Tensor =>
  numpy(
    name,
    args,
    () => [array('a'), wholes('kth'), kind.positionOrKey(orNull(kind.axis()), -1)],
    (a, kth, axis) =>
      apply<Tensor>(selection(name), undefined, [axis === null ? a.flatten() : a, kth, axis ?? 0]),
  );

/** A copy with each place in `kth` as a sort would leave it: nothing larger before it, and nothing less after. */
export function partition(
  a: ArrayInput,
  kth: ArrayInput,
  axis?: number | null | PartitionOptions,
): Tensor;
export function partition(): Tensor {
  return partitioned('partition', arguments);
}

/** The indices that would partition `a`. */
export function argpartition(
  a: ArrayInput,
  kth: ArrayInput,
  axis?: number | null | PartitionOptions,
): Tensor;
export function argpartition(): Tensor {
  return partitioned('argpartition', arguments);
}
