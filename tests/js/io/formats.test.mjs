import assert from 'node:assert/strict';
import { constants } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { seed, Tensor, TensorError } from 'synor-tensor';
import * as io from 'synor-tensor/io';
import { assertFails } from '../support/assertions.mjs';
import { DTYPES, INFO } from '../support/dtypes.mjs';
import { createRandom } from '../support/random.mjs';
import { sizeOf } from '../support/reference.mjs';
import { describeFile, makeFiles, readInPython, safetensorsOf, temporaryFolder } from './files.mjs';

const { good, bad, mixed } = makeFiles();
const READERS = {
  '.npy': (bytes) => ({ tensors: new Map([['arr_0', io.readNpy(bytes)]]) }),
  '.npz': (bytes) => ({ tensors: io.readNpz(bytes) }),
  '.safetensors': io.readSafetensors,
};
const read = (file, bytes = fs.readFileSync(file)) =>
  (READERS[path.extname(file)] ?? io.readNpz)(bytes);
const entry = (dtype, shape, ...offsets) => ({ dtype, shape, data_offsets: offsets });

describe('reading', () => {
  it('agrees with Python on every file, in memory at an odd offset and through load', async () => {
    const files = Object.values(good);
    assert.ok(files.length > 180);
    for (const [i, expected] of readInPython(files).entries()) {
      const shifted = Buffer.concat([
        Buffer.of(0),
        fs.readFileSync(files[i]),
        Buffer.of(0),
      ]).subarray(1, -1);
      assert.deepEqual(describeFile(read(files[i], shifted)), expected, files[i]);
      assert.deepEqual(describeFile(await io.load(files[i])), expected, files[i]);
    }
  });

  it('reads unaligned safetensors, listed in any order, and keeps no hold on the input', () => {
    const header = `${JSON.stringify({ f: entry('F32', [1], 1, 5), __metadata__: null, u: entry('U8', [1], 0, 1) })} `;
    const file = new Uint8Array(safetensorsOf(header, [7, 0, 0, 0xc0, 0x3f]));
    const { tensors, metadata } = io.readSafetensors(file.buffer);
    file.fill(0);
    assert.deepEqual(
      [...tensors].map(([name, tensor]) => [name, tensor.item()]),
      [
        ['f', 1.5],
        ['u', 7],
      ],
    );
    assert.deepEqual(metadata, {});
  });

  const skip = constants.MAX_LENGTH <= 2 ** 32 && 'needs arrays of over 4 GiB';
  it('reads an archive whose directory is past 4 GiB', { skip }, () => {
    const small = fs.readFileSync(good['zip64.npz']);
    // The zip64 end record gives the directory's offset, and the locator gives the record's.
    const [directoryField, recordField] = [small.length - 50, small.length - 34];
    const directory = small.readUint32LE(directoryField);
    for (const field of [directoryField, recordField]) small.writeUint32LE(1, field + 4);
    // The gap is never touched, so it takes no memory.
    const large = new Uint8Array(2 ** 32 + small.length);
    large.set(small.subarray(0, directory));
    large.set(small.subarray(directory), 2 ** 32 + directory);
    assert.deepEqual([describeFile(read('large.npz', large))], readInPython([good['zip64.npz']]));
  });

  it('skips what macOS adds to an archive', () => {
    const one = Tensor.ones([1]);
    const archive = io.writeNpz({ 'a/w': one, '__MACOSX/a/._w': one, '__MACOSX/._a': one });
    assert.deepEqual([...io.readNpz(archive).keys()], ['a/w']);
  });

  it('gives contiguous tensors, and bools of only 0 and 1', () => {
    assert.ok(io.readNpy(fs.readFileSync(good['long.npy'])).isContiguous);
    const { tensors } = io.readSafetensors(
      safetensorsOf({ b: entry('BOOL', [2], 0, 2) }, [255, 0]),
    );
    assert.equal(tensors.get('b').sum().item(), 1);
  });
});

