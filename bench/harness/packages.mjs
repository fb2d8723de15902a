// Installs and locates the peers and tools, which stay out of the project's own dependencies.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PEERS = fileURLToPath(new URL('../peers/', import.meta.url));
export const PEER_MODULES = join(PEERS, 'node_modules');
const MANIFEST = join(PEERS, 'package.json');
const STAMP = join(PEER_MODULES, '.installed');
const ONE_DAY_MS = 24 * 60 * 60 * 1000;

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

export const requireTool = createRequire(MANIFEST);

/** Installs the newest version of everything, and looks for newer ones once a day. */
export function installPeers() {
  const names = Object.keys(readJson(MANIFEST).dependencies);
  // Naming the tag stops npm from choosing an older release that suits the running Node.
  const wanted = names.map((name) => `${name}@latest`);
  const isComplete =
    [STAMP, ...names.map((name) => join(PEER_MODULES, name))].every((path) => existsSync(path)) &&
    readFileSync(STAMP, 'utf8') === wanted.join('\n');
  if (isComplete && Date.now() - statSync(STAMP).mtimeMs < ONE_DAY_MS) return;

  console.error('Installing the newest peers…');
  const flags = ['--no-save', '--no-package-lock', '--ignore-scripts', '--no-audit', '--no-fund'];
  const { status } = spawnSync('npm', ['install', '--prefix=.', '-s', ...flags, ...wanted], {
    cwd: PEERS,
    stdio: ['ignore', process.stderr, process.stderr],
    shell: process.platform === 'win32',
  });
  if (status === 0) writeFileSync(STAMP, wanted.join('\n'));
  else if (isComplete) console.error('The update failed; racing the installed versions.');
  else throw new Error(`could not install the peers: try "npm install" in ${PEERS}`);
}

export function versionOf(name) {
  const project = readJson(new URL('../../package.json', import.meta.url));
  if (name === project.name) return project.version;
  return readJson(join(PEER_MODULES, name, 'package.json')).version;
}
