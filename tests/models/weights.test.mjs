import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from 'synor-tensor/io';
import { modelFile } from '../../examples/models/files.mjs';
import { describeFile, readInPython } from '../js/io/files.mjs';

test("every tensor of all-MiniLM-L6-v2 is as Python's reader gives it", async () => {
  const file = await modelFile('sentence-transformers/all-MiniLM-L6-v2', 'model.safetensors');
  const [expected] = readInPython([file]);
  assert.equal(Object.keys(expected.tensors).length, 104);
  assert.deepEqual(describeFile(await load(file)), expected);
});
