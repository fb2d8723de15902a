// The Whisper example, against the words that Debian's package gives for its recordings.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { recordings } from '../../scripts/toolchain.mjs';

const transcribe = (...args) =>
  spawnSync(process.execPath, ['examples/onnx/transcribe.mjs', ...args], { encoding: 'utf8' });

const wordsOf = (line) =>
  line
    .toLowerCase()
    .match(/[a-z]+/g)
    .join(' ');

test('it writes a line for each recording', () => {
  const { stdout, stderr, status } = transcribe(recordings()[2], recordings()[4]);
  assert.equal(status, 0, stderr);
  assert.deepEqual(stdout.trim().split('\n').map(wordsOf), [
    'unless to be rather cold hearted and rather selfish is to be ill disposed',
    'he might even have been made amiable himself',
  ]);
});

test('it explains a wrong command', () => {
  for (const [args, message] of [
    [[], /^Usage: transcribe/],
    [['missing.wav'], /missing\.wav/],
    [[recordings()[0], '--precision', 'q3'], /must be fp32 or int8, not q3/],
  ]) {
    const { stderr, status } = transcribe(...args);
    assert.match(stderr, message);
    assert.equal(status, 1);
  }
});
