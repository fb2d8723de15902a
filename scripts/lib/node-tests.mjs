// Runs files of node:test.
import os from 'node:os';
import path from 'node:path';
import { Failure, run } from './process.mjs';
import { listFiles } from './project.mjs';

const FLAGS = ['--test', '--test-reporter=spec', '--test-timeout=1200000'];
// Node leaves one core free, which on two cores means one file at a time.
export const ON_EVERY_CORE = [`--test-concurrency=${os.availableParallelism()}`];

// Listed here because Node 20 takes no globs and later versions take no folders.
function testFilesIn(paths) {
  const empty = paths.find((each) => listFiles([each], /\.test\.mjs$/).length === 0);
  if (empty) throw new Failure(`There are no tests in ${empty}.`);
  return listFiles(paths, /\.test\.mjs$/);
}

export function runNodeTests(node, paths, flags = [], options = {}) {
  run(node, [...FLAGS, ...flags, ...testFilesIn(paths)], options);
}

/** A stage for each test file of a folder, named after it. */
export const stagesOf = (folder, runFile) =>
  Object.fromEntries(
    testFilesIn([folder]).map((file) => [path.basename(file, '.test.mjs'), () => runFile(file)]),
  );
