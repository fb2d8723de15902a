// loadModel's sources, and weights in other files.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { after, describe, it } from 'node:test';
import { pathToFileURL } from 'node:url';
import { engineInfo } from 'synor-tensor';
import { loadModel, readModel } from 'synor-tensor/onnx';
import { temporaryFolder } from '../js/io/files.mjs';
import {
  attribute,
  external,
  FLOAT,
  floats,
  message,
  model,
  modelOf,
  node,
  tensor,
} from './protos.mjs';

const ramp = (length) => Float32Array.from({ length }, (_, i) => i);
const [long, short] = [ramp(600_000), ramp(20_000)];
const whole = Buffer.concat([
  model({
    nodes: [
      node(
        'c = Constant()',
        attribute('value', { 5: tensor('', [short.length], FLOAT, floats(short)), 20: 4 }),
      ),
    ],
    weights: [
      tensor('a', [long.length], FLOAT, floats(long)),
      tensor('b', [2], FLOAT, floats([7, 8])),
    ],
    outputs: ['a', 'b', 'c'],
  }),
  message({ 6: 'A long description. '.repeat(5000) }),
]);

// The same outputs, out of order in one file and with a gap between, and in another with no length.
const location = 'w #1?.bin';
const files = { [location]: floats([7, 8, 0, ...long]), 'more/c.bin': floats(short) };
const split = model({
  weights: [
    external('a', [long.length], {
      location: `./${location}`,
      offset: 12,
      length: 4 * long.length,
    }),
    external('b', [2], { location, length: 8 }),
    external('c', [short.length], { location: 'more\\c.bin' }),
  ],
  outputs: ['a', 'b', 'c'],
});

function assertWeights(loaded) {
  const outputs = Object.values(loaded.run({})).map((output) => output.toTypedArray());
  assert.deepEqual(outputs, [long, Float32Array.of(7, 8), short]);
}

const root = temporaryFolder();

