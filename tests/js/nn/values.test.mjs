// The layers against NumPy's formulas in fp64, and the quantized formats against gguf.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { scope, Tensor } from 'synor-tensor';
import * as nn from 'synor-tensor/nn';
import { useThreads } from 'synor-tensor/threads';
import { makeCases } from './cases.mjs';

const { layers, matrices } = await makeCases();
const FUNCTIONS = {
  ...nn,
  batchNormTraining: (...args) => nn.batchNormTraining(...args).output,
  lstm: (...args) => nn.lstm(...args).output,
  gru: (...args) => nn.gru(...args).output,
};

const ROUNDING = { fp32: 4e-6, fp16: 5e-4, bf16: 4e-3 };
// Results are of about size 1. These have no sums that cancel, so small ones are accurate too.
const FLOORS = { relu: 0, sigmoid: 1e-37, silu: 1e-35, gelu: 1e-7, softmax: 1e-9 };

// Each gives the same values at other strides.
const LAYOUTS = {
  contiguous: (a) => a,
  transposed: (a) => a.T.contiguous().T,
  reversed: (a) => a.flip().contiguous().flip(),
  'sliced from a larger tensor': (a) => (a.ndim ? a.pad(1).slice(...a.shape.map(() => '1:-1')) : a),
};

function laidOut(value, layout) {
  if (value instanceof Tensor) return layout(value);
  return value?.mask ? { ...value, mask: layout(value.mask) } : value;
}

const labelOf = ({ op, args }) =>
  `${op} ${JSON.stringify(args.map((arg) => laidOut(arg, (a) => `${a.dtype} [${a.shape}]`)))}`;

function assertClose(actual, expected, toleranceAt, label) {
  assert.deepEqual(actual.shape, expected.shape, label);
  const [got, wanted] = [actual.toTypedArray(), expected.toTypedArray()];
  const at = wanted.findIndex(
    (value, i) =>
      !Object.is(got[i], value) &&
      !(Math.abs(got[i] - value) / toleranceAt(value, i) <= 1) &&
      got[i] !== value,
  );
  assert.equal(at, -1, `${label}: element ${at} is ${got[at]}, not ${wanted[at]}`);
}

function check(found, layout) {
  const { op, args, expected } = found;
  const result = FUNCTIONS[op](...args.map((arg) => laidOut(arg, layout)));
  assert.equal(result.dtype, /f16|fp16/.test(args[0].dtype) ? args[0].dtype : 'fp32');
  const floor = (FLOORS[op] ?? 1e-5) + (result.dtype === 'fp16' ? 6e-8 : 0);
  const share =
    ROUNDING[result.dtype] * (op === 'softmax' || op === 'silu' || op === 'sigmoid' ? 1.5 : 1);
  assertClose(result, expected, (value) => floor + share * Math.abs(value), labelOf(found));
}

describe('layers', () => {
  for (const op of Object.keys(nn).filter((name) => !/^quantize/i.test(name))) {
    for (const [name, layout] of Object.entries(LAYOUTS)) {
      it(`${op}, ${name}`, () => {
        const own = layers.filter((found) => found.op === op);
        assert.ok(own.length > 0, 'cases.py has no case');
        for (const found of own) scope(() => check(found, layout));
      });
    }
  }

  it('give the same bits on any number of threads', async (t) => {
    t.after(() => useThreads(1));
    const large = [Tensor.randn([3, 900]), Tensor.randn([700, 900], 'fp16')];
    large[1].set(Infinity, 350, 9);
    const packed = ['q8_0', 'q4_0'].map((format) => nn.quantize(Tensor.randn([701, 640]), format));
    const x = Tensor.randn([37, 640]);
    const calls = [
      ...layers.map(
        ({ op, args }) =>
          () =>
            FUNCTIONS[op](...args),
      ),
      () => nn.linear(...large),
      () => nn.linear(large[0].slice(0, ':700'), large[1].T),
      ...packed.flatMap((weight) => [x, x.slice(0)].map((rows) => () => nn.linear(rows, weight))),
    ];
    // A NaN's payload may depend on the kernel that made it.
    const runAll = () => calls.map((call) => scope(() => call().toTypedArray()));
    const expected = runAll();
    for (const threads of [3, 16]) {
      assert.deepEqual(await useThreads(threads), { threads });
      for (const [i, values] of runAll().entries())
        assert.ok(
          values.every((value, at) => Object.is(value, expected[i][at])),
          `call ${i}`,
        );
    }
  });
});

describe('quantized weights', () => {
  it('give a row the same bits alone as among many, which pass the weights in panels', () => {
    const x = Tensor.randn([167, 53 * 32]);
    for (const format of ['q8_0', 'q4_0']) {
      const matrix = nn.quantize(Tensor.randn([75, x.shape[1]]), format);
      const alone = Tensor.stack([...x].map((row) => nn.linear(row, matrix)));
      assert.ok(nn.linear(x, matrix).equals(alone), format);
    }
  });

  for (const { format, weight, blocks, values, x, bias, sums } of matrices) {
    it(`${format} of [${weight.shape}] has gguf's bytes and values`, () => {
      const read = nn.QuantizedTensor.fromBytes(blocks.toBytes(), weight.shape, format);
      const made = Object.values(LAYOUTS).map((layout) => nn.quantize(layout(weight), format));
      for (const matrix of [read, ...made]) {
        assert.deepEqual(matrix.toBytes(), blocks.toBytes());
        assert.equal(matrix.byteSize, blocks.size);
        assert.ok(matrix.dequantize().equals(values));
      }
      const rows = [
        [0, -1],
        [weight.shape[0] >> 1, 0],
      ];
      assert.ok(read.take(rows).equals(values.take(rows)));
    });

    it(`${format} of [${weight.shape}] multiplies within the rounding of its input`, () => {
      const matrix = nn.quantize(weight, format);
      // Half a step of each input's block, times the size of its weight.
      const steps = x
        .abs()
        .reshape([x.shape[0], -1, 32])
        .max(2, { keepDims: true })
        .div(format === 'q8_0' ? 32767 : 127);
      const bounds = steps
        .tile([1, 1, 32])
        .reshape(x.shape)
        .matmul(values.abs().T)
        .div(2)
        .toTypedArray();
      for (const tokens of [1, 2, 3, 4, 5, 70]) {
        const [rows, wanted] = [x, sums].map((a) => a.slice({ stop: tokens }));
        assertClose(
          nn.linear(rows, matrix, bias),
          wanted,
          (_, i) => bounds[i] + 1e-5,
          `${tokens} rows`,
        );
      }
      const fused = nn.linear(x, matrix, bias, { activation: 'gelu' });
      assert.ok(fused.equals(nn.gelu(nn.linear(x, matrix, bias))));
    });
  }
});
