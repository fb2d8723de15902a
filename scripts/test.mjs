// `npm test` runs every stage; `npm test -- node26 browser` runs those named.
import { checkBinariesAreFresh, checkBinariesMatch } from './lib/binaries.mjs';
import { buildAndTest } from './lib/cmake.mjs';
import { buildEngine } from './lib/engine-build.mjs';
import { checkGeneratedFiles } from './lib/generated.mjs';
import { ON_EVERY_CORE, runNodeTests } from './lib/node-tests.mjs';
import { buildPackage } from './lib/package-build.mjs';
import { main } from './lib/process.mjs';
import { runStages, selectStages } from './lib/stages.mjs';
import { chromiumPath, node20, node26 } from './toolchain.mjs';

const NODE_TESTS = ['tests/js', 'tests/oracle', 'tests/onnx', 'tests/package', 'tests/docs'];
// What differs between versions of Node: loading, workers, the collector, streams, and the
// kernels that relaxed SIMD replaces in later ones. `npm run test:hosts` runs the rest there.
const HOST_TESTS = [
  'tests/js/engine',
  'tests/js/io',
  'tests/js/jobs',
  'tests/js/nn',
  'tests/js/ops/matmul.test.mjs',
  'tests/js/threads',
  'tests/package/entries.test.mjs',
  'tests/package/loading.test.mjs',
];

// The JavaScript stages test the committed binaries, as those are what users get.
const stages = {
  fresh: checkGeneratedFiles,
  native: () => buildAndTest('native'),
  async wasm() {
    checkBinariesMatch(await buildEngine());
    buildAndTest('wasm');
  },
  node26: () => runNodeTests(node26(), NODE_TESTS, ON_EVERY_CORE),
  node20: () => runNodeTests(node20(), HOST_TESTS, ON_EVERY_CORE),
  browser() {
    chromiumPath();
    runNodeTests(process.execPath, ['tests/browser'], ON_EVERY_CORE);
  },
};

const NEED_PACKAGE = ['node20', 'node26', 'browser'];

await main(async () => {
  const names = selectStages(stages, process.argv.slice(2));
  // Stale binaries make the other results misleading, so they end the run at once.
  if (names.includes('fresh')) checkBinariesAreFresh();
  if (names.some((name) => NEED_PACKAGE.includes(name))) await buildPackage();
  await runStages(stages, names);
});
