// `npm run test:models` runs the checks that download models; `-- weights` runs one of them.
import { runNodeTests, stagesOf } from './lib/node-tests.mjs';
import { buildPackage } from './lib/package-build.mjs';
import { main } from './lib/process.mjs';
import { runStages, selectStages } from './lib/stages.mjs';
import { node26 } from './toolchain.mjs';

const stages = stagesOf('tests/models', (file) => runNodeTests(node26(), [file]));

await main(async () => {
  const names = selectStages(stages, process.argv.slice(2));
  await buildPackage({ types: false });
  await runStages(stages, names);
});
