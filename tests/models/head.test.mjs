import assert from 'node:assert/strict';
import { test } from 'node:test';
import { capture } from '../../scripts/lib/process.mjs';

test("a head on MiniLM's embeddings sorts messages that it has not seen", (t) => {
  const messages = ['The postman lost my box.', 'The glass lid shattered.'];
  const output = capture(process.execPath, [
    'examples/training/head.mjs',
    ...messages,
    '--threads',
    '1',
  ]);
  t.diagnostic(output);
  const [, correct, total] = output.match(/^(\d+) of (\d+) held-out/);
  // Guessing would get a quarter.
  assert.ok(correct / total >= 0.8, output);
  assert.match(output, /delivery: The postman.*\n.* fault: The glass/);
});
