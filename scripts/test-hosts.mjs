// `npm run test:hosts` runs the slow matrix of hosts; `npm run test:hosts -- bundlers` one stage.
import { ON_EVERY_CORE, runNodeTests, stagesOf } from './lib/node-tests.mjs';
import { buildPackage } from './lib/package-build.mjs';
import { main } from './lib/process.mjs';
import { runStages, selectStages } from './lib/stages.mjs';
import { hostTools, hostToolsEnv, node20, node26 } from './toolchain.mjs';

const stages = {
  ...stagesOf('tests/hosts', (file) => runNodeTests(node26(), [file], [], { env: hostToolsEnv() })),
  node20: () =>
    runNodeTests(
      node20(),
      ['tests/js', 'tests/oracle', 'tests/package', 'tests/docs'],
      ON_EVERY_CORE,
    ),
};

await main(async () => {
  const names = selectStages(stages, process.argv.slice(2));
  hostTools();
  await buildPackage();
  await runStages(stages, names);
});
