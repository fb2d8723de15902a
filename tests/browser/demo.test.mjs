// Drives the web example as a visitor would, served by the script behind `npm run demo`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Tensor } from 'synor-tensor';
import { writeNpy, writeNpz } from 'synor-tensor/io';
import { until } from '../models/until.mjs';
import { startDemo } from './demo.mjs';

const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };

// Polylines on a 100 × 100 pad, of several sizes and off its centre.
const DRAWINGS = {
  0: ['30,10 18,16 13,32 17,48 29,54 40,46 43,30 39,15 28,10'],
  1: ['80,15 79,50 80,88'],
  2: ['20,28 32,13 55,11 68,25 62,45 40,68 18,86 50,85 82,86'],
  4: ['42,12 22,58 76,58', '60,30 58,90'],
  7: ['58,58 86,58 76,76 69,94'],
};

const { address, browser } = await startDemo();

/** Runs `visit(page)` on the loaded page, which must log no error and ask no other origin. */
function pageTest(name, options, visit) {
  test(name, async (t) => {
    const page = await browser.newPage(options);
    t.after(() => page.close());
    page.setDefaultTimeout(60_000);
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('request', (request) => {
      if (new URL(request.url()).origin !== new URL(address).origin) faults.push(request.url());
    });
    await page.goto(address);
    await page.locator('.report').waitFor();
    await visit(page);
    assert.deepEqual(faults, []);
  });
}

const press = (within, name) => within.getByRole('button', { name, exact: true }).click();
const see = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor();

function mouseOf({ mouse }) {
  return async ([first, ...rest]) => {
    await mouse.move(first.x, first.y);
    await mouse.down();
    for (const { x, y } of rest) await mouse.move(x, y);
    await mouse.up();
  };
}

async function fingerOf(page) {
  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) =>
    devtools.send('Input.dispatchTouchEvent', { type, touchPoints });
  return async ([first, ...rest]) => {
    await touch('touchStart', first);
    for (const point of rest) await touch('touchMove', point);
    await touch('touchEnd');
  };
}

async function draw(page, stroke, digit) {
  await press(page.locator('#digits'), 'Clear');
  await see(page, '#digits .digit', '?');
  await page.locator('#digits .pad').scrollIntoViewIfNeeded();
  const box = await page.locator('#digits .pad').boundingBox();
  for (const line of DRAWINGS[digit]) {
    const points = line.split(' ').map((point) => point.split(',').map((value) => value / 100));
    await stroke(points.map(([x, y]) => ({ x: box.x + x * box.width, y: box.y + y * box.height })));
  }
  await see(page, '#digits .digit', String(digit));
}

const CLIPBOARD = { permissions: ['clipboard-read', 'clipboard-write'] };

async function paste(page, content) {
  const text = typeof content === 'string' ? content : JSON.stringify(content);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.getByLabel('Payload', { exact: true }).press('ControlOrMeta+v');
}

/** Pastes a tensor's payload, and checks these of the facts shown. */
async function assertFacts(page, tensor, expected) {
  await paste(page, tensor);
  await see(page, '.facts', `[${tensor.shape.join(', ')}]Dtype${tensor.dtype}`);
  const rows = await page
    .locator('.facts div')
    .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));
  const shown = Object.fromEntries(rows);
  for (const [name, text] of Object.entries(expected)) assert.equal(shown[name], text, name);
}

test('the server gives only the example, its data and the browser build', async () => {
  const get = (pathname) => fetch(new URL(pathname, address), { method: 'HEAD' });
  assert.equal(new URL(address).hostname, '127.0.0.1');
  assert.equal((await get('/')).url, address);
  for (const pathname of ['/examples/data/digits.json', '/dist/browser/index.js'])
    assert.equal((await get(pathname)).status, 200, pathname);
  for (const pathname of ['/package.json', '/dist/node/index.mjs', '..%2f..%2fpackage.json'])
    assert.equal((await get(pathname)).status, 404, pathname);
});

