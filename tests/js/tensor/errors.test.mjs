import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { assertFails } from '../support/assertions.mjs';

const from = (...args) => Tensor.from(...args);
const zeros = (...args) => Tensor.zeros(...args);
const ones = (...shape) => Tensor.ones(shape);
const SHAPE_OR_ARGUMENT = ['shape', 'argument'];
const INDEX_OR_ARGUMENT = ['index', 'argument'];
const BAD_AXES = ['index', 'shape', 'argument'];

function selfContaining() {
  const array = [];
  array.push(array);
  return array;
}

// Each row: the fault, the call, the code, the op that the message starts with, values it names.
const CASES = [
  ['a short row', () => from([[1, 2], [3]]), 'shape', 'from'],
  ['a long row', () => from([[1], [2, 3]]), 'shape', 'from'],
  ['a short typed row', () => from([[1, 2], new Float32Array(1)]), 'shape', 'from'],
  ['a number in place of a row', () => from([[1], 2]), 'shape', 'from'],
  ['a row in place of a number', () => from([1, [2]]), 'shape', 'from'],
  ['a row after an empty one', () => from([[], [1]]), 'shape', 'from'],
  ['an array that contains itself', () => from(selfContaining()), 'shape', 'from'],
  ['a string element', () => from([1, '2']), 'argument', 'from'],
  ['a null element', () => from([1, null]), 'argument', 'from'],
  ['a hole', () => from(Array(2)), 'argument', 'from'],
  ['null as data', () => from(null), 'argument', 'from'],
  ['a DataView as data', () => from(new DataView(new ArrayBuffer(4))), 'argument', 'from'],
  ['data that misses its shape', () => from([1, 2], 'fp32', { shape: [3] }), 'shape', 'from', '3'],
  ['an unknown dtype', () => from([1], 'fp8'), 'dtype', 'from', 'fp8'],
  ['an inherited name as dtype', () => zeros([1], 'toString'), 'dtype', 'zeros', 'toString'],
  ['an unknown dtype', () => ones(1).to('complex32'), 'dtype', 'to', 'complex32'],
  ['a negative size', () => zeros([2, -3]), 'shape', 'zeros', '-3'],
  ['a fractional size', () => zeros([1.5]), 'shape', 'zeros', '1.5'],
  ['a NaN size', () => zeros([NaN]), 'shape', 'zeros', 'NaN'],
  ['no shape', () => zeros(), SHAPE_OR_ARGUMENT, 'zeros'],
  ['rank 9', () => zeros(Array(9).fill(1)), 'shape', 'zeros'],
  ['a size that wraps to 0', () => zeros([65536, 65536]), 'shape', 'zeros', '65536'],
  ['an axis that wraps to 1', () => zeros([2 ** 32 + 1]), 'shape', 'zeros'],
  ['2^31 elements', () => zeros([2 ** 31], 'int8'), 'shape', 'zeros'],
  ['more than 2 GiB', () => zeros([2 ** 28 + 1], 'fp64'), 'shape', 'zeros'],
  ['a result past the limits', () => ones(65536, 1).add(ones(65536)), 'shape', 'add'],
  ['a result past the limits', () => ones(65536, 1).matmul(ones(1, 65536)), 'shape', 'matmul'],
  ['unlike shapes', () => ones(2, 3).add(ones(4)), 'shape', 'add', '[2,3]', '[4]'],
  ['unlike shapes, one empty', () => ones(0, 2).mul(ones(1, 3)), 'shape', 'mul', '[0,2]', '[1,3]'],
  ['a string operand', () => ones(2).sub('1'), 'argument', 'sub'],
  ['no operand', () => ones(2).div(), 'argument', 'div'],
  ['unlike batches', () => ones(2, 1, 1).matmul(ones(3, 1, 1)), 'shape', 'matmul', '[3,1,1]'],
  ['unlike vectors', () => ones(2).matmul(ones(3)), 'shape', 'matmul', '[2]', '[3]'],
  ['unlike inner sizes, one 0', () => ones(2, 0).matmul(ones(1, 2)), 'shape', 'matmul', '[2,0]'],
  ['a 0-d operand', () => ones().matmul(ones(1)), 'shape', 'matmul'],
  ['an axis past the end', () => ones(2, 3).sum(2), 'index', 'sum', '2'],
  ['an axis before the start', () => ones(2, 3).argmax(-3), 'index', 'argmax', '-3'],
  ['a fractional axis', () => ones(2, 3).max(0.5), INDEX_OR_ARGUMENT, 'max', '0.5'],
  ['a repeated axis', () => ones(2, 3).sum([0, -2]), BAD_AXES, 'sum'],
  ['a list of axes', () => ones(2, 3).argmax([0, 1]), INDEX_OR_ARGUMENT, 'argmax'],
  ['no elements', () => ones(0).max(), SHAPE_OR_ARGUMENT, 'max'],
  ['an empty axis', () => ones(0, 3).argmax(0), SHAPE_OR_ARGUMENT, 'argmax'],
  ['an axis past the end', () => ones(2, 3).transpose(0, 5), 'index', 'transpose', '5'],
  ['too few axes', () => ones(2, 3).permute([0]), BAD_AXES, 'permute'],
  ['a repeated axis', () => ones(2, 3).permute([1, 1]), BAD_AXES, 'permute'],
  ['an index past the end', () => ones(3).slice(7), 'index', 'slice', '7'],
  ['an index before the start', () => ones(3).slice(-4), 'index', 'slice', '-4'],
  ['too many specs', () => ones(3).slice(0, 0), INDEX_OR_ARGUMENT, 'slice'],
  ['a step of 0', () => ones(3).slice('::0'), INDEX_OR_ARGUMENT, 'slice'],
  ['a malformed spec', () => ones(3).slice('a:b'), INDEX_OR_ARGUMENT, 'slice', 'a:b'],
  ['two ellipses', () => ones(3).slice('...', '...'), INDEX_OR_ARGUMENT, 'slice'],
  ['new axes past rank 8', () => ones(3).slice(...Array(8).fill(null)), 'shape', 'slice'],
  ['several elements', () => ones(2).item(), 'shape', 'item'],
];

