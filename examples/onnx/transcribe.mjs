// Prints the words of recordings, a line for each 30 seconds: node examples/onnx/transcribe.mjs speech.wav
import { readFileSync } from 'node:fs';
import { piecesOf } from '../fft/log-mel.mjs';
import { runCommand } from '../models/command.mjs';
import { openWhisper, WHISPER } from './whisper.mjs';

const usage = 'transcribe.mjs SOUND.wav... [--precision fp32]';

await runCommand({ usage, model: WHISPER }, async ({ files, precision, words: paths }) => {
  const recordings = paths.flatMap((path) => [...piecesOf(readFileSync(path))]);
  const transcribe = await openWhisper(files, precision);
  for (const samples of recordings) console.log(transcribe(samples));
});
