// Playwright needs its own build of Firefox. Puppeteer drives a stock one, over WebDriver BiDi.
import { createRequire } from 'node:module';
import path from 'node:path';
import { required, tools } from './tools.mjs';

const { launch } = createRequire(path.join(tools, 'package.json'))('puppeteer-core');

export const launchFirefox = (options) =>
  launch({
    browser: 'firefox',
    executablePath: required('firefox-esr', 'firefox-esr', 'firefox'),
    extraPrefsFirefox: { 'network.dns.disabled': true, 'network.proxy.type': 0 },
    timeout: 120_000,
    ...options,
  });
