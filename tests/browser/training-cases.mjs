// The training panel, also under slow, failed and repeated actions.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ANSWERS } from '../models/mock-hub.mjs';
import { visit } from './visit.mjs';

const UNTRAINED = ['?', 'Train the network, and it will read your drawing.'];

async function visitTraining(t, demo) {
  const tab = await visit(t, demo);
  const { page } = tab;
  await tab.open();
  const within = (selector) => `#training :is(${selector})`;
  return {
    page,
    site: tab.site,
    read: (selector) => tab.read(within(selector)),
    see: (selector, pattern) => tab.see(within(selector), pattern),
    press: (name) => page.click(within(`[name=${name}]`)),

    /** The line's height at each epoch. A greater one is lower down. */
    heights: () =>
      page.evaluate(() =>
        [...document.querySelector('.losses polyline').points].slice(1).map(({ y }) => y),
      ),

    /** Stopping from inside the page cannot lose a race with the run's end. */
    stopAt: (epoch) =>
      page.evaluate((epoch) => {
        const figures = document.querySelector('.figures');
        new MutationObserver((_, observer) => {
          if (!figures.textContent.startsWith(`Epoch ${epoch} `)) return;
          observer.disconnect();
          document.querySelector('[name=train]').click();
        }).observe(figures, { childList: true });
      }, epoch),

    /** Draws one stroke, through points that are shares of the pad's side. */
    async draw(points) {
      const { x, y, width } = await page.evaluate(() => {
        const pad = document.querySelector('#training .pad');
        pad.scrollIntoView({ block: 'center' });
        return pad.getBoundingClientRect().toJSON();
      });
      for (const [i, [across, down]] of points.entries()) {
        await page.mouse.move(x + across * width, y + down * width);
        if (i === 0) await page.mouse.down();
      }
      await page.mouse.up();
    },
  };
}

export function testTraining(demo) {
  test('training: the loss falls, and the network then reads a drawing', async (t) => {
    const { press, see, read, heights, draw } = await visitTraining(t, demo);
    assert.deepEqual(await read('.digit, .summary'), UNTRAINED);
    await press('train');
    await see('.state', /^Done/);
    const [figures] = await read('.figures');
    assert.ok(Number(figures.match(/([\d.]+)%/)[1]) >= 96, figures);
    const line = await heights();
    assert.equal(line.length, Number(figures.match(/of (\d+)/)[1]));
    assert.ok(line[0] < line[4] && line[4] < line.at(-1), `the line is at ${line}`);

    await see('.digit', /3/);
    await press('clear');
    assert.deepEqual(await read('.digit, .summary'), ['?', 'Waiting for a drawing.']);
    await draw([
      [0.2, 0.28],
      [0.32, 0.13],
      [0.55, 0.11],
      [0.68, 0.25],
      [0.62, 0.45],
      [0.18, 0.86],
      [0.82, 0.86],
    ]);
    await see('.digit', /2/);
    assert.deepEqual(await read('[name=train], .error'), ['Train', '']);
  });

  test('training: a stopped network still reads, and the next run starts afresh', async (t) => {
    const { page, press, see, read, heights, stopAt } = await visitTraining(t, demo);
    await stopAt(3);
    await press('train');
    await see('.state', /^Stopped/);
    await press('example');
    await see('.summary', /chance of \d+%/);
    assert.equal((await heights()).length, 3);

    await stopAt(1);
    await page.evaluate(async () => {
      for (let i = 0; i < 5; i++) {
        document.querySelector('[name=train]').click();
        await new Promise((resolve) => setTimeout(resolve));
      }
    });
    await see('.state, .figures', /^Stopped\.\nEpoch 1 /);
    assert.equal((await heights()).length, 1);
    assert.deepEqual(await read('[name=train], .error'), ['Train', '']);
  });

  test('training: after a failed or stalled load, Train tries again', async (t) => {
    const { site, press, see, read, stopAt } = await visitTraining(t, demo);
    for (const [file, message] of [
      ['worker.js', /The worker failed/],
      ['digits.json', /did not load \(HTTP 503\)/],
    ]) {
      site.answers = { [file]: ANSWERS.down };
      await press('train');
      await see('.error', message);
    }
    const asked = new Promise((resolve) => {
      site.answers = { 'digits.json': resolve };
    });
    await press('train');
    await asked;
    assert.deepEqual(await read('[name=train], .state, .error'), ['Stop', 'Loading…', '']);
    await press('train');
    await see('.state', /^Stopped/);
    assert.deepEqual(await read('.digit, .summary'), UNTRAINED);

    site.answers = {};
    await stopAt(1);
    await press('train');
    await see('.digit', /\d/);
  });
}
