import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { inspect } from 'node:util';
import { Tensor } from 'synor-tensor';
import { assertFails, assertTensor } from '../support/assertions.mjs';
import { permute, range } from '../support/reference.mjs';
import { counting, valuesOf } from '../support/tensors.mjs';

describe('reshape', () => {
  it('shares the data both ways', () => {
    const tensor = counting([2, 3]);
    const view = tensor.reshape([3, 2]);
    view.set(-1, 1, 1);
    tensor.set(-2, 0, 0);
    assert.deepEqual(view.toArray(), [
      [-2, 1],
      [2, -1],
      [4, 5],
    ]);
    assert.equal(tensor.get(1, 0), -1);
  });

  it('infers one -1', () => {
    assert.deepEqual(counting([2, 6]).reshape([2, -1, 3]).shape, [2, 2, 3]);
  });

  it('gives the text that the SDK gives for a wrong size', () => {
    const { message } = assertFails(() => counting([2, 3]).reshape([4, 2]), 'shape');
    assert.equal(message, 'Cannot reshape tensor of size 6 to shape [4,2]');
  });

  it('copies only when strides cannot express the result', () => {
    const tensor = counting([2, 4]);
    const copy = tensor.T.reshape([8]);
    const view = tensor.T.reshape([2, 2, 2]);
    tensor.set(-1, 1, 0);
    assert.deepEqual(valuesOf(copy), [0, 4, 1, 5, 2, 6, 3, 7]);
    assert.deepEqual(valuesOf(view), [0, -1, 1, 5, 2, 6, 3, 7]);
  });
});

describe('reordering axes', () => {
  for (const [name, view, axes] of [
    ['T reverses them', (t) => t.T, [2, 1, 0]],
    ['transpose swaps two', (t) => t.transpose(0, 1), [1, 0, 2]],
    ['transpose counts from the end', (t) => t.transpose(-1, -2), [0, 2, 1]],
    ['permute takes any order', (t) => t.permute([2, 0, 1]), [2, 0, 1]],
    ['permute counts from the end', (t) => t.permute([1, -1, 0]), [1, 2, 0]],
  ]) {
    it(name, () => {
      const result = view(counting([2, 3, 4]));
      const expected = permute({ shape: [2, 3, 4], values: range(24) }, axes);
      assert.deepEqual(
        result.strides,
        axes.map((axis) => [12, 4, 1][axis]),
      );
      assert.equal(result.isContiguous, false);
      assertTensor(result, expected, 'fp32');
      for (const copy of [result.contiguous(), result.clone()]) {
        assert.deepEqual([...copy.data], expected.values);
      }
    });
  }
});

describe('slice of 0..11 as [3,4]', () => {
  for (const [specs, shape, values] of [
    [[], [3, 4], range(12)],
    [[1], [4], [4, 5, 6, 7]],
    [[-1, -2], [], [10]],
    [
      [':', '1:3'],
      [3, 2],
      [1, 2, 5, 6, 9, 10],
    ],
    [['::-1', 0], [3], [8, 4, 0]],
    [
      ['::2', '::3'],
      [2, 2],
      [0, 3, 8, 11],
    ],
    [[0, '-3:-1'], [2], [1, 2]],
    [[0, '3:0:-2'], [2], [3, 1]],
    [[0, '-100:100'], [4], [0, 1, 2, 3]],
    [[0, '100:-100:-1'], [4], [3, 2, 1, 0]],
    [[0, ':-1:-1'], [0], []],
    [['2:1'], [0, 4], []],
    [['5:'], [0, 4], []],
    [
      [{ start: 1 }, { stop: 2 }],
      [2, 2],
      [4, 5, 8, 9],
    ],
    [
      [{}, { step: -3 }],
      [3, 2],
      [3, 0, 7, 4, 11, 8],
    ],
    [['...', 1], [3], [1, 5, 9]],
    [[1, '...', 2], [], [6]],
    [
      [null, 1, null, '2:'],
      [1, 1, 2],
      [6, 7],
    ],
    [
      ['...', 0, null],
      [3, 1],
      [0, 4, 8],
    ],
  ]) {
    it(`${inspect(specs)} selects [${values}]`, () => {
      const view = counting([3, 4]).slice(...specs);
      assertTensor(view, { shape, values }, 'fp32');
      assertTensor(view.mul(10), { shape, values: values.map((value) => value * 10) }, 'fp32');
    });
  }
});

describe('views', () => {
  it('compose, and write through to the parent', () => {
    const tensor = counting([4, 6]);
    const view = tensor.slice('::-1', '1::2').T.slice('1:', '::2');
    assert.deepEqual(view.toArray(), [
      [21, 9],
      [23, 11],
    ]);
    assert.deepEqual(view.strides, [2, -12]);
    view.set(-1, 1, 1);
    assert.equal(tensor.get(1, 5), -1);
  });

  it('are contiguous whatever the strides of axes of size 1', () => {
    const tensor = counting([3, 4]);
    assert.ok(tensor.slice('1:2').T.isContiguous);
    assert.ok(tensor.slice(':', null).isContiguous);
    assert.ok(!tensor.slice(':', '1:2').isContiguous);
  });

  it('and contiguous() are new handles even when nothing changes', () => {
    const t = counting([100]);
    for (const view of [t.reshape([100]), t.T, t.permute([0]), t.slice(), t.contiguous()]) {
      assert.notEqual(view, t);
      view.dispose();
    }
    assert.equal(t.get(99), 99);
  });
});

it('flatten and mT check their axes', () => {
  const t = Tensor.ones([2, 3, 4]);
  assertFails(() => t.flatten(3), 'index', 'flatten', '[2,3,4]');
  assertFails(() => t.flatten(0, -4), 'index', '-4');
  assertFails(() => t.flatten(-1, 1), 'argument', 'comes after');
  assertFails(() => Tensor.ones([2]).mT, 'shape', 'mT', '[2]');
  assert.deepEqual(Tensor.scalar(1).flatten(0, -1).shape, [1]);
});
