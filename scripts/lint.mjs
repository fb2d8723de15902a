// `npm run lint` runs every linter; `npm run lint -- biome types` runs those named.
import path from 'node:path';
import { compileCommands } from './lib/cmake.mjs';
import { runDependency } from './lib/dependencies.mjs';
import { main, run, runOnEveryCore } from './lib/process.mjs';
import { fromRoot, writeAtomically } from './lib/project.mjs';
import { sourceFiles } from './lib/source-files.mjs';
import { runStages, selectStages } from './lib/stages.mjs';
import { clangFormat, clangTidy, ruff } from './toolchain.mjs';

const files = sourceFiles();

/** Checks each file of the native build once, though several targets may compile it. */
async function tidy() {
  const entries = new Map(compileCommands('native').map((entry) => [entry.file, entry]));
  const database = 'build/tidy/compile_commands.json';
  writeAtomically(database, JSON.stringify([...entries.values()]));
  const sources = files.c.filter((file) => entries.has(fromRoot(file).replaceAll(path.sep, '/')));
  // The commands are written for the system's compiler, whose warning flags clang may not know.
  const flags = ['--quiet', '--extra-arg=-Wno-unknown-warning-option'];
  await runOnEveryCore(clangTidy(), [...flags, '-p', path.dirname(database)], sources);
}

const stages = {
  biome: () => runDependency('@biomejs/biome', 'biome', ['check', '--error-on-warnings']),
  types: () => runDependency('typescript', 'tsc', []),
  'clang-format': () => run(clangFormat(), ['--dry-run', '--Werror', ...files.c]),
  'clang-tidy': tidy,
  ruff() {
    run(ruff(), ['check', ...files.python]);
    run(ruff(), ['format', '--check', ...files.python]);
  },
};

await main(() => runStages(stages, selectStages(stages, process.argv.slice(2))));