pageTest('the page names its kernels, and reads digits drawn by mouse', {}, async (page) => {
  await see(page, '#engine', 'relaxed SIMD');
  assert.equal(await page.evaluate(() => crossOriginIsolated), true);
  await see(page, '#digits .digit', '3');
  await page.locator('#digits').getByRole('button', { name: 'Example' }).focus();
  for (const digit of '726845091') {
    await page.keyboard.press('Enter');
    await see(page, '#digits .digit', digit);
  }
  for (const digit of Object.keys(DRAWINGS)) await draw(page, mouseOf(page), digit);
  assert.equal(await page.locator('.neighbours li:has(rect)').count(), 10);

  await press(page.locator('#digits'), 'Clear');
  await page.locator('#digits .pad').click();
  await see(page, '#digits .digit', /\d/);
});

pageTest('a phone draws by touch, and never scrolls sideways', PHONE, async (page) => {
  const assertFits = async () =>
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  await draw(page, await fingerOf(page), 2);
  await assertFits();
  await press(page, '64-bit integers');
  await see(page, '.facts', 'int64');
  await assertFits();
  const payload = { data: '', shape: [0], dtype: 'x'.repeat(300) };
  await page.locator('textarea').fill(JSON.stringify(payload));
  await see(page, '#payload .error', 'unknown dtype');
  await assertFits();
});

pageTest('the benchmark can be cancelled, and leaves the page responsive', {}, async (page) => {
  // Cancelling from inside the page cannot lose a race with the benchmark's end.
  await page.evaluate(() => {
    const button = document.querySelector('[name=run]');
    new MutationObserver((_, observer) => {
      if (!document.querySelector('progress').value) return;
      observer.disconnect();
      button.click();
    }).observe(document.querySelector('progress'), { attributes: true });
  });
  await press(page, 'Run benchmark');
  await see(page, '#benchmark [role=status]', 'Cancelled');

  // Counts, not times: a blocked page would see few steps, however fast the machine.
  const watcher = await page.evaluateHandle(() => {
    const seen = new Set();
    setInterval(() => seen.add(document.querySelector('progress').value), 10);
    return seen;
  });
  await press(page, 'Run benchmark');
  await press(page.locator('#digits'), 'Example');
  await see(page, '#digits .digit', '7');
  await see(page, '#benchmark [role=status]', 'Done');
  const steps = await watcher.evaluate((seen) => [...seen]);
  assert.ok(steps.length >= 20, `the page saw only ${steps.length} steps of progress`);
  assert.deepEqual(
    steps,
    steps.toSorted((a, b) => a - b),
  );
  assert.equal(await page.locator('progress').evaluate((bar) => bar.value), 1);
  assert.equal(await page.locator('.chart td', { hasText: /^\d+\.\d×$/ }).count(), 5);
});

const STILL = { reducedMotion: 'reduce' };

/** Waits for the pond's green at a point to pass `check`. Calm water has 68, and a crest more. */
const seeWater = (page, point, check) =>
  until(async () => {
    const green = await page.locator('.pond canvas').evaluate((canvas, [x, y]) => {
      const copy = new OffscreenCanvas(256, 256).getContext('2d');
      copy.drawImage(canvas, 0, 0);
      return copy.getImageData(x * 255, y * 255, 1, 1).data[1];
    }, point);
    return String(check(green));
  }, /true/);

for (const [name, options, pointerOf] of [
  ['mouse', STILL, mouseOf],
  ['finger', { ...STILL, ...PHONE }, fingerOf],
]) {
  pageTest(`a still pond is poked by ${name} and by keyboard`, options, async (page) => {
    const pond = page.locator('.pond');
    await see(page, '#waves [role=status]', 'Paused');
    await pond.scrollIntoViewIfNeeded();
    const box = await pond.boundingBox();
    const at = (x, y) => ({ x: box.x + x * box.width, y: box.y + y * box.height });
    await (await pointerOf(page))([at(0.2, 0.2), at(0.8, 0.2)]);
    for (const x of [0.2, 0.8]) await seeWater(page, [x, 0.2], (green) => green > 180);
    await press(page, 'Calm');
    await seeWater(page, [0.8, 0.2], (green) => green === 68);
    for (const key of ['ArrowDown', 'ArrowDown', 'ArrowLeft', 'Space']) await pond.press(key);
    await seeWater(page, [0.75, 0.3], (green) => green > 180);
    await press(page, 'Play');
    await seeWater(page, [0.75, 0.3], (green) => green < 68);
  });
}

