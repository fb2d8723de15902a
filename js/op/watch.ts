// The hook through which tracers and tapes see ops go by.
import type { View } from '../engine/view.ts';
import type { Op } from './definition.ts';

/** Stands in for `perform`, which it calls to go on. It does not see the ops that it runs itself. */
export type Watcher = (op: Op, args: readonly unknown[], out: View | undefined) => unknown;

interface Watch {
  readonly watcher: Watcher;
  readonly outer: Watch | undefined;
}

let innermost: Watch | undefined;

function within<T>(watch: Watch | undefined, work: () => T): T {
  const before = innermost;
  innermost = watch;
  try {
    return work();
  } finally {
    innermost = before;
  }
}

/** Runs `work` with `watcher` inside any that are active already. */
export const watching = <T>(watcher: Watcher, work: () => T): T =>
  within({ watcher, outer: innermost }, work);

const tell = ({ watcher, outer }: Watch, op: Op, args: readonly unknown[], out: View | undefined) =>
  within(outer, () => watcher(op, args, out));

export const isWatched = (): boolean => innermost !== undefined;

/** Runs an op on checked arguments. */
export function perform(op: Op, args: readonly unknown[], out?: View): unknown {
  return innermost ? tell(innermost, op, args, out) : op.run(op.name, args, out);
}
