// Whisper's features against transformers, and the short-time transforms against PyTorch.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { blackman, hamming, hann, istft, stft } from 'synor-tensor/fft';
import { readNpy, readNpz } from 'synor-tensor/io';
import { capture } from '../../scripts/lib/process.mjs';
import { modelPython, recordings } from '../../scripts/toolchain.mjs';
import { temporaryFolder } from '../js/io/files.mjs';

const folder = temporaryFolder();
fs.copyFileSync(recordings()[0], path.join(folder, 'speech.wav'));
capture(modelPython(), ['-B', 'tests/models/signals.py', folder]);
const read = (name) => fs.readFileSync(path.join(folder, name));

function assertNear(found, expected, limit) {
  assert.deepEqual([found.shape, found.dtype], [expected.shape, expected.dtype]);
  const error = found.sub(expected).abs().max().item();
  assert.ok(error <= limit, `the largest error is ${error}`);
}

for (const [title, name, bands] of [
  ['a real reading in 16 bits', 'speech', 80],
  ['the same in floats', 'floats', 80],
  ['three seconds in 32 bits', 'short', 80],
  ['over thirty seconds of stereo, in 128 bands', 'long', 128],
  ['a recording at 44.1 kHz', 'fast', 80],
]) {
  test(`Whisper's features of ${title}`, () => {
    const [source, target] = [`${name}.wav`, 'found.npy'].map((file) => path.join(folder, file));
    capture(process.execPath, ['examples/fft/whisper-features.mjs', source, target, `${bands}`]);
    assertNear(readNpy(read('found.npy')), readNpy(read(`${name}.npy`)), 1e-4);
  });
}

const WINDOWS = { blackman, hamming, hann };

for (const [i, [size, given]] of JSON.parse(read('stft.json')).entries()) {
  test(`stft and istft of size ${size} with ${JSON.stringify(given)}`, () => {
    const window = WINDOWS[given.window]?.(given.winLength ?? size, { dtype: 'fp64' });
    const options = { ...given, window };
    const { x, z, zeroPadded, changed, back, cut } = Object.fromEntries(
      readNpz(read(`stft${i}.npz`)),
    );
    assertNear(stft(x, size, options), z, 1e-13);
    assertNear(stft(x, size, { ...options, padMode: 'constant' }), zeroPadded, 1e-13);
    assertNear(istft(changed, size, options), back, 1e-13);
    assertNear(istft(changed, size, { ...options, length: 90 }), cut, 1e-13);
  });
}
