// The search page, with a made-up model from a mock hub. Chromium and Firefox both run these.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MINILM } from '../../examples/models/minilm.mjs';
import { ANSWERS } from '../models/mock-hub.mjs';
import { TINY_BERT } from '../models/tiny-bert.mjs';
import { until } from '../models/until.mjs';
import { visit } from './visit.mjs';

const WEIGHTS = 'model.safetensors';
const DOWNLOAD = '[name=download]';
const FOUND = 'The <b>kitten</b> naps on the sofa.';

async function assertFinds({ fill, see, read }) {
  await fill('#text', `Taxes are due in April. ${FOUND}\nThe train was late.`);
  await fill('#query', 'kitten sofa');
  await see('#matches [role=status]', /^Searched 3 sentences/);
  assert.equal((await read('.results li'))[0].slice('0.00'.length), FOUND);
}

const savedNames = (page) =>
  page.evaluate(async () => {
    const requests = await (await caches.open('models')).keys();
    return requests.map(({ url }) => url.split('/').at(-1)).sort();
  });

export function testSearchPage(demo) {
  const pageTest = (name, run) =>
    test(`search: ${name}`, async (t) => {
      const tab = await visit(t, demo);
      await tab.open('search.html');
      await run(tab);
    });

  pageTest('a bad download is reported and not kept, and the next try works', async (tab) => {
    const { hub, page, see } = tab;
    for (const [name, kind, message] of [
      ['config.json', 'html', /config\.json is not JSON/],
      ['tokenizer.json', 'short', /tokenizer\.json is not JSON/],
      ['tokenizer.json', 'otherJson', /Tokenizer.*Try again/],
      [WEIGHTS, 'html', /model\.safetensors.*HTML/],
      [WEIGHTS, 'cut', /cut short/],
      [WEIGHTS, 'short', /model\.safetensors.*bytes/],
      [WEIGHTS, 'down', /answered 503/],
    ]) {
      hub.answers = { [name]: ANSWERS[kind] };
      await page.click(DOWNLOAD);
      await see('#model .error', message);
      assert.deepEqual(await savedNames(page), [], kind);
    }
    hub.answers = {};
    await page.click(DOWNLOAD);
    await assertFinds(tab);
  });

  pageTest('a saved file that has gone bad is dropped', async (tab) => {
    const { hub, page, see } = tab;
    await page.evaluate(
      async (url) => (await caches.open('models')).put(url, new Response('<!doctype html>')),
      `${hub.origin}/${MINILM}/resolve/main/${WEIGHTS}`,
    );
    await tab.open('search.html');
    await see(DOWNLOAD, /saved/);
    await page.click(DOWNLOAD);
    await see('#model .error', /HTML/);
    await see(DOWNLOAD, /^Download/);
    await page.click(DOWNLOAD);
    await assertFinds(tab);
  });

  pageTest('a stalled download is made once, and Cancel ends it', async (tab) => {
    const { hub, page, see, read } = tab;
    for (const [name, kind] of [
      ['config.json', 'silence'],
      [WEIGHTS, 'stall'],
    ]) {
      Object.assign(hub, { answers: { [name]: ANSWERS[kind] }, downloads: [] });
      // Each driver has its own name for the count.
      await page.click(DOWNLOAD, { clickCount: 2, count: 2 });
      await until(() => hub.downloads.includes(name));
      await page.evaluate((selector) => document.querySelector(selector).click(), DOWNLOAD);
      await page.click('[name=cancel]');
      await see('#model [role=status]', /^Cancelled/);
      // After a redirect, Firefox hangs up only once more bytes come.
      await until(() => {
        for (const response of hub.open) response.write(Buffer.alloc(30_000));
        return hub.open.size;
      }, 0);
      assert.deepEqual(hub.downloads, [...new Set(hub.downloads)]);
      assert.deepEqual(await read('#model .error'), ['']);
    }
    hub.answers = {};
    await page.click(DOWNLOAD);
    await assertFinds(tab);
  });

  pageTest('after a reload, it says that the model is saved, and asks for nothing', async (tab) => {
    const { hub, page, see } = tab;
    await page.click(DOWNLOAD);
    await assertFinds(tab);
    assert.deepEqual(await savedNames(page), Object.keys(TINY_BERT).sort());
    hub.requests = [];
    await tab.open('search.html');
    await see('#model [role=status]', /saved in this browser/);
    await page.click(DOWNLOAD);
    await assertFinds(tab);
    assert.deepEqual(hub.requests, []);
  });

  pageTest('a folder that lacks a file can be picked again', async (tab) => {
    await tab.pick({ 'config.json': TINY_BERT['config.json'] });
    await tab.see('#model .error', /has no tokenizer\.json/);
    await tab.pick(TINY_BERT);
    await assertFinds(tab);
    assert.deepEqual(tab.hub.requests, []);
  });

  pageTest('results never stand under another text or query', async (tab) => {
    const { fill, see, read } = tab;
    await tab.pick(TINY_BERT);
    await assertFinds(tab);
    assert.equal(await fill('#query', 'train', '.results'), '');
    await see('.results li:first-child', /train/);
    const many = Array.from({ length: 500 }, (_, i) => `Clock number ${i} is late.`).join(' ');
    assert.equal(
      await fill('#text', many, '#matches :is([role=status], .results)'),
      'Reading your text…',
    );
    await until(() =>
      tab.page.evaluate(() => document.querySelector('#matches progress').value > 0),
    );
    assert.deepEqual(await read('.results li'), []);
    await assertFinds(tab);
    await fill('#query', ' ');
    await see('#matches [role=status]', /^Give some text/);
    assert.deepEqual(await read('.results li'), []);
  });

  pageTest('sentences are whole, however the text is wrapped', async (tab) => {
    await tab.pick(TINY_BERT);
    for (const [text, expected] of [
      [
        'We asked Dr. Lee about\nThe Clock, and Mrs.\nJ. R. Hill too. So did I. It was\r\n  late.',
        ['We asked Dr. Lee about The Clock, and Mrs. J. R. Hill too.', 'So did I.', 'It was late.'],
      ],
      [
        'A title\n\nDo this.\n1. Wind the\n   clock\n- Pay taxes',
        ['A title', 'Do this.', '1. Wind the clock', '- Pay taxes'],
      ],
      ['kitten\nsofa', ['kitten', 'sofa']],
      // It has more tokens than the model has positions.
      ['late '.repeat(100), ['late '.repeat(100).trim()]],
    ]) {
      await tab.fill('#text', text);
      const shown = async () =>
        (await tab.read('.results li')).map((row) => row.replace(/^-?\d\.\d\d/, ''));
      await until(async () => (await shown()).sort(), expected.sort());
    }
  });

  pageTest('on a phone, progress and errors are beside the button', async (tab) => {
    const { hub, page, see } = tab;
    const isOnScreen = (selector) =>
      page.evaluate((selector) => {
        const { top, bottom, right, height } = document
          .querySelector(selector)
          .getBoundingClientRect();
        return height > 1 && top >= 0 && bottom <= innerHeight && right <= innerWidth;
      }, selector);
    await tab.resize({ width: 320, height: 568 });
    await page.evaluate(
      (selector) => document.querySelector(selector).scrollIntoView(false),
      DOWNLOAD,
    );
    hub.answers[WEIGHTS] = ANSWERS.stall;
    await page.click(DOWNLOAD);
    await until(() => hub.downloads.includes(WEIGHTS));
    for (const selector of [DOWNLOAD, '[name=cancel]', '#model progress', '#model [role=status]'])
      await until(() => isOnScreen(selector));
    for (const response of hub.open) response.destroy();
    await see('#model .error', /Try again/);
    for (const selector of [DOWNLOAD, '#model .error'])
      assert.ok(await isOnScreen(selector), selector);
  });
}
