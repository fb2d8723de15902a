import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { npm } from '../../scripts/lib/dependencies.mjs';
import { WORKERS } from '../../scripts/lib/entries.mjs';
import { findOnPath } from '../../scripts/lib/process.mjs';
import { fromRoot } from '../../scripts/lib/project.mjs';
import { node20 } from '../../scripts/toolchain.mjs';
import { ENTRY_NAMES } from '../app/project.mjs';
import { bin, newProject, runIn } from './tools.mjs';

test('publint has nothing to say', () => {
  const project = newProject();
  assert.match(runIn(project, bin('publint'), [project.tarball, '--strict']), /All good/);
});

test('the types are right under every module resolution', () => {
  const project = newProject();
  // These are files to host, and not modules to import.
  const assets = ['engine.wasm', ...Object.keys(WORKERS)];
  const flags = ['--no-definitely-typed', '--exclude-entrypoints', ...assets];
  assert.match(runIn(project, bin('attw'), [project.tarball, ...flags]), /No problems found/);
});

test('Bun installs the tarball', () => {
  const project = newProject();
  fs.rmSync(project.pathOf('node_modules'), { recursive: true });
  project.write('package.json', '{ "private": true, "type": "module" }');
  const env = { BUN_INSTALL_CACHE_DIR: project.pathOf('.bun') };
  runIn(project, bin('bun'), ['add', project.tarball], env);
  assert.deepEqual(JSON.parse(runIn(project, 'node', ['print-check.js'])), ENTRY_NAMES);
});

test('the last commit installs from a git URL, with no C toolchain', () => {
  const project = newProject();
  fs.rmSync(project.pathOf('node_modules'), { recursive: true });
  project.write('package.json', '{ "private": true, "type": "module" }');
  const programs = { node: node20(), npm: npm() };
  // Parts of git are shell scripts.
  for (const name of ['git', 'sh', 'basename', 'sed', 'uname']) programs[name] = findOnPath(name);
  fs.mkdirSync(project.pathOf('bin'));
  for (const [name, file] of Object.entries(programs))
    fs.symlinkSync(file, project.pathOf(`bin/${name}`));
  const env = { PATH: project.pathOf('bin'), SYNOR_CACHE: project.pathOf('toolchain') };

  runIn(project, 'npm', ['install', '--loglevel=notice', `git+${pathToFileURL(fromRoot())}`], env);
  assert.deepEqual(JSON.parse(runIn(project, 'node', ['print-check.js'], env)), ENTRY_NAMES);
  assert.ok(fs.existsSync(project.pathOf('node_modules/synor-tensor/dist/types/index.d.ts')));
  assert.ok(!fs.existsSync(env.SYNOR_CACHE), 'a toolchain was installed');
});
