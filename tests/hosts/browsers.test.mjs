// The op sweep and the smoke check in each browser engine.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fromRoot } from '../../scripts/lib/project.mjs';
import { serveFolder } from '../../scripts/lib/static-server.mjs';
import { ISOLATED } from '../app/check-site.mjs';
import { ENTRY_NAMES } from '../app/project.mjs';
import { writeUnbundledSite } from '../app/unbundled.mjs';
import { launchChromium } from '../browser/chromium.mjs';
import { casesFile } from '../oracle/cases.mjs';
import { launchFirefox } from './firefox.mjs';
import { newProject, required, startProgram, startServer } from './tools.mjs';

const SCRIPT_TIMEOUT_MS = 600_000;

// Each opens `url` until the test `t` ends, and returns a function that evaluates an expression.
const BROWSERS = {
  async Chromium(t, url) {
    const browser = await launchChromium();
    t.after(() => browser.close());
    const page = await browser.newPage();
    await page.goto(url);
    return (expression) => page.evaluate(expression);
  },

  async Firefox(t, url) {
    const browser = await launchFirefox({ protocolTimeout: SCRIPT_TIMEOUT_MS });
    t.after(() => browser.close());
    const page = await browser.newPage();
    await page.goto(url);
    return (expression) => page.evaluate(expression);
  },

  async WebKit(t, url) {
    let endSession;
    // First, as hooks run in order and the driver must still be there.
    t.after(() => endSession?.());
    // WebKitGTK has no headless mode.
    const screen = startProgram(t, required('xvfb', 'Xvfb'), ['-displayfd', '1']);
    const [display] = await screen.until(() => screen.output().match(/^\d+$/m));
    const { origin, output } = await startServer(
      t,
      required('webkit2gtk-driver', 'WebKitWebDriver'),
      (port) => ['--host=127.0.0.1', `--port=${port}`],
      { env: { DISPLAY: `:${display}`, GDK_BACKEND: 'x11', NO_AT_BRIDGE: '1' } },
    );
    async function send(route, body, method = 'POST') {
      const response = await fetch(origin + route, { method, body: JSON.stringify(body) });
      const { value } = await response.json();
      assert.ok(response.ok, `${JSON.stringify(value)}\n${output()}`);
      return value;
    }
    const capabilities = { alwaysMatch: { timeouts: { script: SCRIPT_TIMEOUT_MS } } };
    const session = `/session/${(await send('/session', { capabilities })).sessionId}`;
    endSession = () => send(session, undefined, 'DELETE').catch(() => {});
    await send(`${session}/url`, { url });
    const evaluate = (expression) =>
      send(`${session}/execute/sync`, { script: `return ${expression}`, args: [] });
    // This driver can answer before the page has loaded.
    const isLoaded = `location.href === '${url}' && document.readyState === 'complete'`;
    await screen.until(() => evaluate(isLoaded).catch(() => false));
    return evaluate;
  },
};

async function sweep() {
  const library = (await import('/entries.js')).index;
  const { runCases } = await import('/run-cases.mjs');
  const cases = await (await fetch('/cases.json')).json();
  const failures = runCases(library, cases).map(({ message }) => message);
  return {
    count: cases.length,
    failed: failures.length,
    examples: failures.slice(0, 20),
    relaxedSimd: library.engineInfo().relaxedSimd,
  };
}

for (const [name, open] of Object.entries(BROWSERS)) {
  test(name, async (t) => {
    const project = newProject();
    writeUnbundledSite(project);
    project.copy(casesFile(), 'cases.json');
    project.copy(fromRoot('tests/oracle/run-cases.mjs'), 'run-cases.mjs');
    const { origin, close } = await serveFolder(project.folder, { headers: ISOLATED });
    t.after(close);
    const evaluate = await open(t, `${origin}/index.html`);

    // WebKitGTK cannot share a memory, and must fall back to one thread.
    await t.test('every entry works', async () => {
      assert.deepEqual(
        await evaluate(`act('smoke', { hasThreads: ${name !== 'WebKit'} })`),
        ENTRY_NAMES,
      );
    });
    await t.test('the op sweep agrees with NumPy', async (t) => {
      const { count, failed, examples, relaxedSimd } = await evaluate(`(${sweep})()`);
      t.diagnostic(`${count} cases, with ${relaxedSimd ? 'relaxed' : 'plain'} SIMD`);
      assert.ok(count >= 20_000);
      assert.equal(failed, 0, [`${failed} failed`, ...examples].join('\n'));
    });
  });
}
