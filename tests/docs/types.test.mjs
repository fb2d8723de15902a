// Compiles every example, `js` blocks too, as strict TypeScript against the built declarations.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { it } from 'node:test';
import { fromRoot, readIfPresent, writeAtomically } from '../../scripts/lib/project.mjs';
import { pages } from './pages.mjs';

// Inside the package, so that its name resolves through its own `exports`.
const FOLDER = `build/docs-examples-${process.pid}`;

const SETUP = {
  'tsconfig.json': JSON.stringify({
    compilerOptions: {
      strict: true,
      noEmit: true,
      module: 'nodenext',
      target: 'es2022',
      lib: ['es2022', 'dom'],
      types: [],
    },
  }),
  // What a host that compiles imported modules declares.
  'host.d.ts': "declare module '*.wasm' { const m: WebAssembly.Module; export default m; }",
};

// Blank lines come first, so that an error has its line number in the page.
const sources = pages.flatMap(({ file, examples }) =>
  examples.map(({ code, line }) => [`${file}.${line}.mts`, '\n'.repeat(line) + code]),
);

it('the examples compile as strict TypeScript', (t) => {
  assert.ok(sources.length > 0);
  t.after(() => fs.rmSync(fromRoot(FOLDER), { recursive: true, force: true }));
  for (const [name, text] of [...Object.entries(SETUP), ...sources])
    writeAtomically(`${FOLDER}/${name}`, text);
  const { bin } = JSON.parse(readIfPresent('node_modules/typescript/package.json'));
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [fromRoot('node_modules/typescript', bin.tsc), '--pretty', 'false'],
    { cwd: fromRoot(FOLDER), encoding: 'utf8' },
  );
  assert.equal(status, 0, (stdout + stderr).replace(/\.\d+\.mts\(/g, '('));
});
