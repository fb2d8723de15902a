// The plans that were used last. They are views that no tensor wraps, so no scope disposes them, and
// they are made below any watcher, so a trace holds only the transform.
import { compute, release, type View } from '../../core.ts';
import type { Code } from '../../engine/dtypes.ts';
import { engine } from '../module.ts';

const MOST_PLANS = 32;
const MOST_BYTES = 64 * 2 ** 20;

/** From the least recently used to the most. */
const plans = new Map<number, View>();
let bytes = 0;
let latestKey = 0;

function forget(key: number, plan: View): void {
  plans.delete(key);
  bytes -= plan.storage.byteLength;
  release(plan);
}

/** Drops the oldest plans until the rest are within the limits. One that is too large goes alone. */
export function trimPlans(): void {
  if (plans.size <= MOST_PLANS && bytes <= MOST_BYTES) return;
  const latest = plans.get(latestKey);
  if (latest && latest.storage.byteLength > MOST_BYTES) forget(latestKey, latest);
  for (const [key, plan] of plans)
    if (plans.size > MOST_PLANS || bytes > MOST_BYTES) forget(key, plan);
}

/** The plan stays valid until `trimPlans`. `family` tells apart the plans of one length, from 0 to 3. */
export function planFor(
  op: string,
  transform: number,
  n: number,
  dtype: Code,
  family: number,
): View {
  const key = 4 * n + family;
  let plan = plans.get(key);
  if (plan && key === latestKey) return plan;
  if (plan) {
    plans.delete(key);
  } else {
    plan = compute(op, (result) => engine().syn_fft_plan(transform, n, dtype, result));
    bytes += plan.storage.byteLength;
  }
  plans.set(key, plan);
  latestKey = key;
  return plan;
}
