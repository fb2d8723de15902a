import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';
import { configure, Tensor } from 'synor-tensor';
import { assertTensor, assertValues } from '../support/assertions.mjs';
import { castAll, FLOATS, INFO } from '../support/dtypes.mjs';
import { createRandom } from '../support/random.mjs';
import { matmul, range, sizeOf } from '../support/reference.mjs';
import { LAYOUTS, randomArray, tensorOf, valuesOf } from '../support/tensors.mjs';

const { contiguous, transposed } = LAYOUTS;
const PLAIN = { contiguous };
const EITHER_WAY = { contiguous, transposed };

/** Small whole numbers sum exactly in any order, so results must match to the bit. */
function check(shapeA, shapeB, dtype, layouts) {
  const random = createRandom(sizeOf(shapeA) + 31 * sizeOf(shapeB));
  const [a, b] = [shapeA, shapeB].map((shape) => randomArray(random, shape, -4, 4));
  const { shape, values } = matmul(a, b);
  const expected = castAll(values, dtype);
  const hold = (array) => Object.entries(layouts).map(([name, make]) => [name, make(array, dtype)]);
  const rights = hold(b);
  for (const [left, x] of hold(a)) {
    for (const [right, y] of rights) {
      const label = `${dtype} ${left} [${shapeA}] by ${right} [${shapeB}]`;
      const result = x.matmul(y);
      assert.deepEqual([result.shape, result.dtype, result.isContiguous], [shape, dtype, true]);
      // Adding 0 drops the sign of a zero, which depends on how a sum is started.
      assertValues(
        result.toTypedArray().map((value) => value + 0),
        expected,
        label,
      );
      // Leaves dirty memory for the next result.
      result.dispose();
    }
  }
}

