// The page only draws and listens. Every tensor lives in a worker, behind `call`.
import { connect } from './lib/worker-calls.js';
import { mountBenchmark } from './panels/benchmark.js';
import { mountDigits } from './panels/digits.js';
import { mountEngine } from './panels/engine.js';
import { mountPayload } from './panels/payload.js';
import { mountTraining } from './panels/training.js';
import { mountWaves } from './panels/waves.js';

const call = connect(new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }));

mountEngine(document.querySelector('#engine'), call);
mountDigits(document.querySelector('#digits'), call);
mountTraining(document.querySelector('#training'));
const holdWaves = mountWaves(document.querySelector('#waves'), call);
mountBenchmark(document.querySelector('#benchmark'), call, holdWaves);
mountPayload(document.querySelector('#payload'), call);
