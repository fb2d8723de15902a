// 3×3 filters at stride 1, on shapes that take Winograd's method, against the formula in fp64.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { scope, seed, Tensor } from 'synor-tensor';
import { conv2d, gelu, relu } from 'synor-tensor/nn';
import { useThreads } from 'synor-tensor/threads';

const SHAPES = [
  { x: [1, 16, 8, 8], filters: 7, padding: [1, 1] },
  { x: [1, 29, 31, 17], filters: 11, padding: [0, 0] },
  { x: [3, 42, 9, 14], filters: 12, padding: [0, 3], groups: 2 },
  { x: [1, 131, 7, 7], filters: 271, padding: [1, 1] },
  { x: [2, 64, 2, 45], filters: 9, padding: [1, 1] },
  { x: [31, 20, 1, 1], filters: 6, padding: [1, 1] },
];

const LAYOUTS = [
  (a) => a,
  (a) => a.T.contiguous().T,
  (a) => a.flip().contiguous().flip(),
  (a) => a.pad(1).slice(...a.shape.map(() => '1:-1')),
];

function draw({ x, filters, padding, groups = 1 }, dtype = 'fp32') {
  seed(7);
  const channels = x[1] / groups;
  const weight = Tensor.randn([filters, channels, 3, 3]).div(3 * Math.sqrt(channels));
  return [Tensor.randn(x), weight.to(dtype), Tensor.randn([filters]), { padding, groups }];
}

function formula(x, weight, bias, { padding, groups }) {
  const [pixels, weights, shifts] = [x, weight, bias].map((a) => a.to('fp64').toTypedArray());
  const [[images, , height, width], [filters, channels]] = [x.shape, weight.shape];
  const [rows, cols] = [height + 2 * padding[0] - 2, width + 2 * padding[1] - 2];
  return Float64Array.from({ length: images * filters * rows * cols }, (_, at) => {
    const plane = Math.floor(at / cols / rows);
    const [filter, first] = [plane % filters, Math.floor((plane * groups) / filters) * channels];
    let sum = shifts[filter];
    for (let tap = 0; tap < 9; tap++) {
      const row = (Math.floor(at / cols) % rows) + Math.floor(tap / 3) - padding[0];
      const col = (at % cols) + (tap % 3) - padding[1];
      const isInside = row >= 0 && row < height && col >= 0 && col < width;
      for (let k = 0; k < channels; k++) {
        const pixel = isInside ? pixels[((first + k) * height + row) * width + col] : 0;
        sum += pixel * weights[(filter * channels + k) * 9 + tap];
      }
    }
    return sum;
  });
}

function assertClose(actual, wanted, tolerance = 4e-6) {
  const got = actual.toTypedArray();
  assert.equal(got.length, wanted.length);
  const at = wanted.findIndex(
    (value, i) => !Object.is(got[i], value) && !(Math.abs(got[i] - value) <= tolerance),
  );
  assert.equal(at, -1, `element ${at} is ${got[at]}, not ${wanted[at]}`);
}

describe('conv2d with 3×3 filters', () => {
  for (const shape of SHAPES) {
    it(`follows the formula on [${shape.x}], in any layout and with half weights`, () => {
      for (const dtype of ['fp32', 'fp16', 'bf16']) {
        scope(() => {
          const [x, weight, bias, options] = draw(shape, dtype);
          const wanted = formula(x, weight, bias, options);
          for (const layout of LAYOUTS)
            assertClose(conv2d(layout(x), layout(weight), bias, options), wanted);
          const fused = conv2d(x, weight, bias, { ...options, activation: 'gelu' });
          assert.ok(fused.equals(gelu(conv2d(x, weight, bias, options))));
        });
      }
    });

    it(`spreads NaN and infinity in [${shape.x}] only as the formula does`, () => {
      for (const value of [NaN, Infinity, -Infinity]) {
        for (const operand of [0, 1, 2]) {
          scope(() => {
            const args = draw(shape);
            args[operand].set(value, ...args[operand].shape.map((size) => size >> 1));
            const result = conv2d(...args);
            assertClose(result, formula(...args), 1e-5);
            const fused = conv2d(...args.slice(0, 3), { ...args[3], activation: 'relu' });
            assertClose(fused, relu(result).toTypedArray(), 0);
          });
        }
      }
    });
  }

  it('gives finite results where only the transforms overflow', () => {
    for (const [pixel, weight] of [
      [2 ** 127, 2 ** -20],
      [2 ** -20, 2 ** 127],
    ]) {
      const result = conv2d(
        Tensor.full([1, 16, 10, 10], pixel),
        Tensor.full([8, 16, 3, 3], weight),
      );
      assertClose(result, new Float64Array(8 * 64).fill(144 * 2 ** 107), 0);
    }
  });

  it('lets a huge pixel change no bit outside the windows that hold it', () => {
    const [x, weight, bias, options] = draw(SHAPES[0]);
    const before = conv2d(x, weight, bias, options);
    for (const [row, col] of [
      [2, 2],
      [3, 4],
      [5, 5],
    ]) {
      const spiked = x.clone();
      spiked.set(1e8, 0, 3, row, col);
      const after = conv2d(spiked, weight, bias, options);
      const near = ['...', `${row - 1}:${row + 2}`, `${col - 1}:${col + 2}`];
      after.slice(...near).assign(before.slice(...near));
      assert.ok(after.equals(before));
    }
  });

  it('gives the same bits on any number of threads', async (t) => {
    t.after(() => useThreads(1));
    const large = { x: [2, 70, 23, 29], filters: 53, padding: [1, 1] };
    const calls = [...SHAPES, large, large].map((shape) => draw(shape));
    calls.at(-1)[0].set(Infinity, 1, 5, 20, 20);
    const runAll = () => calls.map((args) => conv2d(...args));
    const expected = runAll().map((result) => result.toTypedArray());
    for (const threads of [2, 3, 16]) {
      assert.deepEqual(await useThreads(threads), { threads });
      for (const [i, result] of runAll().entries()) assertClose(result, expected[i], 0);
    }
  });
});
