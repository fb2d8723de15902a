// Uses the packed package from a project outside the checkout, as a user would.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { buildSync } from 'esbuild';
import { runDependency } from '../../scripts/lib/dependencies.mjs';
import { capture } from '../../scripts/lib/process.mjs';
import { createProject, ENTRY_NAMES } from '../app/project.mjs';

const IMPORT = "import { Tensor } from 'synor-tensor';";
const PRINT_PRODUCT = `const a = Tensor.from([[1, 2], [3, 4]]);
console.log(JSON.stringify(a.matmul(a).toArray()));`;
const PRODUCT = '[[7,10],[15,22]]';

const { folder: project, write, remove } = createProject();
const outputOf = (name) => capture(process.execPath, [name], { cwd: project });
after(remove);

for (const platform of ['node', 'browser']) {
  test(`a ${platform} bundle holds one Tensor class for import and require`, () => {
    const check = "if (require('synor-tensor').Tensor !== Tensor) throw new Error('two classes');";
    write('both.js', IMPORT, check, PRINT_PRODUCT);
    const outfile = path.join(project, `${platform}-bundle.cjs`);
    buildSync({ entryPoints: [path.join(project, 'both.js')], bundle: true, platform, outfile });
    assert.equal(outputOf(outfile), PRODUCT);
  });
}

for (const script of ['print-check.js', 'print-check.cjs']) {
  test(`a server bundle of ${script} as an ES module runs every entry and its workers`, () => {
    const outfile = path.join(project, 'server.mjs');
    const entryPoints = [path.join(project, script)];
    buildSync({ entryPoints, bundle: true, platform: 'node', format: 'esm', outfile });
    assert.deepEqual(JSON.parse(outputOf(outfile)), ENTRY_NAMES);
  });
}

const FAILURES = {
  matmul: ['', 'entry.Tensor.ones([2, 3]).matmul(entry.Tensor.ones([2, 3]))'],
  compile: ['/compile', 'entry.compile(1)'],
  readNpy: ['/io', 'entry.readNpy(new Uint8Array(1))'],
  load: ['/io', "entry.load('absent.npy')"],
  add: ['/jobs', "entry.createRunner().run({ op: 'add' })"],
  linear: ['/nn', 'entry.linear(1, 2)'],
  from: ['/sdk', "entry.Tensor.from('a')"],
  useThreads: ['/threads', 'entry.useThreads(-1)'],
};

for (const [op, [entry, call]] of Object.entries(FAILURES)) {
  test(`an uncaught error of ${op} comes through a pipe in a few short lines`, () => {
    write('fails.mjs', `import * as entry from 'synor-tensor${entry}';`, call);
    write('fails.cjs', `const entry = require('synor-tensor${entry}');`, call);
    write('worker.cjs', "new (require('node:worker_threads').Worker)('./fails.mjs');");
    for (const script of ['fails.mjs', 'fails.cjs', 'worker.cjs']) {
      const options = { cwd: project, encoding: 'utf8' };
      const { status, stderr } = spawnSync(process.execPath, [script], options);
      assert.equal(status, 1);
      assert.ok(stderr.length < 3000, `${script} printed ${stderr.length} characters`);
      assert.match(stderr, new RegExp(`TensorError\\]?: ${op}: .*\\n +at `));
    }
  });
}

test('the docs are in the package, with all that they link to', () => {
  const installed = path.join(project, 'node_modules/synor-tensor');
  const pages = fs.readdirSync(path.join(installed, 'docs')).filter((name) => name.endsWith('.md'));
  assert.ok(pages.includes('api.md'));
  for (const page of ['README.md', ...pages.map((name) => `docs/${name}`)]) {
    const text = fs.readFileSync(path.join(installed, page), 'utf8');
    for (const [, target] of text.matchAll(/\]\((?!https?:|#)([^)#]+)/g))
      assert.ok(fs.existsSync(path.join(installed, page, '..', target)), `${page}: ${target}`);
  }
});

test('the browser condition gives the browser build, except to `require`', () => {
  for (const [contents, core] of [
    ["export * from 'synor-tensor';", 'browser/core.js'],
    ["require('synor-tensor');", 'node/core.cjs'],
  ]) {
    const { metafile } = buildSync({
      stdin: { contents, resolveDir: project },
      bundle: true,
      metafile: true,
      write: false,
      platform: 'neutral',
      conditions: ['browser'],
      external: ['node:*'],
    });
    assert.ok(
      Object.keys(metafile.inputs).some((file) => file.endsWith(core)),
      core,
    );
  }
});

test('the types of files have `skipped`, and still take a plain object', () => {
  write(
    'files.mts',
    "import { load, readNpz, type TensorFile } from 'synor-tensor/io';",
    'export const plain: TensorFile = { tensors: new Map(), metadata: {} };',
    "export const count: number = (await load('a')).skipped.size;",
    "export const why: string | undefined = readNpz(new Uint8Array()).skipped.get('a');",
  );
  const flags = ['--strict', '--noEmit', '--module', 'node16', '--lib', 'es2022,dom'];
  runDependency('typescript', 'tsc', [...flags, 'files.mts'], { cwd: project });
});

test('a compiled function keeps the types of its arguments and result', () => {
  write(
    'compiled.mts',
    IMPORT,
    "import { compile, explain } from 'synor-tensor/compile';",
    'const scale = compile((x: Tensor, by: number) => ({ scaled: x.mul(by) }));',
    'export const scaled: Tensor = scale(Tensor.ones([2]), 2).scaled;',
    'export const plan: string = explain(scale);',
    '// @ts-expect-error',
    "scale(Tensor.ones([2]), 'two');",
  );
  const flags = ['--strict', '--noEmit', '--module', 'node16'];
  runDependency('typescript', 'tsc', [...flags, 'compiled.mts'], { cwd: project });
});

for (const [module, resolution] of [
  ['node16', 'node16'],
  ['preserve', 'bundler'],
]) {
  test(`the types give one Tensor class under ${resolution} resolution`, () => {
    write('maker.cts', IMPORT, 'export const made: Tensor = Tensor.zeros([2, 2]);');
    write(
      'user.mts',
      IMPORT,
      "import { made } from './maker.cjs';",
      'export const product: Tensor = Tensor.ones([2, 2]).matmul(made);',
      '// @ts-expect-error',
      "Tensor.zeros([2], 'no such dtype');",
    );
    const flags = ['--strict', '--noEmit', '--module', module, '--moduleResolution', resolution];
    runDependency('typescript', 'tsc', [...flags, 'user.mts'], { cwd: project });
  });
}

test("strict TypeScript for the SDK's class compiles, through a one-line re-export", () => {
  write('tensor.mts', "export * from 'synor-tensor/sdk';");
  const user = fs.readFileSync(new URL('sdk-user.ts', import.meta.url), 'utf8');
  write('sdk-user.mts', user.replace('synor-tensor/sdk', './tensor.mjs'));
  const flags = ['--strict', '--noEmit', '--module', 'node16', '--lib', 'es2022,dom'];
  runDependency('typescript', 'tsc', [...flags, 'sdk-user.mts'], { cwd: project });
});
