import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { assertFails, assertTensor, assertValues } from '../support/assertions.mjs';
import { cast, castAll, DTYPES, edgeValues, FLOATS, INTEGERS } from '../support/dtypes.mjs';
import { createRandom } from '../support/random.mjs';
import { range, zip } from '../support/reference.mjs';
import { LAYOUTS, randomArray, tensorOf, valuesOf } from '../support/tensors.mjs';

const OPS = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
};

/** Floats are computed in doubles, which round correctly into every narrower format. */
function expected(op, a, b, dtype) {
  const widen = FLOATS.includes(dtype) ? Number : BigInt;
  return zip(a, b, (x, y) => cast(OPS[op](widen(x), widen(y)), dtype));
}

describe('arithmetic', () => {
  for (const dtype of [...FLOATS, ...INTEGERS]) {
    it(`${dtype} rounds or wraps on every pair of edge values`, () => {
      const values = [...new Set(edgeValues(dtype)), cast(-0, dtype)];
      const column = { shape: [values.length, 1], values };
      const row = { shape: [values.length], values };
      for (const op of FLOATS.includes(dtype) ? Object.keys(OPS) : ['add', 'sub', 'mul']) {
        const result = tensorOf(column, dtype)[op](tensorOf(row, dtype));
        assertTensor(result, expected(op, column, row, dtype), dtype, op);
      }
    });

    it(`${dtype} is right at lengths around vectors and blocks`, () => {
      const random = createRandom(1);
      for (const length of [...range(36), 63, 65, 255, 257, 1023, 1025, 4099]) {
        const [a, b] = [0, 1].map(() => randomArray(random, [length], -99, 99, dtype));
        const result = tensorOf(a, dtype).sub(tensorOf(b, dtype));
        assertTensor(result, expected('sub', a, b, dtype), dtype, `length ${length}`);
      }
    });
  }

  it('bool adds as or, and multiplies as and', () => {
    const [a, b] = [Tensor.from([0, 0, 1, 1], 'bool'), Tensor.from([0, 1, 0, 1], 'bool')];
    assertTensor(a.add(b), { shape: [4], values: [0, 1, 1, 1] }, 'bool');
    assertTensor(a.mul(b), { shape: [4], values: [0, 0, 0, 1] }, 'bool');
  });

  for (const dtype of FLOATS) {
    it(`sqrt of ${dtype} is correctly rounded in every layout`, () => {
      const values = edgeValues(dtype);
      const shape = [values.length / 2, 2];
      const roots = { shape, values: castAll(values.map(Math.sqrt), dtype) };
      for (const [layout, make] of Object.entries(LAYOUTS)) {
        assertTensor(make({ shape, values }, dtype).sqrt(), roots, dtype, layout);
      }
    });
  }

  it('a NaN stays in its own place', () => {
    for (const place of range(17)) {
      const tensor = Tensor.from(Array(17).fill(4).with(place, NaN));
      assertValues(valuesOf(tensor.sqrt().mul(0)), Array(17).fill(0).with(place, NaN));
    }
  });
});

describe('broadcasting', () => {
  for (const shapes of [
    [
      [5, 7],
      [5, 7],
    ],
    [[5, 7], [7]],
    [
      [5, 1],
      [1, 19],
    ],
    [[1], [3, 33]],
    [[300, 3], [3]],
    [
      [2, 1100],
      [2, 1],
    ],
    [
      [3, 1, 5],
      [2, 1, 4, 1],
    ],
    [
      [2, 1, 2, 1, 2, 1, 2, 3],
      [2, 1, 2, 1, 2, 1, 3],
    ],
  ]) {
    it(`[${shapes[0]}] with [${shapes[1]}] works in every pair of layouts`, () => {
      const random = createRandom(2);
      const [a, b] = shapes.map((shape) => randomArray(random, shape, 1, 99));
      const [difference, quotient] = [expected('sub', a, b, 'fp32'), expected('div', b, a, 'fp32')];
      for (const [left, makeA] of Object.entries(LAYOUTS)) {
        for (const [right, makeB] of Object.entries(LAYOUTS)) {
          const x = makeA(a, 'fp32');
          const y = makeB(b, random.pick(['fp32', 'fp32', 'fp16', 'int8', 'int64']));
          const label = `${left} with ${right} ${y.dtype}`;
          assertTensor(x.sub(y), difference, 'fp32', label);
          assertTensor(y.div(x), quotient, 'fp32', label);
          assert.ok(x.add(y).isContiguous, label);
        }
      }
    });
  }

  it('keeps long ragged rows apart, also in place and beside other data', () => {
    const random = createRandom(3);
    const [a, b] = [131, 1].map((cols) => randomArray(random, [5, cols], 1, 99));
    const sum = expected('add', a, b, 'fp32');
    const [x, column] = [a, b].map((array) => tensorOf(array, 'fp32'));
    const around = Tensor.zeros([7, 131]);
    assertTensor(x.add(column, { out: around.slice('1:6') }), sum, 'fp32');
    assertValues(valuesOf(around.slice('::6')), Array(2 * 131).fill(0));
    assertTensor(x.add(column, { out: x }), sum, 'fp32');
  });

  it('handles 0-d and empty operands', () => {
    assertTensor(Tensor.ones([]).add(Tensor.ones([])), { shape: [], values: [2] }, 'fp32');
    const empty = Tensor.ones([0, 1]).add(Tensor.ones([3]));
    assertTensor(empty, { shape: [0, 3], values: [] }, 'fp32');
  });
});

