// Real Chromium, with the project's files served to it.
import { chromium } from 'playwright-core';
import { root } from '../../scripts/lib/project.mjs';
import { serveFolder } from '../../scripts/lib/static-server.mjs';
import { chromiumPath } from '../../scripts/toolchain.mjs';

// Tests need only their own servers, and Chromium would look up its maker's at every start.
const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';

export const launchChromium = () =>
  chromium.launch({
    executablePath: chromiumPath(),
    args: ['--disable-gpu', '--disable-quic', LOOPBACK_ONLY],
  });

export async function startChromium({ folder = root } = {}) {
  const browser = await launchChromium();
  const server = await serveFolder(folder);

  /** A Playwright page at `pathname`. In the default one, `synor-tensor` can be imported. */
  async function open(pathname = '/tests/browser/page.html') {
    const page = await browser.newPage();
    await page.goto(server.origin + pathname);
    return page;
  }

  /** Runs `script(argument)` in a new page, so with a new engine, and returns its result. */
  async function evaluate(script, argument) {
    const page = await open();
    try {
      return await page.evaluate(script, argument);
    } finally {
      await page.close();
    }
  }

  async function close() {
    await browser.close();
    server.close();
  }

  return { open, evaluate, close };
}
