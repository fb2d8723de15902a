// Runtimes other than plain Node, which is in tests/package.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { fromRoot } from '../../scripts/lib/project.mjs';
import { node20, node26 } from '../../scripts/toolchain.mjs';
import { ENTRY_NAMES } from '../app/project.mjs';
import { assertNoWarning, bin, newProject, runIn, startServer } from './tools.mjs';

const RUNTIMES = {
  Bun: [bin('bun'), '--no-install'],
  Deno: [bin('deno'), 'run', '--no-prompt', '--no-remote', '--cached-only'],
};

for (const [name, [command, ...flags]] of Object.entries(RUNTIMES)) {
  test(`${name} runs every entry, by import and by require`, () => {
    const project = newProject();
    const outputOf = (...args) =>
      runIn(project, command, [...flags, ...args], { DENO_DIR: project.pathOf('.deno') });
    const expected = `${JSON.stringify(ENTRY_NAMES)}\n`;
    assert.equal(outputOf('print-check.js'), expected);
    // Deno's own `require` needs to read the project's files.
    const mayRead = name === 'Deno' ? ['--allow-read=.'] : [];
    assert.equal(outputOf(...mayRead, 'print-check.cjs'), expected);
  });
}

test('Jest with jsdom runs every entry', () => {
  const project = newProject();
  project.write(
    'check.test.cjs',
    "test('the smoke check', async () => {",
    "  expect(navigator.userAgent).toContain('jsdom');",
    `  expect(await require('./check.cjs').check()).toEqual(${JSON.stringify(ENTRY_NAMES)});`,
    '}, 60_000);',
  );
  const flags = ['--env=jsdom', '--no-watchman', `--cacheDirectory=${project.pathOf('.jest')}`];
  for (const node of [node20(), node26()])
    assert.match(runIn(project, node, [bin('jest'), ...flags]), /Tests: +1 passed, 1 total/);
});

const COMPATIBILITY_DATE = '2026-01-01';

for (const flags of [[], ['nodejs_compat']]) {
  test(`workerd runs what wrangler bundles, with the flags [${flags}]`, async (t) => {
    const project = newProject();
    project.write(
      'worker.js',
      "import { Tensor } from 'synor-tensor';",
      "import { check } from './check.js';",
      '// Outside a request, workerd forbids timers and random values.',
      'const weights = Tensor.ones([40, 40]).matmul(Tensor.ones([40, 40]));',
      'export default {',
      '  fetch: async () =>',
      '    Response.json([weights.get(0, 0), await check({ hasWorkers: false, fuses: false }).catch(String)]),',
      '};',
    );
    const settings = { compatibility_date: COMPATIBILITY_DATE, compatibility_flags: flags };
    project.write('wrangler.json', JSON.stringify({ name: 'app', main: 'worker.js', ...settings }));
    const bundle = ['deploy', '--dry-run', '--outdir', 'out'];
    const env = { XDG_CONFIG_HOME: project.pathOf('.config') };
    assertNoWarning(runIn(project, bin('wrangler'), bundle, env));

    // workerd is started directly, as `wrangler dev` asks Cloudflare about the machine's location.
    const binaries = fs.readdirSync(project.pathOf('out')).filter((name) => name.endsWith('.wasm'));
    const shipped = fs
      .readdirSync(fromRoot('dist/workerd'))
      .filter((name) => name.endsWith('.wasm'));
    // Only `engine.wasm` is left out, as it would hold all the others again.
    assert.equal(binaries.length, shipped.length - 1);
    const modules = binaries.map((name) => `(name = "${name}", wasm = embed "${name}")`);
    project.write(
      'out/config.capnp',
      'using Workerd = import "/workerd/workerd.capnp";',
      'const config :Workerd.Config = (',
      '  sockets = [(name = "http", http = (), service = "app")],',
      '  services = [(name = "app", worker = (',
      `    modules = [(name = "worker.js", esModule = embed "worker.js"), ${modules}],`,
      `    compatibilityDate = "${COMPATIBILITY_DATE}",`,
      `    compatibilityFlags = ${JSON.stringify(flags)}))]);`,
    );
    const { origin } = await startServer(
      t,
      bin('workerd'),
      (port) => ['serve', 'config.capnp', `--socket-addr=http=127.0.0.1:${port}`],
      { cwd: project.pathOf('out') },
    );
    assert.deepEqual(await (await fetch(origin)).json(), [40, ENTRY_NAMES]);
  });
}

test("Vue's deep watchers neither expose a tensor nor fail on a view", () => {
  const project = newProject();
  project.write(
    'watch.js',
    "import { engineInfo, Tensor } from 'synor-tensor';",
    "import { reactive, watch } from 'vue';",
    'const tensor = Tensor.ones([40, 50]);',
    'const state = reactive({ list: [tensor, tensor.T] });',
    'let changes = 0;',
    "watch(state, () => changes++, { deep: true, flush: 'sync' });",
    'state.list[1] = tensor.flip();',
    'console.log(changes, engineInfo().residentBytes);',
  );
  assert.equal(runIn(project, node26(), ['watch.js']), '1 8000\n');
});
