// The committed binaries in js/wasm, and the hash that ties them to the C sources.
import { Failure } from './process.mjs';
import { hashFiles, listFiles, readIfPresent } from './project.mjs';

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
