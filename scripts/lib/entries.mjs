// The package's entry points, and the worker scripts that a user may have to host.
import fs from 'node:fs';
import { fromRoot } from './project.mjs';

const entry = (name, source = `js/${name}/index.ts`) => ({
  name,
  source,
  specifier: name === 'index' ? 'synor-tensor' : `synor-tensor/${name}`,
});

export const ENTRIES = [
  entry('index', 'js/index.ts'),
  entry('compile'),
  entry('fft'),
  entry('grad'),
  entry('io'),
  entry('jobs'),
  entry('linalg'),
  entry('nn'),
  entry('numpy'),
  entry('onnx'),
  entry('sdk', 'js/sdk.ts'),
  entry('threads'),
];

/** The entries that have a side module, whose C is in the folder of their name. */
export const SIDES = ENTRIES.map(({ name }) => name).filter((name) =>
  fs.existsSync(fromRoot('src/modules', name)),
);

export const WORKERS = {
  'job-worker.js': 'js/jobs/worker.ts',
  'thread-worker.js': 'js/threads/worker.ts',
};