describe('foreign entries', () => {
  const bytesOf = (name) => fs.readFileSync(mixed[name]);

  for (const name of ['stored.npz', 'deflated.npz', 'sparse.npz', 'all.safetensors']) {
    it(`${name} gives the tensors that Python reads, and an error for each other name`, async () => {
      const [expected] = readInPython([mixed[name]]);
      const sources = [mixed[name], new Response(bytesOf(name))];
      for (const file of [
        read(mixed[name]),
        ...(await Promise.all(sources.map((source) => io.load(source)))),
      ]) {
        assert.deepEqual(describeFile(file), expected);
        for (const [key, reason] of file.skipped ?? file.tensors.skipped) {
          assert.ok(reason.includes(key === 'format' ? 'text' : key), `${key}: ${reason}`);
          assert.equal(file.tensors.has(key), false);
          assertFails(() => file.tensors.get(key), 'format', `'${key}'`, reason);
        }
        assert.equal(file.tensors.get('absent'), undefined);
      }
    });
  }

  it('are all of the other dtypes, however NumPy spells them', () => {
    const arrays = io.readNpz(bytesOf('spellings.npz'));
    assert.deepEqual([...arrays.keys()], []);
    assert.match(arrays.skipped.get('>G'), /complex long doubles/);
    const unknown = [...arrays.skipped].filter(([, reason]) => reason.includes('unknown'));
    assert.deepEqual(
      unknown.filter(([descr]) => !/V|void/.test(descr)),
      [],
    );
  });

  it('may have any safetensors dtype, but may not be cut short', async () => {
    const file = safetensorsOf(
      { a: entry('F4', [2], 0, 1), b: entry('U8', [], 1, 2), c: entry('constructor', [1], 2, 4) },
      [1, 2, 3, 4],
    );
    const { tensors, skipped } = io.readSafetensors(file);
    assert.equal(tensors.get('b').item(), 2);
    assert.match([...skipped].join(), /^a,.*8 bits.*c,.*unknown/);
    await assert.rejects(io.load(new Response(file.subarray(0, -1))), /truncated/);
  });

  it('are an error in `only`, and otherwise are not looked at', () => {
    const bytes = bytesOf('stored.npz');
    const arrays = io.readNpz(bytes, { only: ['x'] });
    assert.deepEqual([[...arrays.keys()], arrays.skipped.size], [['x'], 0]);
    assert.equal(arrays.get('text'), undefined);
    for (const name of ['text', 'not an npy'])
      assertFails(() => io.readNpz(bytes, { only: ['x', name] }), 'format', name);
    assertFails(() => io.readNpz(bytes, { only: ['w'] }), 'argument', "no ['w']", "'text.npy'");
  });

  it('are not what a damaged header is taken for', () => {
    const bytes = Buffer.from(io.writeNpz({ a: Tensor.ones([2]) }));
    bytes.write('<U4', bytes.indexOf('<f4'));
    assertFails(() => io.readNpz(bytes), 'format', 'checksum');
  });

  it('leave results deeply equal to plain ones', async () => {
    const [none, arrays] = [io.writeSafetensors({}), io.readNpz(bytesOf('sparse.npz'))];
    for (const file of [io.readSafetensors(none), await io.load(new Blob([none]))]) {
      assert.deepEqual(file, { tensors: new Map(), metadata: {} });
      assert.deepEqual(file.skipped, new Map());
    }
    assert.deepEqual(arrays, new Map(arrays));
  });

  it('do not count towards maxExpandedBytes, and nor does what `only` leaves out', async () => {
    const options = { maxExpandedBytes: 50_000 };
    assert.equal(io.readNpz(bytesOf('deflated.npz'), options).size, 3);
    assert.equal((await io.load(mixed['deflated.npz'], options)).tensors.size, 3);
    const bytes = fs.readFileSync(good['deflated.npz']);
    assert.equal(io.readNpz(bytes, { ...options, only: ['7'] }).size, 1);
    assertFails(() => io.readNpz(bytes, { ...options, only: ['arr_0'] }), 'format', 'limit');
  });

  it('cost one look at each name in `only`', () => {
    const [names, one] = [Array.from({ length: 20_000 }, (_, i) => `t${i}`), Tensor.ones([1])];
    const bytes = io.writeNpz(new Map(names.map((name) => [name, one])));
    let reads = 0;
    const only = new Proxy(names, {
      get(target, key) {
        assert.ok(++reads < 10 * names.length, 'the names are searched for each entry');
        return target[key];
      },
    });
    assert.deepEqual([...io.readNpz(bytes, { only }).keys()], names);
  });
});

