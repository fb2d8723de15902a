import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';

/** Waits for what `read` gives to equal `expected`, or to match it if that is a pattern. */
export async function until(read, expected = true, patienceMs = 60_000) {
  const check = expected instanceof RegExp ? assert.match : assert.deepEqual;
  for (const deadline = Date.now() + patienceMs; ; await pause(20)) {
    const found = await read();
    try {
      return check(found, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