pageTest('payloads of every kind are described', CLIPBOARD, async (page) => {
  const caption = () => page.locator('figcaption').textContent();

  await assertFacts(
    page,
    Tensor.from([
      [1, 2, 3],
      [4, 5, 6],
    ]),
    { Minimum: '1', Maximum: '6', Mean: '3.5', 'Standard deviation': '1.7078' },
  );
  const reds = await page.locator('#payload canvas').evaluate((canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return [...data].filter((_, i) => i % 4 === 0);
  });
  assert.equal(reds.length, 6);
  assert.ok(reds.every((red, i) => i === 0 || red > reds[i - 1]));

  await assertFacts(page, Tensor.from([1, NaN, -Infinity, 3], 'fp16'), {
    Mean: '2',
    NaN: '1',
    Infinite: '1',
  });
  assert.match(await caption(), /NaN is cyan/);
  await assertFacts(page, Tensor.from([NaN]), { Mean: undefined, NaN: '1' });
  await assertFacts(page, Tensor.from([0n, 2n ** 64n - 1n], 'uint64'), {
    Maximum: '18,446,744,073,709,551,615',
  });
  await assertFacts(page, Tensor.from([-1.5e308, 1.5e308], 'fp64'), {
    Mean: '0',
    'Standard deviation': '1.5e+308',
  });
  await assertFacts(page, Tensor.from([true, false], 'bool'), { Mean: '0.5' });
  await assertFacts(page, Tensor.scalar(-7, 'int8'), { Elements: '1', Minimum: '-7' });
  await assertFacts(page, Tensor.zeros([3, 0]), { Elements: '0', Mean: undefined });
  assert.equal(await page.locator('#payload canvas').isVisible(), false);
  await assertFacts(page, Tensor.zeros(new Array(8).fill(2)), { Elements: '256', Mean: '0' });
  assert.match(await caption(), /128 × 2/);

  await assertFacts(page, Tensor.arange(1e6).reshape([1000, 1000]), { Maximum: '999,999' });
  assert.match(await caption(), /sample of 250 × 250/);
  assert.equal(await page.locator('textarea').inputValue(), '');
});

pageTest('bad payloads get a clear error, and stay text', CLIPBOARD, async (page) => {
  for (const [payload, message] of [
    ['{"data": ', 'not JSON'],
    [{}, 'has no data'],
    [{ data: 'AA==', shape: [2], dtype: 'fp32' }, 'needs 8 bytes'],
    [{ data: '*A==', shape: [1], dtype: 'int8' }, 'not valid base64'],
    [{ data: 'AA==', shape: new Array(9).fill(1), dtype: 'int8' }, 'limit of 8 axes'],
    [{ data: 'AA==', shape: [1], dtype: '<b>bold</b>' }, '<b>bold</b>'],
  ]) {
    await paste(page, payload);
    await see(page, '#payload .error', message);
    assert.equal(await page.locator('.report').isVisible(), false);
  }
  await press(page, 'Masked scores');
  await see(page, '.facts', 'Infinite120');
  assert.equal(await page.locator('#payload .error').textContent(), '');
});

pageTest('files open when they are dropped or picked', {}, async (page) => {
  async function drop(name, bytes) {
    const dataTransfer = await page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(file.bytes)], file.name));
        return transfer;
      },
      { name, bytes: [...bytes] },
    );
    await page.dispatchEvent('h1', 'drop', { dataTransfer });
  }
  const arrays = { first: Tensor.eye(3), '<b>second</b>': Tensor.arange(5, 'int16') };
  await drop('arrays.npz', writeNpz(arrays, { compress: true }));
  await see(page, '.facts', '[3, 3]Dtypefp32');
  await page.getByLabel('Tensor', { exact: true }).selectOption({ label: '<b>second</b>' });
  await see(page, '.facts', '[5]Dtypeint16');

  await drop('page.npy', Buffer.from('<!doctype html><title>Not found</title>'));
  await see(page, '#payload .error', /page\.npy.*HTML/);

  const buffer = Buffer.from(writeNpy(Tensor.ones([2, 7], 'fp16')));
  await page.locator('[type=file]').setInputFiles({ name: 'ones.npy', mimeType: '', buffer });
  await see(page, '.facts', '[2, 7]Dtypefp16');
});

test('the page says so when its worker cannot load', async (t) => {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.route('**/worker.js', (route) => route.abort());
  await page.goto(address);
  await see(page, '#engine', 'The worker failed');
});
