import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { engineInfo, Tensor } from 'synor-tensor';
import { operations, runJob } from 'synor-tensor/jobs';
import * as nn from 'synor-tensor/nn';
import { assertFails } from '../support/assertions.mjs';

const payload = (values, dtype) => Tensor.from(values, dtype).serialize();
const matrix = payload([
  [1, 2],
  [3, 4],
]);

function valuesOf(op, inputs, ...args) {
  const result = runJob(JSON.parse(JSON.stringify({ op, inputs, args })));
  assert.deepEqual(JSON.parse(JSON.stringify(result)), result);
  assert.ok(result.elapsedMs >= 0);
  return result.outputs.map((output) => Tensor.deserialize(output).toArray());
}

describe('runJob', () => {
  it('runs methods, statics and joins, from JSON to JSON', () => {
    assert.deepEqual(valuesOf('matmul', [matrix, matrix]), [
      [
        [7, 10],
        [15, 22],
      ],
    ]);
    assert.deepEqual(valuesOf('sum', [matrix], 0, { keepDims: true }), [[[4, 6]]]);
    assert.deepEqual(valuesOf('slice', [matrix], '::-1', { stop: 1 }), [[[3], [1]]]);
    assert.deepEqual(valuesOf('arange', [], 3), [[0, 1, 2]]);
    assert.deepEqual(valuesOf('concat', [matrix, matrix], 1), [
      [
        [1, 2, 1, 2],
        [3, 4, 3, 4],
      ],
    ]);
  });

  it('gives several outputs, and booleans as tensors', () => {
    assert.deepEqual(valuesOf('topk', [payload([5, 9, 7])], 2), [
      [9, 7],
      [1, 2],
    ]);
    assert.deepEqual(valuesOf('split', [payload([5, 9])], 2), [[5], [9]]);
    assert.deepEqual(valuesOf('equals', [matrix, matrix]), [1]);
  });

  it('reads what JSON cannot hold, and inputs in any place', () => {
    assert.deepEqual(valuesOf('full', [], [], { $number: '-Infinity' }), [-Infinity]);
    assert.deepEqual(valuesOf('scalar', [], { $bigint: '18446744073709551615' }, 'uint64'), [
      2n ** 64n - 1n,
    ]);
    assert.deepEqual(valuesOf('where', [payload([1, 0]), payload([5, 6])], 0, { $input: 1 }), [
      [0, 6],
    ]);
    for (const bad of [{ $number: '1' }, { $bigint: '1e3' }, { $input: 1 }, { $input: 'length' }]) {
      assertFails(() => valuesOf('add', [matrix], bad), 'argument', 'job: cannot read');
    }
  });

  it('offers every member of Tensor that computes a tensor', () => {
    const others =
      `constructor length name prototype from fromBytes deserialize size ndim byteSize strides
      isContiguous T mT get set item toArray toTypedArray toBytes borrow serialize toJSON toString assign
      fill dispose keep`.split(/\s+/);
    const members = [Tensor, Tensor.prototype].flatMap(Object.getOwnPropertyNames);
    assert.deepEqual(
      members.filter((name) => !operations.includes(name) && !others.includes(name)),
      [],
    );
  });

  it('runs every layer, and takes quantized weights as bytes', () => {
    const missing = Object.keys(nn).filter((name) => !operations.includes(name));
    assert.deepEqual(missing, ['QuantizedTensor']);
    assert.deepEqual(valuesOf('softmax', [payload([3, 3])]), [[0.5, 0.5]]);
    const [weight, x] = [Tensor.full([2, 32], -4), Tensor.full([32], 127)].map((a) =>
      a.serialize(),
    );
    const [bytes] = runJob({ op: 'quantize', inputs: [weight], args: ['q4_0'] }).outputs;
    assert.deepEqual([bytes.dtype, bytes.shape], ['uint8', [2, 18]]);
    assert.deepEqual(valuesOf('linear', [x, bytes], { $q4_0: 1 }), [[-16256, -16256]]);
    assert.deepEqual(runJob({ op: 'dequantize', inputs: [bytes], args: [{ $q4_0: 0 }] }).outputs, [
      weight,
    ]);
    assertFails(() => valuesOf('linear', [x, bytes], { $q8_0: 1 }), 'shape', 'blocks of 34 bytes');
  });

  it('runs nothing that is not listed', () => {
    for (const op of [
      'constructor',
      '__proto__',
      'dispose',
      'borrow',
      'toString',
      ['add'],
      undefined,
    ]) {
      assertFails(() => runJob({ op, inputs: [matrix] }), 'argument', 'is not an operation');
    }
    assertFails(
      () => valuesOf('neg', [matrix, matrix], { out: { $input: 1 } }),
      'argument',
      "'out'",
    );
    assertFails(
      () => valuesOf('sum', [matrix], JSON.parse('{"__proto__":{"keepDims":true}}')),
      'argument',
      '__proto__',
    );
  });

  it('names what is wrong with a malformed job', () => {
    assertFails(() => runJob('{}'), 'format', 'JSON.parse');
    assertFails(() => runJob({ op: 'neg', inputs: matrix }), 'format', 'inputs must be an array');
    assertFails(() => runJob({ op: 'neg', inputs: [null] }), 'format');
    assertFails(() => runJob({ op: 'neg' }), 'argument', 'neg: expected a Tensor');
    assertFails(() => valuesOf('add', [matrix], matrix), 'argument', 'belongs in inputs');
    assertFails(
      () => valuesOf('take', [matrix], JSON.parse(`${'['.repeat(99)}${']'.repeat(99)}`)),
      'argument',
      'nest',
    );
  });

  it('refuses large results before allocating them, and keeps nothing', () => {
    const before = engineInfo();
    const [column, row] = [
      [20000, 1],
      [1, 20000],
    ].map((shape) => Tensor.ones(shape, 'int8').serialize());
    const resident = engineInfo().residentBytes;
    for (const [op, inputs, ...args] of [
      ['zeros', [], [2 ** 27]],
      ['matmul', [column, row]],
      ['add', [column, row]],
      ['tile', [matrix], [9000, 9000]],
      ['expand', [row], [20000, 20000]],
      ['bincount', [payload([2 ** 28], 'int32')]],
    ]) {
      assertFails(() => valuesOf(op, inputs, ...args), 'shape', `${op}: `, `limit of ${2 ** 28}`);
    }
    assertFails(
      () => valuesOf('split', [payload([])], { $input: 0 }, 2 ** 20),
      'argument',
      'outputs',
    );
    assertFails(() => valuesOf('split', [payload([])], 2 ** 20), 'argument', 'outputs');
    assertFails(
      () => runJob({ op: 'neg', inputs: [matrix] }, { maxBytes: 15 }),
      'shape',
      'limit of 15',
    );
    assert.ok(engineInfo().heapBytes < before.heapBytes + 2 ** 22);
    assert.ok(engineInfo().residentBytes < resident + 1000);
  });
});
