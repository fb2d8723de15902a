// Writes Whisper's input for a recording: node examples/fft/whisper-features.mjs speech.wav features.npy
import { readFileSync, writeFileSync } from 'node:fs';
import { writeNpy } from 'synor-tensor/io';
import { logMel, piecesOf } from './log-mel.mjs';

try {
  const [source, target, bands = 80] = process.argv.slice(2);
  if (!target) throw new Error('Usage: whisper-features.mjs SOUND.wav FEATURES.npy [BANDS]');
  const [first] = piecesOf(readFileSync(source));
  const features = logMel(first, Number(bands));
  writeFileSync(target, writeNpy(features));
  console.log(`Wrote ${features.shape.join(' bands of ')} frames to ${target}.`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