describe('writing', () => {
  const random = createRandom(3);
  function anyView(dtype) {
    const shape = random.ints(random.int(0, 4), random.int(0, 5) ? 1 : 0, 4);
    const width = { complex64: 8, complex128: 16 }[dtype] ?? INFO[dtype].bytes;
    const bytes = Uint8Array.from(random.ints(sizeOf(shape) * width, 0, 255));
    const tensor = Tensor.fromBytes(bytes, shape, dtype);
    const views = [
      tensor,
      tensor.T,
      tensor.flip(),
      tensor.unsqueeze(0).slice('...', '::2'),
      tensor.expand([2, ...shape]),
    ];
    return random.pick(views);
  }
  const names = ['__proto__', '"q"', 'a/b', 'é☃', '12', ''];
  const sample = (dtypes) =>
    new Map(
      dtypes.flatMap((dtype) =>
        names.map((name, i) => [dtype === 'fp32' ? name : `${dtype}.${i}`, anyView(dtype)]),
      ),
    );
  const inSafetensors = [...DTYPES.filter((dtype) => dtype !== 'int4'), 'complex64'];
  const inNumpy = [...inSafetensors.filter((dtype) => dtype !== 'bf16'), 'complex128'];

  it('gives files that Python and we read back bit for bit, from any view', () => {
    const cases = [...sample(inNumpy).values()].map((tensor) => [
      '.npy',
      io.writeNpy(tensor),
      { tensors: [['arr_0', tensor]] },
    ]);
    for (let round = 0; round < 6; round++) {
      const [arrays, tensors, metadata] = [
        sample(inNumpy),
        sample(inSafetensors),
        round ? JSON.parse('{"__proto__":"é"}') : undefined,
      ];
      const given = (map) => (round % 2 ? map : Object.fromEntries(map));
      cases.push([
        '.npz',
        io.writeNpz(given(arrays), { compress: round < 3 }),
        { tensors: arrays },
      ]);
      cases.push([
        '.safetensors',
        io.writeSafetensors(given(tensors), metadata),
        { tensors, metadata },
      ]);
    }
    const folder = temporaryFolder();
    const files = cases.map(([extension], i) => path.join(folder, i + extension));
    for (const [i, file] of files.entries()) fs.writeFileSync(file, cases[i][1]);
    const expected = cases.map(([, , contents]) => describeFile(contents));
    assert.deepEqual(readInPython(files), expected);
    assert.deepEqual(
      files.map((file) => describeFile(read(file))),
      expected,
    );
  });

  it('names the conversion for a dtype that a format lacks, and refuses what it cannot name', () => {
    const one = Tensor.ones([1]);
    assertFails(
      () => io.writeNpy(one.to('bf16')),
      'dtype',
      "writeNpy: npy has no bf16; convert with to('fp32')",
    );
    assertFails(() => io.writeNpz({ w: one.to('int4') }), 'dtype', "'w'", "to('int8')");
    assertFails(() => io.writeSafetensors({ w: one.to('int4') }), 'dtype', "to('int8')");
    assertFails(() => io.writeSafetensors({ w: one.to('complex128') }), 'dtype', "to('complex64')");
    assertFails(() => io.writeSafetensors({ __metadata__: one }), 'argument', 'reserves');
    assertFails(() => io.writeSafetensors({ one }, { step: 3 }), 'argument', 'must be a string');
    assertFails(() => io.writeSafetensors({ '\ud800': one }), 'argument', 'surrogate');
    assertFails(() => io.writeNpz({ 'a\0b': one }), 'argument', 'cannot hold the name');
    for (const write of [io.writeNpz, io.writeSafetensors]) {
      const named = new Map([['one', one]]);
      for (const wrong of [one, named.entries(), Promise.resolve(named), new Set([one])])
        assertFails(() => write(wrong), 'argument', 'by name');
      assertFails(() => write({ a: [1] }), 'argument', 'expected a Tensor');
    }
  });
});

