// What version 1 of the formats wrote still opens. The samples are never written again.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Tensor } from 'synor-tensor';
import { load } from 'synor-tensor/io';
import { QuantizedTensor } from 'synor-tensor/nn';

const sample = (name) => fs.readFileSync(new URL(`../fixtures/format-1/${name}`, import.meta.url));

/** Each tensor is named after its dtype. */
function assertWhole(tensors, count) {
  assert.equal(tensors.length, count);
  for (const [dtype, tensor] of tensors) {
    const values = dtype === 'bool' ? [0, 1, 1, 1, 1, 1] : [0, 1, 2, 3, 5, 7];
    assert.deepEqual(
      [tensor.dtype, tensor.shape, [...tensor.toTypedArray('fp64')]],
      [dtype, [2, 3], values],
    );
  }
}

test('payloads', () => {
  const payloads = Object.entries(JSON.parse(sample('payloads.json')));
  assertWhole(
    payloads.map(([dtype, payload]) => [dtype, Tensor.deserialize(payload)]),
    14,
  );
});

test('files', async () => {
  const open = (name) => load(new Blob([sample(name)]));
  assertWhole([['fp32', (await open('fp32.npy')).tensors.get('arr_0')]], 1);
  for (const name of ['stored.npz', 'compressed.npz'])
    assertWhole([...(await open(name)).tensors], 12);
  const { tensors, metadata } = await open('tensors.safetensors');
  assertWhole([...tensors], 13);
  assert.deepEqual(metadata, { step: '1' });
});

test('quantised bytes', () => {
  // Each block starts with the value that makes its scale 1.
  for (const [format, first] of Object.entries({ q8_0: 127, q4_0: -8 })) {
    const weight = QuantizedTensor.fromBytes(sample(`weight.${format}`), [2, 32], format);
    assert.ok(
      weight
        .dequantize()
        .flatten()
        .equals(Tensor.from(Array.from({ length: 64 }, (_, i) => (i % 32 ? (i % 15) - 7 : first)))),
    );
  }
});
