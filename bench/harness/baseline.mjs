// Builds the package as it was at an earlier commit, so that it can race this checkout.
import fs from 'node:fs';
import { capture, runInstaller } from '../../scripts/lib/process.mjs';
import { fromRoot, readIfPresent, writeAtomically } from '../../scripts/lib/project.mjs';

const FOLDER = 'build/baseline';

export const baselineCommit = () => readIfPresent(`${FOLDER}/commit`);

export function installBaseline(revision) {
  const commit = capture('git', ['rev-parse', '--short', `${revision}^{commit}`]);
  const cwd = fromRoot(FOLDER);
  if (baselineCommit() !== commit) {
    fs.rmSync(cwd, { recursive: true, force: true });
    runInstaller('git', ['clone', '--quiet', '--no-checkout', '.', FOLDER]);
    runInstaller('git', ['checkout', '--quiet', commit], { cwd });
    runInstaller(process.execPath, ['scripts/build-package.mjs', '--no-types'], { cwd });
    writeAtomically(`${FOLDER}/commit`, commit);
  }
  // Today's adapter, in a place where the package's name means the older build.
  const filter = (source) => !source.includes('node_modules');
  fs.cpSync(fromRoot('bench'), `${cwd}/bench`, { recursive: true, filter });
}