describe('bad files', () => {
  for (const [name, file] of Object.entries(bad)) {
    it(`${name} names its cause`, async () => {
      const cause = new RegExp(`: .*${name.split('.')[0]}`);
      assertFails(() => read(file), 'format', cause);
      await assert.rejects(io.load(new Blob([fs.readFileSync(file)])), {
        code: 'format',
        message: cause,
      });
    });
  }

  it('says what came in place of the file', () => {
    const impostors = {
      'Git LFS pointer': 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n',
      HTML: '\ufeff\n<!DOCTYPE html><title>404</title>',
      JSON: '{"error":"Repository not found"}',
      empty: '',
    };
    for (const [cause, text] of Object.entries(impostors)) {
      for (const reader of Object.values(READERS))
        assertFails(() => reader(Buffer.from(text)), 'format', cause);
    }
    assertFails(() => io.readNpy(fs.readFileSync(good['small.npz'])), 'format', 'use readNpz');
    assertFails(() => io.readNpy('weights.npy'), 'argument', 'expected a Uint8Array');
  });

  it('refuses safetensors headers that disagree with the data', () => {
    for (const [cause, header] of Object.entries({
      overlap: { a: entry('U8', [3], 0, 3), b: entry('U8', [2], 2, 4) },
      gap: { a: entry('U8', [3], 1, 4) },
      'out of range': { a: entry('U8', [2 ** 40], 0, 2 ** 40) },
      'needs 8 bytes': { a: entry('F32', [2], 0, 4) },
      'goes on': { a: entry('U8', [3], 0, 3) },
      'in order': { a: entry('F8_E4M3', [4], 4, 0) },
      truncated: { a: entry('F8_E4M3', [5], 0, 5) },
      damaged: { a: entry('U8', [-4], 0, 4) },
      JSON: '{"a":',
    })) {
      assertFails(() => io.readSafetensors(safetensorsOf(header, [1, 2, 3, 4])), 'format', cause);
    }
  });

  it('refuses false claims and large expansions before allocating', () => {
    const npy = Buffer.from(
      Buffer.from(io.writeNpy(Tensor.ones([1])))
        .toString('latin1')
        .replace('(1,), }        ', '(500000000,), }'),
      'latin1',
    );
    const archive = fs.readFileSync(good['deflated.npz']);
    const before = process.memoryUsage().arrayBuffers;
    assertFails(() => io.readNpy(npy), 'format', 'truncated', '2000000000 bytes');
    assertFails(() => io.readSafetensors(safetensorsOf('{}').fill(5, 0, 4)), 'format', 'truncated');
    assertFails(() => io.readNpz(archive, { maxExpandedBytes: 1e6 }), 'format', 'maxExpandedBytes');
    assert.ok(process.memoryUsage().arrayBuffers < before + 1e6);
  });

  for (const name of ['float32-4-fortran.npy', 'small.npz', 'small.safetensors']) {
    const whole = fs.readFileSync(good[name]);

    it(`${name} is truncated wherever it is cut`, () => {
      for (let length = 1; length < whole.length; length++) {
        assertFails(() => read(name, whole.subarray(0, length)), 'format', 'truncated');
      }
    });

    it(`${name} gives tensors or a TensorError however it is mutated`, () => {
      const random = createRandom(11);
      const original = describeFile(read(name, whole)).tensors;
      for (let round = 0; round < 3000; round++) {
        const bytes = Buffer.from(whole);
        for (let edits = random.int(1, 3); edits; edits--) {
          bytes[random.int(0, bytes.length - 1)] = random.pick([
            0,
            255,
            random.int(0, 255),
            random.int(48, 57),
            random.pick(whole),
          ]);
        }
        const result = orTensorError(() => read(name, bytes));
        // An archive has checksums, so whatever it gives must be right.
        for (const found of result && name.endsWith('.npz')
          ? Object.values(describeFile(result).tensors)
          : []) {
          assert.ok(Object.values(original).some((known) => String(known) === String(found)));
        }
      }
    });
  }

  it('deserialize gives a tensor or a TensorError however its payload is mutated', () => {
    const random = createRandom(12);
    const odd = [
      null,
      0,
      -1,
      1.5,
      2 ** 40,
      '',
      'A',
      '====',
      'é',
      [],
      [[]],
      [-1],
      [2 ** 31, 2 ** 31],
      [0],
      {},
      true,
      ...DTYPES,
    ];
    seed(1);
    for (let round = 0; round < 3000; round++) {
      const payload = Tensor.random(
        random.ints(random.int(0, 3), 0, 3),
        random.pick(DTYPES),
      ).serialize();
      const at = random.int(0, payload.data.length);
      if (round % 2) payload[random.pick(Object.keys(payload))] = random.pick(odd);
      else
        payload.data =
          payload.data.slice(0, at) +
          String.fromCharCode(random.int(0, 300)) +
          payload.data.slice(at + random.int(0, 4));
      const tensor = orTensorError(() => Tensor.deserialize(payload));
      if (tensor) assert.equal(tensor.toTypedArray().length, sizeOf(payload.shape));
    }
  });
});

function orTensorError(action) {
  try {
    return action();
  } catch (error) {
    assert.ok(error instanceof TensorError, error.stack);
    return undefined;
  }
}