describe('result types', () => {
  const PROMOTIONS = [
    ['fp16', 'bf16', 'fp32'],
    ['fp16', 'fp32', 'fp32'],
    ['bf16', 'fp64', 'fp64'],
    ['fp32', 'fp64', 'fp64'],
    ['int4', 'int8', 'int8'],
    ['int4', 'uint8', 'int16'],
    ['int8', 'uint8', 'int16'],
    ['int8', 'uint16', 'int32'],
    ['int16', 'uint8', 'int16'],
    ['int16', 'int64', 'int64'],
    ['int32', 'uint32', 'int64'],
    ['int64', 'uint32', 'int64'],
    ['uint8', 'uint32', 'uint32'],
    ['uint16', 'uint64', 'uint64'],
    ...INTEGERS.map((dtype) => ['bool', dtype, dtype]),
    ...FLOATS.flatMap((float) => [...INTEGERS, 'bool'].map((other) => [float, other, float])),
  ];

  it('two tensors promote alike in either order', () => {
    for (const [left, right, dtype] of PROMOTIONS) {
      const [a, b] = [Tensor.ones([3], left), Tensor.ones([3], right)];
      const twos = { shape: [3], values: castAll([2, 2, 2], dtype) };
      assertTensor(a.add(b), twos, dtype, `${left} + ${right}`);
      assertTensor(b.add(a), twos, dtype, `${right} + ${left}`);
    }
  });

  it('signed and unsigned operands both keep their values', () => {
    assert.equal(
      Tensor.from([-128], 'int8')
        .sub(Tensor.from([255], 'uint8'))
        .item(),
      -383,
    );
    const large = Tensor.from([2 ** 32 - 1], 'uint32');
    assert.equal(large.mul(Tensor.from([-2], 'int32')).item(), 2n - 2n ** 33n);
  });

  it('uint64 with a signed tensor is an error', () => {
    for (const dtype of ['int4', 'int8', 'int16', 'int32', 'int64']) {
      const action = () => Tensor.ones([1], 'uint64').add(Tensor.ones([1], dtype));
      assertFails(action, 'dtype', /^add: /, 'uint64', dtype);
    }
  });

  it('a float result from integers is fp32', () => {
    for (const dtype of INTEGERS) {
      const four = Tensor.from([4], dtype);
      for (const [result, value] of [
        [four.div(Tensor.from([5], dtype)), Math.fround(0.8)],
        [four.div(2), 2],
        [four.sqrt(), 2],
        [four.add(0.5), 4.5],
      ]) {
        assertTensor(result, { shape: [1], values: [value] }, 'fp32', dtype);
      }
    }
  });

  it('a whole number or bigint takes the dtype of the tensor', () => {
    for (const dtype of DTYPES.filter((name) => name !== 'bool')) {
      for (const three of [3, 3n]) {
        const six = { shape: [1], values: [cast(6, dtype)] };
        assertTensor(Tensor.from([2], dtype).mul(three), six, dtype);
      }
    }
  });

  it('a scalar keeps all the precision that the dtype has', () => {
    assert.equal(Tensor.zeros([1], 'fp64').add(0.1).item(), 0.1);
    assert.equal(
      Tensor.ones([1], 'int64')
        .add(2n ** 62n)
        .item(),
      2n ** 62n + 1n,
    );
    assert.equal(
      Tensor.zeros([1], 'uint64')
        .add(2n ** 64n - 1n)
        .item(),
      2n ** 64n - 1n,
    );
    assert.equal(Tensor.ones([1]).div(-0).item(), -Infinity);
  });

  it('a whole number that does not fit is an error', () => {
    for (const [dtype, value] of [
      ['int4', 8],
      ['int8', 300],
      ['uint8', -1],
      ['int64', 2n ** 63n],
    ]) {
      assertFails(() => Tensor.ones([1], dtype).add(value), 'dtype', /^add: /, `${value}`, dtype);
    }
  });
});
