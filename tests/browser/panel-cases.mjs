// The panels under slow, failed and repeated actions. Chromium and Firefox both run these.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Tensor } from 'synor-tensor';
import { writeNpy, writeNpz } from 'synor-tensor/io';
import { ANSWERS } from '../models/mock-hub.mjs';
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
      const context = document.querySelector('canvas').getContext('2d');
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
    assert.deepEqual(await read('.digit, .summary, #digits .error'), ['?', 'Reading…', '']);
    site.answers = {};
    await page.click('.pad');
    await see('.digit', /\d/);
  });
}
