// Each bundler builds the same app. The only settings are the servers' headers, and limits on size.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { WORKERS } from '../../scripts/lib/entries.mjs';
import { serveFolder } from '../../scripts/lib/static-server.mjs';
import { checkSite, ISOLATED, STRICT_POLICY, withPolicy } from '../app/check-site.mjs';
import { ENTRY_NAMES, html, ICON } from '../app/project.mjs';
import { launchChromium } from '../browser/chromium.mjs';
import { assertNoWarning, bin, newProject, runIn, startServer } from './tools.mjs';

const browser = await launchChromium();
after(() => browser.close());

const HEADERS = { url: ISOLATED, strictUrl: withPolicy(STRICT_POLICY) };

/** Puts in `folder` the files that are served as they are. */
function writeAssets({ write, copy, pathOf }, folder) {
  write(`${folder}/icon.svg`, ICON);
  for (const name of Object.keys(WORKERS))
    copy(pathOf(`node_modules/synor-tensor/dist/browser/${name}`), `${folder}/${name}`);
}

async function checkBuilt(t, project) {
  writeAssets(project, 'dist');
  const urls = {};
  for (const [name, headers] of Object.entries(HEADERS)) {
    const { origin, close } = await serveFolder(project.pathOf('dist'), { headers });
    t.after(close);
    urls[name] = `${origin}/index.html`;
  }
  await checkSite(t, browser, urls);
}

const VITE_PAGE = html('<script type="module" src="/app.js"></script>');

test('Vite dev', async (t) => {
  const urls = {};
  const outputs = [];
  for (const [name, headers] of Object.entries(HEADERS)) {
    const project = newProject();
    project.write('index.html', VITE_PAGE);
    project.write('vite.config.js', `export default ${JSON.stringify({ server: { headers } })};`);
    writeAssets(project, 'public');
    const args = (port) => ['--host', '127.0.0.1', '--port', port, '--strictPort'];
    const { origin, output } = await startServer(t, bin('vite'), args, { cwd: project.folder });
    urls[name] = origin;
    outputs.push(output);
  }
  await checkSite(t, browser, urls);
  assertNoWarning(outputs[0]());
});

test('Vite build', async (t) => {
  const project = newProject();
  writeAssets(project, 'public');
  project.write(
    'main.js',
    "import * as nn from 'synor-tensor/nn';",
    "import { useThreads } from 'synor-tensor/threads';",
    "import { Tensor } from 'synor-tensor';",
    'console.log(nn, useThreads, Tensor);',
  );
  project.write('index.html', VITE_PAGE.replace('app.js', 'main.js'));
  assertNoWarning(runIn(project, bin('vite'), ['build']));
  // All the entries together pass 500 kB, where Vite starts to give advice on size.
  project.write('index.html', VITE_PAGE);
  project.write('vite.config.js', 'export default { build: { chunkSizeWarningLimit: 1200 } };');
  assertNoWarning(runIn(project, bin('vite'), ['build']));
  await checkBuilt(t, project);
});

test('webpack', async (t) => {
  const project = newProject();
  const build = (...args) => runIn(project, bin('webpack'), [...args, '--mode', 'production']);
  project.write('main.js', "import { Tensor } from 'synor-tensor';", 'console.log(Tensor.eye(2));');
  assertNoWarning(build('./main.js'));
  // All the entries together pass 244 KiB, where webpack starts to give advice on size.
  assertNoWarning(build('./app.js', '--no-performance-hints'));
  project.write('dist/index.html', html('<script src="main.js"></script>'));
  await checkBuilt(t, project);
});

test('esbuild', async (t) => {
  const project = newProject();
  // All the entries together pass 1 MB, which esbuild's summary marks. Warnings still show.
  const args = ['app.js', '--bundle', '--outdir=dist', '--log-level=warning'];
  assertNoWarning(runIn(project, bin('esbuild'), args));
  project.write('dist/index.html', html('<script src="app.js"></script>'));
  await checkBuilt(t, project);
});

function writeNextApp(project) {
  const listed = (headers) => Object.entries(headers).map(([key, value]) => ({ key, value }));
  // Next's own scripts are inline.
  const strict = withPolicy(`${STRICT_POLICY} 'unsafe-inline'`);
  const rules = [
    { source: '/:path*', headers: listed(ISOLATED) },
    { source: '/', has: [{ type: 'query', key: 'strict' }], headers: listed(strict) },
  ];
  project.write('next.config.js', `export default { headers: () => ${JSON.stringify(rules)} };`);
  project.write(
    'app/layout.js',
    "export const metadata = { icons: '/icon.svg' };",
    'export default ({ children }) => <html lang="en"><body>{children}</body></html>;',
  );
  project.write(
    'app/page.js',
    "import { check } from '../check.js';",
    "import Client from './client.js';",
    "export const dynamic = 'force-dynamic';",
    'export default async () => <><p id="server">{String(await check())}</p><Client /></>;',
  );
  project.write(
    'app/client.js',
    "'use client';",
    "import { Tensor } from 'synor-tensor';",
    "import '../app.js';",
    'export default () => <p id="client">{Tensor.ones([1000]).sum().item()}</p>;',
  );
  // In CI, Next warns any app that has no cache folder yet.
  project.write('.next/cache/.keep');
  writeAssets(project, 'public');
}

for (const bundler of ['turbopack', 'webpack']) {
  test(`Next.js with ${bundler}`, async (t) => {
    const project = newProject();
    writeNextApp(project);
    assertNoWarning(runIn(project, bin('next'), ['build', `--${bundler}`]));
    const args = (port) => ['start', '--hostname', '127.0.0.1', '--port', port];
    const { origin, output } = await startServer(t, bin('next'), args, { cwd: project.folder });
    await t.test('server and client components render on the server', async () => {
      const page = await (await fetch(origin)).text();
      assert.ok(page.includes(`<p id="server">${ENTRY_NAMES}</p>`), output());
      assert.ok(page.includes('<p id="client">1000</p>'), output());
    });
    await checkSite(t, browser, { url: origin, strictUrl: `${origin}/?strict=1` });
    assertNoWarning(output());
  });
}
