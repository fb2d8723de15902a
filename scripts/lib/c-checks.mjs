// Checks of the C library that each need a build of their own: fuzzing, and line coverage.
import fs from 'node:fs';
import { gcovr } from '../toolchain.mjs';
import { buildAndTest, buildTarget } from './cmake.mjs';
import { run } from './process.mjs';
import { fromRoot } from './project.mjs';

const SEEDED_RUNS = 20000;
const LEAST_PERCENT_OF_LINES = 90;

function runFuzzer(args) {
  buildTarget('fuzz', 'synor_fuzz');
  // Inputs have their full length from the start, as one call alone finds little.
  const flags = ['-max_len=512', '-len_control=0', '-timeout=20', '-artifact_prefix=build/fuzz/'];
  const env = { UBSAN_OPTIONS: 'print_stacktrace=1', ...process.env };
  run(fromRoot('build/fuzz/tests/c/synor_fuzz'), [...flags, ...args], { env });
}

/** A short seeded run, from no corpus. */
export function fuzz() {
  runFuzzer(['-seed=1', `-runs=${SEEDED_RUNS}`, '-verbosity=0', '-print_final_stats=1']);
}

/** A run from a random seed, which starts from the inputs in `corpus` and adds to them. */
export function fuzzFor(seconds, corpus = fromRoot('build/fuzz/corpus')) {
  fs.mkdirSync(corpus, { recursive: true });
  runFuzzer([`-max_total_time=${seconds}`, '-print_funcs=0', corpus]);
}

// Counts add up over runs, so old ones would pass lines that no test reaches any more.
function forgetCounts(folder) {
  if (!fs.existsSync(folder)) return;
  for (const file of fs.readdirSync(folder, { recursive: true })) {
    if (file.endsWith('.gcda')) fs.rmSync(`${folder}/${file}`);
  }
}

/** Runs the C tests, and fails if they reach too few of the lines of src/. */
export function coverage() {
  forgetCounts(fromRoot('build/coverage'));
  buildAndTest('coverage');
  run(gcovr(), [
    '--filter=src/',
    // A line counts once, however many functions a macro or an inline makes of it.
    '--merge-lines',
    // A template may define one name on different lines for each dtype.
    '--merge-mode-functions=separate',
    // Hot loops pass the count that gcovr takes for a sign of a broken file.
    '--gcov-suspicious-hits-threshold=0',
    `--fail-under-line=${LEAST_PERCENT_OF_LINES}`,
    'build/coverage/CMakeFiles/synor.dir',
  ]);
}
