// A suite is { title, nodeOnly?, setting?, run(context) }, and `run` resolves to Markdown `blocks` and
// `verdicts` of the form { text, met }. Each suite's file holds its rows and its targets.
import { base64 } from './base64.mjs';
import { cliffs } from './cliffs.mjs';
import { fft } from './fft.mjs';
import { integerMatmul } from './integer-matmul.mjs';
import { linalg } from './linalg.mjs';
import { load } from './load.mjs';
import { matmul, matmulSweep } from './matmul.mjs';
import { memory } from './memory.mjs';
import { minilm } from './minilm.mjs';
import { nn } from './nn.mjs';
import { numpy } from './numpy.mjs';
import { onnx } from './onnx.mjs';
import { ops } from './ops.mjs';
import { programs } from './programs.mjs';
import { size } from './size.mjs';
import { smollm } from './smollm.mjs';
import { startup } from './startup.mjs';
import { threads } from './threads.mjs';
import { training } from './training.mjs';
import { weights } from './weights.mjs';

export const SUITES = {
  matmul,
  'matmul-sweep': matmulSweep,
  'integer-matmul': integerMatmul,
  ops,
  programs,
  numpy,
  linalg,
  fft,
  threads,
  nn,
  weights,
  minilm,
  smollm,
  training,
  onnx,
  cliffs,
  size,
  startup,
  base64,
  memory,
  load,
};
