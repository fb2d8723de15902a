// The panels under slow, failed and repeated actions. Chromium and Firefox both run these.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Tensor } from 'synor-tensor';
import { writeNpy, writeNpz } from 'synor-tensor/io';
import { ANSWERS } from '../models/mock-hub.mjs';
import { until } from '../models/until.mjs';
import { visit } from './visit.mjs';

export function testPanels(demo) {
  const inspectorTest = (name, run) =>
    test(`inspector: ${name}`, async (t) => {
      const tab = await visit(t, demo);
      await tab.open();
      await tab.see('.facts', /\[48, 64\]/);
      await run(tab);
    });

  inspectorTest('the heat map misses no NaN or infinity', async ({ page, pick, see }) => {
    const tensor = Tensor.zeros([2000, 2001], 'fp16');
    tensor.slice(1003, 1005).assign(Tensor.scalar(NaN));
    tensor.slice(1999, 1).assign(Tensor.scalar(-Infinity));
    await pick({ 'large.npz': writeNpz({ tensor }, { compress: true }) });
    await see('.facts', /NaN1Infinite1$/);
    const blues = await page.evaluate(() => {
      const context = document.querySelector('#payload canvas').getContext('2d');
      const blue = (x, y) => context.getImageData(x, y, 1, 1).data[2];
      return [blue(125, 125), blue(128, 122), blue(0, 249), blue(130, 125)];
    });
    // Cyan, and wide enough to see; grey; and the middle of the ramp.
    assert.deepEqual(blues, [212, 212, 160, 62]);
  });

  inspectorTest('a number keeps every digit before its point', async ({ pick, see }) => {
    await pick({ 'a.npy': writeNpy(Tensor.from([123456.7], 'fp64')) });
    await see('.facts', /Mean123,457S/);
    await pick({ 'b.npy': writeNpy(Tensor.from([1.234567, 12345678901.2], 'fp64')) });
    await see('.facts', /Minimum1\.2346Maximum12,345,678,901M/);
  });

  inspectorTest('nothing stays of the last tensor, file or error', async (tab) => {
    const { page, pick, fill, see, read } = tab;
    const file = { 'two.npz': writeNpz({ first: Tensor.eye(3), second: Tensor.arange(5) }) };
    await pick(file);
    await see('.facts', /\[3, 3\]/);
    assert.equal(await fill('select', 'second', '.report'), '');
    await see('.facts', /\[5\]/);
    assert.equal(await fill('#payload-text', '{', '.report'), '');
    assert.deepEqual(await read('select'), []);
    await see('#payload .error', /not JSON/);
    assert.equal(await fill('#payload-text', '', '#payload .error'), '');

    await pick(file);
    await see('.facts', /\[3, 3\]/);
    await page.click('[value=masked]');
    await see('.facts', /\[16, 16\]/);
    assert.deepEqual(await read('select'), []);
    assert.doesNotMatch(
      await page.evaluate(() => document.querySelector('textarea').placeholder),
      /two/,
    );
  });

  /** Opens the page at the pond. `frames()` counts the frames asked for during ten repaints. */
  async function visitWaves(t, answers = {}) {
    const tab = await visit(t, demo);
    const { page } = tab;
    tab.site.answers = answers;
    await tab.open();
    await page.evaluate(() => {
      const { postMessage } = Worker.prototype;
      globalThis.asked = 0;
      Worker.prototype.postMessage = function (message) {
        if (message.name === 'waveFrame') globalThis.asked++;
        if (message.name !== globalThis.stalled || !message.name) postMessage.call(this, message);
      };
      document.querySelector('#waves').scrollIntoView();
    });
    const frames = () =>
      page.evaluate(async () => {
        const before = globalThis.asked;
        for (let i = 0; i < 10; i++) await new Promise(requestAnimationFrame);
        return globalThis.asked - before;
      });
    const seeFrames = (pattern) => until(async () => String(await frames()), pattern);
    // Unlike a real click, this scrolls nothing.
    const click = (selector) => page.evaluate((s) => document.querySelector(s).click(), selector);
    return { ...tab, frames, click, runs: () => seeFrames(/^[1-9]/), rests: () => seeFrames(/^0/) };
  }

  test('waves: the three ways agree, and each has a rate', async (t) => {
    const { see, read } = await visitWaves(t);
    await see('.agreement', /agree exactly/);
    const difference = Number((await read('.agreement'))[0].match(/within (.*)\.$/)[1]);
    assert.ok(difference > 0 && difference < 1e-5, `they differ by ${difference}`);
    assert.match((await read('.rates dd')).join(' '), /^(\d[\d,.]*( |$)){3}$/);
    assert.deepEqual(await read('#waves .error'), ['']);
  });

  test('waves: they rest when paused, hidden, off screen or benchmarking', async (t) => {
    const { page, click, frames, runs, rests, see } = await visitWaves(t);
    await runs();
    for (let i = 0; i < 5; i++) await click('[name=play]');
    assert.equal(await frames(), 0);
    for (let i = 0; i < 5; i++) await click('[name=play]');
    await runs();
    assert.ok((await frames()) <= 11, 'more than one loop runs');

    const hide = (value) =>
      page.evaluate((value) => {
        Object.defineProperty(document, 'hidden', { value, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      }, value);
    await hide(true);
    assert.equal(await frames(), 0);
    await hide(false);
    await runs();

    await page.evaluate(() => scrollTo(0, 0));
    await rests();
    await page.evaluate(() => document.querySelector('#waves').scrollIntoView());
    await runs();

    await page.evaluate(() => (globalThis.stalled = 'benchmark'));
    await click('[name=run]');
    await click('[name=calm]');
    assert.equal(await frames(), 0);
    await see('#waves [role=status]', /Waiting for the benchmark/);
    await click('[name=run]');
    await runs();

    // A frame that gets no answer is followed by no other.
    await page.evaluate(() => (globalThis.stalled = 'waveFrame'));
    await rests();
  });

  test('waves: a wrong answer stops them, and Play tries again', async (t) => {
    const wrongAtFirst = `import { plainStep as right } from './plain-wave.js?right';
      let calls = 0;
      export const plainStep = (...args) => calls++ && right(...args);`;
    const { click, frames, see, read } = await visitWaves(t, {
      'plain-wave.js': (response) =>
        response.writeHead(200, { 'Content-Type': 'text/javascript' }).end(wrongAtFirst),
    });
    await see('#waves .error', /compiled and plain waves differ/);
    assert.equal(await frames(), 0);
    assert.deepEqual(await read('[name=play]'), ['Play']);
    await click('[name=play]');
    await see('.agreement', /agree exactly/);
    assert.deepEqual(await read('#waves .error'), ['']);
  });

  test('digits: after a failed or stalled load, the next drawing tries again', async (t) => {
    const { site, page, open, see, read } = await visit(t, demo);
    site.answers['digits.json'] = ANSWERS.down;
    await open();
    await see('#digits .error', /did not load \(HTTP 503\)/);
    const asked = new Promise((resolve) => {
      site.answers['digits.json'] = resolve;
    });
    await page.click('[name=example]');
    await asked;
    assert.deepEqual(await read('#digits :is(.digit, .summary, .error)'), ['?', 'Reading…', '']);
    site.answers = {};
    await page.click('.pad');
    await see('#digits .digit', /\d/);
  });
}
