// `npm run test:c` checks the C library as its users get it; `npm run test:c -- headers` one stage.
import { coverage, fuzz } from './lib/c-checks.mjs';
import { buildAndTest } from './lib/cmake.mjs';
import { runNodeTests, stagesOf } from './lib/node-tests.mjs';
import { main } from './lib/process.mjs';
import { runStages, selectStages } from './lib/stages.mjs';
import { node26 } from './toolchain.mjs';

const stages = {
  ...stagesOf('tests/library', (file) => runNodeTests(node26(), [file])),
  fuzz,
  races: () => buildAndTest('races'),
  coverage,
};

await main(() => runStages(stages, selectStages(stages, process.argv.slice(2))));
