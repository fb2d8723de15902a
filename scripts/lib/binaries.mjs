// The committed binaries in js/wasm, and the hash that ties them to the C sources.
import fs from 'node:fs';
import path from 'node:path';
import { isReferenceToolchain } from '../toolchain.mjs';
import { Failure } from './process.mjs';
import { fromRoot, hashFiles, listFiles, readIfPresent } from './project.mjs';

export const HASH_FILE = 'js/wasm/sources.sha256';

const SOURCES = ['include', 'src', 'cmake', 'CMakeLists.txt', 'CMakePresets.json'];
const LINKING = ['scripts/lib/engine-build.mjs', 'scripts/lib/side-module.mjs'];

// Only what a build can read, so that an editor's backup file does not count as a change.
const SOURCE_NAME = /\.(c|h|inc|def|in|s|cmake|txt|json)$/i;

export const hashSources = () => hashFiles([...listFiles(SOURCES, SOURCE_NAME), ...LINKING]);

export function checkBinariesAreFresh() {
  if (readIfPresent(HASH_FILE) === hashSources()) return;
  throw new Failure(
    'The binaries in js/wasm were not built from the present C sources.\n' +
      'Run `npm run build` and commit js/wasm with the change.',
  );
}

/** Compares the committed binaries with those just built, byte for byte. */
export function checkBinariesMatch(rebuilt) {
  const committed = new Map(
    listFiles(['js/wasm'], /\.wasm$/).map((file) => [
      path.basename(file),
      fs.readFileSync(fromRoot(file)),
    ]),
  );
  const names = new Set([...committed.keys(), ...rebuilt.keys()]);
  const differing = [...names].filter(
    (name) => !rebuilt.has(name) || !committed.get(name)?.equals(rebuilt.get(name)),
  );
  if (differing.length === 0) return;
  const finding = `These files of js/wasm differ from what the sources build: ${differing.join(', ')}.`;
  if (isReferenceToolchain())
    throw new Failure(`${finding}\nRun \`npm run build\` and commit js/wasm.`);
  console.warn(
    `NOT CHECKED: ${finding}\nOnly the pinned compiler gives the same bytes; install micromamba to get it.`,
  );
}
