import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { Tensor } from 'synor-tensor';
import { Tensor as SdkTensor } from 'synor-tensor/sdk';
import { size } from '../../bench/suites/size.mjs';
import { ENTRIES } from '../../scripts/lib/entries.mjs';

const require = createRequire(import.meta.url);

for (const { name, specifier } of ENTRIES) {
  test(`${specifier} has the very same exports by import and require, and as many in browsers`, async () => {
    const [imported, required] = [await import(specifier), require(specifier)];
    assert.ok(Object.keys(imported).length > 0);
    assert.deepEqual(Object.keys(imported).sort(), Object.keys(required).sort());
    for (const [key, value] of Object.entries(imported)) assert.equal(value, required[key], key);
    assert.deepEqual(
      Object.keys(await import(`../../dist/browser/${name}.js`)),
      Object.keys(imported),
    );
  });
}

test('the SDK entry gives the same class', () => {
  assert.equal(SdkTensor, Tensor);
});

test('the classes keep their names', async () => {
  for (const entry of [await import('synor-tensor'), await import('../../dist/browser/index.js')]) {
    assert.equal(entry.Tensor.name, 'Tensor');
    assert.equal(entry.TensorError.name, 'TensorError');
  }
});

test('the entries are within their size budgets', () => {
  assert.deepEqual(
    size.run().verdicts.filter(({ met }) => !met),
    [],
  );
});

test('a tensor from another copy of the library is refused as such', async () => {
  const other = await import('../../dist/browser/index.js');
  assert.throws(() => Tensor.ones([2]).add(other.Tensor.ones([2])), /another copy of this one/);
});
