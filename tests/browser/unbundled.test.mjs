// The packed package in Chromium, with no bundler.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { serveFolder } from '../../scripts/lib/static-server.mjs';
import { checkSite, ISOLATED, STRICT_POLICY, visit, withPolicy } from '../app/check-site.mjs';
import { createProject, ENTRY_NAMES, html } from '../app/project.mjs';
import { smoke } from '../app/smoke.js';
import { BROWSER_FILES, writeUnbundledSite } from '../app/unbundled.mjs';
import { largeOps } from '../js/threads/program.mjs';
import { launchChromium } from './chromium.mjs';

const project = createProject();
writeUnbundledSite(project);
const browser = await launchChromium();
after(() => browser.close().finally(project.remove));

async function serve(t, headers, page = 'index.html') {
  const { origin, close } = await serveFolder(project.folder, { headers });
  t.after(close);
  return `${origin}/${page}`;
}

test('a module script', { timeout: 300_000 }, async (t) => {
  const strictUrl = await serve(t, withPolicy(STRICT_POLICY));
  await checkSite(t, browser, { url: await serve(t, ISOLATED), strictUrl });
});

test('a page that is not cross-origin isolated works', async (t) => {
  const { act, problems } = await visit(t, browser, await serve(t));
  assert.deepEqual(await act('smoke', { hasThreads: false }), ENTRY_NAMES);
  assert.match((await act('useThreads')).reason, /not cross-origin isolated.*Embedder-Policy/);
  assert.deepEqual(problems, []);
});

test("a page's main thread gets the same bits from any number of threads", async (t) => {
  const { page, act } = await visit(t, browser, await serve(t, ISOLATED));
  await act('useThreads');
  const runWith = (threads) =>
    page.evaluate(`import('./entries.js').then(async ({ index, threads }) =>
      [await threads.useThreads(${threads}), (${largeOps})(index)])`);
  const [, expected] = await runWith(1);
  for (const threads of [3, 8, 16])
    assert.deepEqual(await runWith(threads), [{ threads }, expected]);
});

test('under a strict CSP, a compiled function is fused on two threads', async (t) => {
  const { act, problems } = await visit(t, browser, await serve(t, withPolicy(STRICT_POLICY)));
  assert.deepEqual(await act('useThreads', { workerUrl: '/thread-worker.js' }), { threads: 2 });
  const { agree, plan, threads } = await act('runCompiled');
  assert.deepEqual({ agree, threads }, { agree: [true, true, true], threads: 2 });
  assert.match(plan, /^1 trace; 1 fused group;/);
  assert.deepEqual(problems, []);
});

test('a classic script works from file://', async (t) => {
  project.write(
    'classic.html',
    `<!doctype html><script src="${BROWSER_FILES}/synor-tensor.global.js"></script>`,
    `<script>globalThis.checked = (${smoke})({ index: SynorTensor });</script>`,
  );
  const url = pathToFileURL(project.pathOf('classic.html')).href;
  const { page, problems } = await visit(t, browser, url);
  assert.deepEqual(await page.evaluate(() => globalThis.checked), ['index']);
  assert.deepEqual(problems, []);
});

const WORKERS = {
  module: ["import { check } from './check.js'; check()", ENTRY_NAMES],
  classic: [
    `importScripts('${BROWSER_FILES}/synor-tensor.global.js'); (${smoke})({ index: SynorTensor })`,
    ['index'],
  ],
};

for (const [type, [source, names]] of Object.entries(WORKERS)) {
  test(`a ${type} Web Worker works`, async (t) => {
    project.write(`${type}-worker.js`, `${source}.catch(String).then((got) => postMessage(got));`);
    project.write('empty.html', html(''));
    const { page, problems } = await visit(t, browser, await serve(t, ISOLATED, 'empty.html'));
    const inWorker = (type) =>
      new Promise((resolve) => {
        const worker = new Worker(`${type}-worker.js`, { type });
        worker.onmessage = worker.onerror = (event) => resolve(event.data ?? event.message);
      });
    assert.deepEqual(await page.evaluate(inWorker, type), names);
    assert.deepEqual(problems, []);
  });
}

test('the pixels of a canvas are accepted, also from a frame', async (t) => {
  const { page } = await visit(t, browser, await serve(t));
  const seen = await page.evaluate(async () => {
    const { Tensor } = (await import('./entries.js')).index;
    const frame = document.body.appendChild(document.createElement('iframe'));
    return [document, frame.contentDocument].map((owner) => {
      const context = owner.createElement('canvas').getContext('2d');
      context.fillStyle = '#0a141e';
      context.fillRect(0, 0, 1, 1);
      return Tensor.from(context.getImageData(0, 0, 1, 1).data).toArray();
    });
  });
  assert.deepEqual(seen, Array(2).fill([10, 20, 30, 255]));
});

test('a CSP that forbids WebAssembly gets an error that says what to allow', async (t) => {
  const { act } = await visit(t, browser, await serve(t, withPolicy("default-src 'self'")));
  await assert.rejects(act('smoke'), /must allow 'wasm-unsafe-eval' in script-src/);
});
