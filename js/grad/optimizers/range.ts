import { fail, show } from '../../core.ts';

/** A setting from 0 up to `limit`, which it must not reach. */
export function inRange(op: string, name: string, value: unknown, limit = Infinity): number {
  if (typeof value === 'number' && value >= 0 && value < limit) return value;
  const range = limit === Infinity ? 'finite number from 0 up' : `number from 0 to below ${limit}`;
  return fail('argument', op, `${name} must be a ${range}, not ${show(value)}`);
}
