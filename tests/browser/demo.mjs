import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { after } from 'node:test';
import { fromRoot } from '../../scripts/lib/project.mjs';
import { launchChromium } from './chromium.mjs';

async function addressFrom(output) {
  for await (const line of createInterface(output)) {
    const [address] = line.match(/http:\S+/) ?? [];
    if (address) return address;
  }
  throw new Error('The demo ended without printing its address');
}

/** Runs the script behind `npm run demo`, and a browser, until the tests end. */
export async function startDemo(launch = launchChromium) {
  const server = spawn(process.execPath, [fromRoot('scripts/demo.mjs')], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  process.on('exit', () => server.kill());
  const [address, browser] = await Promise.all([addressFrom(server.stdout), launch()]);
  after(() => {
    server.kill();
    return browser.close();
  });
  return { address, browser };
}