function save(name, bytes) {
  const file = path.join(root, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  if (typeof bytes === 'string') fs.symlinkSync(bytes, file);
  else fs.writeFileSync(file, bytes);
  return file;
}

const [wholePath, splitPath] = [save('model/whole.onnx', whole), save('model/split.onnx', split)];
for (const [name, bytes] of Object.entries(files)) save(`model/${name}`, bytes);

const server = createServer(({ url }, response) => {
  const file = path.join(root, decodeURIComponent(new URL(url, 'http://x').pathname));
  if (url === '/stalled') response.write(whole.subarray(0, 1_500_000));
  else if (fs.existsSync(file)) response.end(fs.readFileSync(file));
  else response.writeHead(404).end();
});
await once(server.listen(0, '127.0.0.1'), 'listening');
after(() => server.close().closeAllConnections());
const at = (route) => `http://127.0.0.1:${server.address().port}${route}`;

function inPieces(bytes, length) {
  const starts = Array.from({ length: Math.ceil(bytes.length / length) }, (_, i) => i * length);
  return new Response(ReadableStream.from(starts.map((i) => bytes.subarray(i, i + length))));
}

const splitBytes = [split, ...Object.values(files)].reduce((sum, { length }) => sum + length, 0);

for (const [name, source, total] of [
  ['a path', () => wholePath, whole.length],
  ['a Blob', () => new Blob([whole]), whole.length],
  ['a URL', () => new URL(at('/model/whole.onnx')), whole.length],
  ['a stream of unknown length', () => inPieces(whole, 4099), whole.length],
  ['the files beside a path', () => path.relative('.', splitPath), splitBytes],
  ['the files beside a file URL', () => pathToFileURL(splitPath), splitBytes],
  ['the files beside a URL with a query', () => at('/model/split.onnx?from=a/b'), splitBytes],
  ['the files beside a Response', () => fetch(at('/model/split.onnx')), splitBytes],
])
  it(`loads ${name}, with progress that ends at the total`, async () => {
    const reports = [];
    assertWeights(await loadModel(await source(), { onProgress: (each) => reports.push(each) }));
    assert.ok(reports.every(({ loaded }, i) => loaded >= (reports[i - 1]?.loaded ?? 0)));
    assert.deepEqual(reports.at(-1), { loaded: total, total });
  });

it('frees what it has read when it is aborted, or the file is cut off', async () => {
  const before = engineInfo().residentBytes;
  const controller = new AbortController();
  const onProgress = ({ loaded }) => loaded === 1_500_000 && controller.abort('enough');
  const loading = loadModel(at('/stalled'), { onProgress, signal: controller.signal });
  await assert.rejects(loading, (reason) => reason === 'enough');
  const cut = inPieces(whole.subarray(0, 2_485_000), 2 ** 16);
  await assert.rejects(loadModel(cut), { code: 'format', message: /^loadModel: .*truncated/ });
  assert.ok(engineInfo().residentBytes <= before);
});

it('names what it cannot read, and what is wrong with an argument', async () => {
  for (const [args, pattern] of [
    [[at('/none.onnx')], /^loadModel: .*none.onnx failed with status 404/],
    [[path.join(root, 'none.onnx')], /^loadModel: cannot read .*none.onnx/],
    [[whole], /^loadModel: expected a URL/],
    [[wholePath, { externalData: [] }], /externalData must be an object/],
    [[wholePath, { externalData: { w: 'w.bin' } }], /externalData\['w'\]: expected a Uint8Array/],
    [[save('alone/split.onnx', split)], /^loadModel: cannot read the external data 'w #1\?.bin'/],
    [[new Blob([split])], /weights in the file 'w #1\?.bin'; give its bytes in externalData/],
  ])
    await assert.rejects(loadModel(...args), { code: 'argument', message: pattern });
});

describe('external data', () => {
  const naming = (name, more) => modelOf(external('y', [1], { location: name, ...more }));

  it('may be given, under any spelling of its name', async () => {
    assertWeights(readModel(split, { externalData: files }));
    const externalData = { './more//c.bin': files['more/c.bin'].buffer };
    save(`partly/${location}`, files[location]);
    assertWeights(await loadModel(save('partly/split.onnx', split), { externalData }));
    assert.throws(() => readModel(split, { externalData }), { code: 'argument', message: /'w #1/ });
  });

  it('may be shared by tensors, but not overlap in part', () => {
    const read = (offset) => {
      const weights = [0, offset].map((from, i) =>
        external(`w${i}`, [10_000], { location, offset: from }),
      );
      return readModel(model({ weights, nodes: ['y = Add(w0, w1)'] }), { externalData: files });
    };
    assert.equal(read(0).run({}).y.get(1), 16);
    assert.throws(() => read(4), {
      code: 'format',
      message: /overlap of the tensors 'w0' and 'w1'/,
    });
  });

  it('must hold what the model claims', async () => {
    for (const [i, more] of [
      { offset: 1e14 },
      { length: 1e14 },
      { offset: 4 * short.length - 2 },
    ].entries()) {
      const bytes = naming('more/c.bin', more);
      const expected = {
        code: 'format',
        message: /external data 'more\/c.bin': the file is truncated/,
      };
      assert.throws(() => readModel(bytes, { externalData: files }), expected);
      await assert.rejects(loadModel(save(`model/claim${i}.onnx`, bytes)), expected);
    }
  });

  const outside = save('model-outside.bin', floats([1]));

  it("cannot be named outside the model's folder", async () => {
    const names = [
      '../model-outside.bin',
      'more/../../model-outside.bin',
      '..\\model-outside.bin',
      outside,
      `${pathToFileURL(outside)}`,
      at('/model-outside.bin'),
      '.',
      '',
    ];
    for (const [i, name] of names.entries()) {
      const file = save(`model/leaves${i}.onnx`, naming(name));
      for (const source of [file, at(`/model/leaves${i}.onnx`)])
        await assert.rejects(loadModel(source), {
          code: 'format',
          message: /not a file in the model's folder/,
        });
    }
    save('model/escaped.onnx', naming('%2e%2e/model-outside.bin'));
    await assert.rejects(loadModel(at('/model/escaped.onnx')), /status 404/);
  });

  it('cannot be reached by a link that leads out, nor be a folder', async () => {
    save('model/link.bin', outside);
    save('model/up', '..');
    for (const [i, name] of ['link.bin', 'up/model-outside.bin', 'more'].entries())
      await assert.rejects(loadModel(save(`model/linked${i}.onnx`, naming(name))), {
        code: 'format',
        message: /leads out of the folder|is not a file/,
      });
  });

  it('is found in a Hugging Face cache, where all files are links to blobs', async () => {
    save('cache/blobs/1', naming('w.bin'));
    save('cache/blobs/2', floats([5]));
    save('cache/snapshots/main/w.bin', '../../blobs/2');
    const loaded = await loadModel(save('cache/snapshots/main/model.onnx', '../../blobs/1'));
    assert.equal(loaded.run({}).y.item(), 5);
  });
});
