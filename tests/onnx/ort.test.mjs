import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { engineInfo } from 'synor-tensor';
import { ort } from 'synor-tensor/onnx';
import { temporaryFolder } from '../js/io/files.mjs';
import { buildModels } from './support.mjs';

const { InferenceSession, Tensor } = ort;

const [arithmetic, halves, sequence, external] = buildModels([
  {
    graph:
      '(float[N,2] x, int64[1] n) => (float[N,2] y, int64[1] m) { y = Add(x, x) m = Add(n, n) }',
  },
  {
    graph:
      '(float16[2] x, bool[2] b) => (float16[2] y, bool[2] c) { y = Add(x, x) c = Identity(b) }',
  },
  { graph: '(float[1] x) => (seq(float[1]) y) { y = SequenceConstruct(x) }' },
  { graph: '(float[2] x) => (float[2] y) <float[2] w = ["location": "w.bin"]> { y = Add(x, w) }' },
]).map(({ bytes, error }) => (error ? assert.fail(error) : bytes));

const feeds = () => ({
  x: new Tensor('float32', [1, 2, 3, 4], [2, 2]),
  n: new Tensor('int64', [2n ** 53n + 1n]),
});
const plain = ({ type, dims, data }) => [type, dims, [...data]];
const DOUBLED = ['float32', [2, 2], [2, 4, 6, 8]];

describe('ort.Tensor', () => {
  it('shares a typed array, and takes its type from it', async () => {
    const data = Int32Array.of(1, 2, 3, 4);
    const tensor = new Tensor(data).reshape([2, 2]);
    assert.deepEqual(
      [tensor.type, tensor.dims, tensor.size, tensor.location],
      ['int32', [2, 2], 4, 'cpu'],
    );
    assert.equal(await tensor.getData(), data);
    tensor.dispose();
    assert.equal(tensor.location, 'none');
    assert.throws(() => tensor.data, { code: 'disposed' });
  });

  it('converts arrays', () => {
    assert.deepEqual(plain(new Tensor([true, false])), ['bool', [2], [1, 0]]);
    assert.deepEqual(plain(new Tensor('int64', [7], [])), ['int64', [], [7n]]);
    assert.deepEqual(plain(new Tensor('float32', [], [1, 0])), ['float32', [1, 0], []]);
    assert.equal(new Tensor(new Uint8ClampedArray(1)).type, 'uint8');
  });

  it('refuses what does not fit', () => {
    assert.throws(() => new Tensor('float32', [1, 2], [3]), /need 3 elements, not 2/);
    assert.throws(() => new Tensor('float32', [1], [-1, -1]), /must not be negative/);
    assert.throws(() => new Tensor('int64', new Int32Array(1)), /int64 needs a BigInt64Array/);
    assert.throws(() => new Tensor('string', ['a']), /must be one of float32.*not .string./);
    assert.throws(() => new Tensor([1, 2]), /cannot tell the type/);
  });
});

describe('ort.InferenceSession', () => {
  const folder = temporaryFolder();
  function saved(name, bytes) {
    fs.writeFileSync(path.join(folder, name), bytes);
    return path.join(folder, name);
  }

  it('is made from bytes, a part of a buffer, a path or a URL', async () => {
    const options = { executionProviders: ['wasm'], graphOptimizationLevel: 'all' };
    for (const args of [
      [arithmetic],
      [Uint8Array.from(arithmetic).buffer, options],
      [Uint8Array.of(9, ...arithmetic, 9).buffer, 1, arithmetic.length, options],
      [saved('model.onnx', arithmetic), options],
      [`data:application/octet-stream;base64,${arithmetic.toString('base64')}`],
    ]) {
      const { y, m } = await (await InferenceSession.create(...args)).run(feeds());
      assert.ok(y instanceof Tensor);
      assert.deepEqual([plain(y), plain(m)], [DOUBLED, ['int64', [1], [2n ** 54n + 2n]]]);
    }
  });

  it('takes external data as bytes, a Blob or a path, or finds it beside the model', async () => {
    const bytes = new Uint8Array(Float32Array.of(10, 20).buffer);
    const given = (data) => [external, { externalData: [{ path: './w.bin', data }] }];
    for (const args of [
      ...[bytes, bytes.buffer, new Blob([bytes]), saved('w.bin', bytes)].map(given),
      [saved('external.onnx', external), { externalData: ['w.bin'] }],
    ]) {
      const session = await InferenceSession.create(...args);
      const { y } = await session.run({ x: new Tensor('float32', [1, 2]) });
      assert.deepEqual([...y.data], [11, 22]);
    }
  });

  it('describes its inputs and outputs', async () => {
    const session = await InferenceSession.create(arithmetic);
    assert.deepEqual([...session.inputNames, ...session.outputNames], ['x', 'n', 'y', 'm']);
    assert.deepEqual(session.inputMetadata[0], {
      name: 'x',
      isTensor: true,
      type: 'float32',
      shape: ['N', 2],
    });
    const listing = await InferenceSession.create(sequence);
    assert.deepEqual(listing.outputMetadata, [{ name: 'y', isTensor: false }]);
    await assert.rejects(
      listing.run({ x: new Tensor('float32', [1]) }),
      /output 'y': it is no tensor/,
    );
  });

  it('tells fetches from options, and fills a given tensor', async () => {
    const session = await InferenceSession.create(arithmetic);
    const namesFor = async (...args) => Object.keys(await session.run(feeds(), ...args));
    assert.deepEqual(await namesFor(['m']), ['m']);
    assert.deepEqual(await namesFor({ y: null }, { tag: 'a' }), ['y']);
    assert.deepEqual(await namesFor({ logSeverityLevel: 2 }), ['y', 'm']);
    const y = new Tensor(new Float32Array(4), [2, 2]);
    assert.equal((await session.run(feeds(), { y })).y, y);
    assert.deepEqual(plain(y), DOUBLED);
    await assert.rejects(namesFor({ y: y.reshape([4]) }), /must be float32 of \[2,2\]/);
    await assert.rejects(namesFor(['z']), /no output .z./);
  });

  it('passes halves as their bits, and booleans as bytes', async () => {
    const session = await InferenceSession.create(halves);
    const x = new Tensor('float16', Uint16Array.of(0x3c00, 0xc000));
    const { y, c } = await session.run({ x, b: new Tensor([false, true]) });
    assert.ok(y.data instanceof (globalThis.Float16Array ?? Uint16Array));
    assert.deepEqual([...new Uint16Array(y.data.buffer)], [0x4000, 0xc400]);
    assert.deepEqual(plain(c), ['bool', [2], [0, 1]]);
  });

  it('names a wrong feed, holds nothing after a run, and stops once released', async () => {
    const session = await InferenceSession.create(arithmetic);
    await assert.rejects(
      session.run({ ...feeds(), x: [1, 2] }),
      /input 'x': expected an ort.Tensor/,
    );
    await assert.rejects(session.run({ x: feeds().x }), /input 'n' is missing/);
    const large = { ...feeds(), x: new Tensor(new Float32Array(2 ** 16), [2 ** 15, 2]) };
    await session.run(large);
    const before = engineInfo().residentBytes;
    for (let i = 0; i < 5; i++) await session.run(large);
    assert.ok(engineInfo().residentBytes <= before);
    await session.release();
    await assert.rejects(session.run(feeds()), { code: 'disposed' });
  });
});