for (const deterministic of [false, true]) {
  describe(`matmul with deterministic: ${deterministic}`, () => {
    before(() => configure({ deterministic }));

    for (const dtype of ['fp32', 'fp64']) {
      it(`${dtype} is right at every small size around a tile`, () => {
        for (const m of [1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 17]) {
          for (const k of [1, 3, 4, 17]) {
            for (const n of [1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 33]) {
              check([m, k], [k, n], dtype, EITHER_WAY);
            }
          }
        }
      });
    }

    for (const [name, m, k, n] of [
      ['one row', 1, 259, 131],
      ['one column', 131, 259, 1],
      ['two rows', 2, 130, 67],
      ['a few rows', 7, 261, 99],
      ['a few columns', 99, 261, 3],
      ['an outer product', 67, 1, 69],
      ['a long inner axis', 19, 1031, 21],
      ['many rows', 1031, 19, 21],
      ['many columns', 19, 5, 4111],
      ['several blocks', 131, 263, 77],
    ]) {
      it(`${name} is right in every float dtype, transposed or not`, () => {
        for (const dtype of FLOATS) check([m, k], [k, n], dtype, EITHER_WAY);
      });
    }

    it('a large product of odd sizes is right', () => {
      check([333, 517], [517, 601], 'fp32', PLAIN);
    });

    for (const [a, b] of [
      [[37], [37]],
      [[37], [37, 19]],
      [[19, 37], [37]],
      [[5], [2, 3, 5, 4]],
      [[2, 3, 4, 5], [5]],
      [
        [3, 21],
        [21, 18],
      ],
      [
        [29, 35],
        [35, 27],
      ],
      [
        [3, 9, 17],
        [3, 17, 11],
      ],
      [
        [3, 9, 17],
        [17, 11],
      ],
      [
        [9, 17],
        [3, 17, 11],
      ],
      [
        [2, 1, 5, 6],
        [3, 6, 7],
      ],
      [
        [2, 1, 2, 1, 2, 1, 2, 3],
        [2, 1, 2, 1, 2, 3, 2],
      ],
    ]) {
      it(`[${a}] by [${b}] follows NumPy in every pair of layouts`, () => {
        for (const dtype of ['fp32', 'fp64', 'fp16']) check(a, b, dtype, LAYOUTS);
      });
    }

    it('batch broadcasting pairs the right matrices', () => {
      const a = Tensor.from([1, 2]).reshape([2, 1, 1, 1]);
      const b = Tensor.from([10, 20, 30]).reshape([3, 1, 1]);
      assertTensor(a.matmul(b), { shape: [2, 3, 1, 1], values: [10, 20, 30, 20, 40, 60] }, 'fp32');
    });

    it('empty operands give zeros or an empty result', () => {
      for (const [a, b] of [
        [
          [2, 0],
          [0, 2],
        ],
        [
          [40, 0],
          [0, 40],
        ],
        [[0], [0]],
        [
          [0, 3],
          [3, 2],
        ],
        [
          [2, 3],
          [3, 0],
        ],
        [
          [0, 2, 3],
          [1, 3, 2],
        ],
      ]) {
        check(a, b, 'fp32', PLAIN);
      }
    });

    it('mixed floats promote', () => {
      const random = createRandom(3);
      for (const [left, right, dtype] of [
        ['fp32', 'fp16', 'fp32'],
        ['bf16', 'fp32', 'fp32'],
        ['fp16', 'bf16', 'fp32'],
        ['fp32', 'fp64', 'fp64'],
        ['fp64', 'fp16', 'fp64'],
      ]) {
        for (const m of [1, 3, 23]) {
          const [a, b] = [
            [m, 37],
            [37, 29],
          ].map((shape) => randomArray(random, shape, 1, 99));
          assertTensor(tensorOf(a, left).matmul(tensorOf(b, right)), matmul(a, b), dtype);
        }
      }
    });

    it('halves accumulate in fp32 over the whole inner axis', () => {
      for (const dtype of ['fp16', 'bf16']) {
        // The first half sums far past the largest fp16; the second half cancels all but 3.
        const column = [3, ...Array(1500).fill(64), ...Array(1500).fill(-64)];
        const b = Tensor.from(
          column.map((value) => Array(9).fill(value)),
          dtype,
        );
        for (const m of [1, 3, 21]) {
          const threes = { shape: [m, 9], values: Array(m * 9).fill(3) };
          assertTensor(Tensor.ones([m, column.length], dtype).matmul(b), threes, dtype);
        }
      }
    });

    it('one row by halves takes infinities, NaN, subnormals and large factors', () => {
      const random = createRandom(5);
      for (const [k, n] of [
        [3, 40],
        [21, 37],
        [515, 299],
      ]) {
        const [a, b] = [
          [1, k],
          [k, n],
        ].map((shape) => randomArray(random, shape, 1, 4));
        const plain = { ...b, values: [...b.values] };
        // The first is where a dot product's last eight elements overlap those before them.
        b.values[Math.max(k - 7, 0) * n + 9] = Infinity;
        b.values[(k - 1) * n + 18] = -Infinity;
        b.values[n + 27] = NaN;
        const large = { ...a, values: a.values.with(1, 2 ** 17) };
        const tiny = { ...b, values: plain.values.map((value) => value * 2 ** -24) };
        for (const dtype of ['fp16', 'bf16']) {
          for (const make of [contiguous, transposed]) {
            for (const [x, y] of [
              [a, b],
              [large, plain],
              [a, tiny],
            ])
              assertTensor(
                tensorOf(x).matmul(make(y, dtype)),
                matmul(x, y),
                'fp32',
                `${dtype}, ${k}`,
              );
          }
        }
      }
    });

    it('narrow integers are exact by a transposed table and in small batches', () => {
      const random = createRandom(6);
      for (const [dtype, low, high] of [
        ['int8', -128, 127],
        ['uint8', 0, 255],
        ['int16', -32768, 32767],
      ]) {
        const shapes = [1, 4, 23, 24].flatMap((m) =>
          [16, 17, 31, 4099].map((k) => [
            [m, k],
            [k, 27],
          ]),
        );
        const batches = [3, 8].map((side) => Array(2).fill([5, side, side]));
        for (const pair of [...shapes, ...batches]) {
          const [a, b] = pair.map((shape) => randomArray(random, shape, low, high));
          const { shape, values } = matmul(a, b);
          const wrapped = { shape, values: values.map((value) => value | 0) };
          for (const make of [contiguous, transposed])
            assertTensor(
              make(a, dtype).matmul(transposed(b, dtype)),
              wrapped,
              'int32',
              `${dtype} ${pair}`,
            );
        }
      }
    });

    it('a large exposed matrix by a vector has the bits of a resident one', () => {
      for (const [rows, depth, dtype] of [
        [701, 333, 'fp32'],
        [50, 8192, 'fp32'],
        [70001, 3, 'fp64'],
        [1001, 515, 'fp16'],
      ]) {
        const resident = Tensor.randn([rows, depth], dtype);
        const exposed = resident.clone();
        void exposed.data;
        for (const part of [['...'], ['::-1', '1:']]) {
          const [matrix, twin] = [exposed, resident].map((whole) => whole.slice(...part));
          const vector = Tensor.randn([matrix.shape[1]], dtype);
          for (const v of [vector, vector.reshape([-1, 1]), vector.reshape([1, -1, 1])])
            assert.ok(matrix.matmul(v).equals(twin.matmul(v)), `${rows} by ${depth}`);
        }
        // The output is a part of the matrix, which the later blocks have yet to read.
        const vector = Tensor.randn([depth], dtype);
        const out = exposed.slice('::-1', 0);
        assert.ok(exposed.matmul(vector, { out }).equals(resident.matmul(vector)));
        assert.throws(
          () => exposed.matmul(vector, { out: Tensor.zeros([2]) }),
          /matmul.*out has shape/,
        );
      }
    });

    it('real values stay within the error bound of a dot product', () => {
      const random = createRandom(4);
      const k = 301;
      for (const dtype of ['fp32', 'fp64']) {
        for (const m of [1, 5, 45]) {
          const [a, b] = [
            [m, k],
            [k, 35],
          ].map((shape) => ({
            shape,
            values: castAll(range(sizeOf(shape)).map(random.next), dtype),
          }));
          const actual = valuesOf(tensorOf(a, dtype).matmul(tensorOf(b, dtype)));
          const bound = 2 * k * 2 ** -INFO[dtype].precision;
          for (const [i, value] of matmul(a, b).values.entries()) {
            assert.ok(Math.abs(actual[i] / value - 1) <= bound, `${actual[i]}, expected ${value}`);
          }
        }
      }
    });

    it('NaN and 0 times infinity reach their own row and column only', () => {
      for (const [m, k, n] of [
        [1, 19, 21],
        [3, 3, 3],
        [5, 19, 21],
        [37, 19, 21],
      ]) {
        const a = {
          shape: [m, k],
          values: Array(m * k)
            .fill(1)
            .with(k - 1, 0),
        };
        const b = {
          shape: [k, n],
          values: Array(k * n)
            .fill(1)
            .with(-1, Infinity),
        };
        if (m > 1) a.values[k] = NaN;
        for (const make of [contiguous, transposed]) {
          assertTensor(tensorOf(a).matmul(make(b)), matmul(a, b), 'fp32', `${m} rows`);
        }
      }
    });
  });
}
