// How a rule runs an op that it cannot import: through the recorded one.
import { findView, isView, perform, type Tensor, wrap } from '../core.ts';
import type { Op } from '../op/definition.ts';
import type { Call } from './rule.ts';

const unwrapped = (value: unknown): unknown =>
  Array.isArray(value) ? value.map(unwrapped) : (findView(value) ?? value);

/** Runs `op` on all its arguments in their checked form, as `Call.at` gives them. */
export function again<Result = Tensor>(op: Op, ...args: unknown[]): Result {
  const result = perform(op, args.map(unwrapped));
  if (isView(result)) return wrap(result) as Result;
  const entries = Object.entries(result as object).map(([key, view]) => [key, wrap(view)]);
  return Object.fromEntries(entries) as Result;
}

/** The trait `relatives` of the recorded op, typed by an `import type * as` of its entry. */
export const relativesOf = <Entry>({ op }: Call): Entry => op.relatives as Entry;
