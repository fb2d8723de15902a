// The runtimes, bundlers and linters of `npm run test:hosts`, as pinned in tests/hosts/package.json,
// and the other npm packages that only tests need.
import fs from 'node:fs';
import path from 'node:path';
import { npm } from '../lib/dependencies.mjs';
import { pathWith, runInstaller } from '../lib/process.mjs';
import { readIfPresent } from '../lib/project.mjs';
import { cached } from './cache.mjs';
import { node26 } from './node.mjs';
import { versions } from './versions.mjs';

/** The environment for these tools: some need a recent Node, and none may call home. */
export const hostToolsEnv = () => ({
  ...process.env,
  PATH: pathWith(path.dirname(node26())),
  // Several print other things in CI, so they are told everywhere that they run there.
  CI: 'true',
  DENO_NO_UPDATE_CHECK: '1',
  DO_NOT_TRACK: '1',
  NEXT_IGNORE_INCORRECT_LOCKFILE: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  NO_COLOR: '1',
  // Printing the banner is what checks for updates.
  WRANGLER_HIDE_BANNER: 'true',
  WRANGLER_SEND_ERROR_REPORTS: 'false',
  WRANGLER_SEND_METRICS: 'false',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
});

/** The folder whose node_modules holds the tools. */
export function hostTools() {
  const manifest = readIfPresent('tests/hosts/package.json');
  const pins = Object.entries(JSON.parse(manifest).devDependencies).map((pin) => pin.join('@'));
  return cached('hosts', pins, (cwd) => {
    fs.mkdirSync(cwd, { recursive: true });
    fs.writeFileSync(path.join(cwd, 'package.json'), manifest);
    const options = { cwd, env: hostToolsEnv() };
    runInstaller(npm(), ['install', '--prefix', cwd, '--include=dev', '--ignore-scripts'], options);
    // The one install script that is needed: it moves Bun's binary into place.
    runInstaller(node26(), ['install.js'], { ...options, cwd: path.join(cwd, 'node_modules/bun') });
  });
}

/** The folder whose node_modules holds transformers.js, and the onnxruntime that it brings. */
export function transformersJs() {
  const name = '@huggingface/transformers';
  const pin = `${name}@${versions[name]}`;
  return cached('transformers-js', [pin], (cwd) => {
    fs.mkdirSync(cwd, { recursive: true });
    const options = { cwd, env: hostToolsEnv() };
    runInstaller(npm(), ['install', '--prefix', cwd, '--ignore-scripts', pin], options);
  });
}