describe('bad input', () => {
  for (const [fault, action, code, op, ...values] of CASES) {
    it(`${op} refuses ${fault}`, () => {
      assertFails(action, code, new RegExp(`^(Tensor\\.)?${op}: `), ...values);
    });
  }

  it('get refuses an index that is not a whole number', () => {
    for (const index of [0.5, NaN, undefined]) {
      assertFails(() => ones(3).get(index), INDEX_OR_ARGUMENT);
    }
  });

  it('reshape refuses sizes that only multiply to the right count', () => {
    for (const shape of [
      [-1, -1],
      [-2, -3],
      [1.5, 4],
      [4, -1],
    ]) {
      assertFails(() => ones(6).reshape(shape), 'shape');
    }
  });

  it('throws a real Error that gives the op, the operands and the cause', () => {
    const error = assertFails(() => ones(2, 3).matmul(ones(4, 5)), 'shape');
    assert.ok(error instanceof Error);
    assert.equal(error.name, 'TensorError');
    const text = 'matmul: cannot multiply [2,3] by [4,5]: inner sizes 3 and 4 differ';
    assert.equal(error.message.slice(0, text.length), text);
  });
});

it('refuses arguments that would be ignored, and use as a number', () => {
  const t = Tensor.from([[2, 1]]);
  assertFails(() => t.cumsum(-1, { reverse: true }), 'argument', 'cumsum: takes 1 argument');
  assertFails(() => t.topk(1, -1, false), 'argument', '{ largest }');
  assertFails(() => t.clone(1), 'argument', 'takes no arguments');
  assertFails(() => t < 5, 'argument', 'use item()');
});

it('lets no view on the heap out of borrow', () => {
  const t = Tensor.ones([300]);
  assertFails(() => t.borrow(async () => {}), 'argument', 'synchronous');
  t.borrow((elements) => elements.fill(2)).fill(5);
  assert.equal(t.sum().item(), 600);
});
