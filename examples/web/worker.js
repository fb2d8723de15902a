import { serve } from './lib/worker-calls.js';
import { benchmark } from './tasks/benchmark.js';
import { classify } from './tasks/digits.js';
import { startEngine } from './tasks/engine.js';
import { inspectTensor, openFile } from './tasks/file.js';
import { inspectPayload } from './tasks/payload.js';
import { samplePayload } from './tasks/samples.js';
import { waveFrame } from './tasks/waves.js';

serve({
  startEngine,
  classify,
  benchmark,
  waveFrame,
  inspectPayload,
  samplePayload,
  openFile,
  inspectTensor,
});
