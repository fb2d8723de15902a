// Quantization, and convolutions of integers, against onnxruntime.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { readModel } from 'synor-tensor/onnx';
import { buildModels, itMatchesRuntime } from './support.mjs';

const bytes = (shape, dtype = 'uint8') => Tensor.random(shape).mul(256).to('uint8').to(dtype);
const open = (name, shape) => `[${shape.map((_, i) => name + i)}]`;

describe('QuantizeLinear', () => {
  const graph = '(float[N] x) => (int8[N] y) { y = QuantizeLinear(x, s, z) }';
  const around = (zero) => () => ({ s: Tensor.scalar(2), z: Tensor.scalar(zero, 'int8') });
  const feeds = () => ({ x: Tensor.from([-600, 1, 3, 5, 600]) });
  itMatchesRuntime([
    { name: 'saturates, and rounds ties to even', graph, opset: 10, weights: around(0), feeds },
    { name: 'rounds before it adds an odd zero point', graph, weights: around(1), feeds },
    {
      name: 'takes a last block that is short, there and back',
      graph: `(float[2, 7, 3] x) => (float[2, 7, 3] y) {
        q = QuantizeLinear<block_size=3>(x, s, z)
        y = DequantizeLinear<block_size=3>(q, s, z) }`,
      weights: () => ({ s: Tensor.random([2, 3, 3]).add(0.1), z: bytes([2, 3, 3]) }),
      feeds: () => ({ x: Tensor.randn([2, 7, 3]).mul(9) }),
    },
  ]);
});

function conv([name, x, w, attributes = '', { dtype = 'uint8', isFed } = {}]) {
  const filters = () => ({ w: bytes(w, dtype) });
  return {
    name,
    graph: `(${dtype}${open('x', x)} x ${isFed ? `, ${dtype}[${w}] w` : ''}) => (int32${open('y', x)} y) {
      y = ConvInteger${attributes}(x, w, xz, wz) }`,
    weights: () => ({ xz: bytes([], dtype), wz: bytes([], dtype), ...(!isFed && filters()) }),
    feeds: () => ({ x: bytes(x, dtype), ...(isFed && filters()) }),
  };
}

describe('ConvInteger', () => {
  itMatchesRuntime(
    [
      ['pads a signal', [2, 22, 150], [35, 22, 7], '<pads=[3, 1]>'],
      ['dilates', [1, 18, 40], [9, 18, 3], '<pads=[5, 5], dilations=[5]>'],
      ['strides', [1, 1, 41], [1, 1, 12], '<pads=[3, 3], strides=[6]>'],
      [
        'pads an image itself',
        [2, 3, 9, 8],
        [5, 3, 3, 2],
        '<auto_pad="SAME_LOWER", strides=[2, 3]>',
      ],
      ['dilates an image', [1, 4, 9, 8], [5, 4, 2, 3], '<dilations=[3, 2], pads=[1, 0, 2, 3]>'],
      ['takes a volume', [2, 2, 5, 4, 6], [3, 2, 2, 3, 2], '<strides=[2, 1, 1]>'],
      ['takes signed bytes', [1, 5, 20], [4, 5, 3], '<pads=[2, 2]>', { dtype: 'int8' }],
      ['takes filters that are fed', [1, 5, 20], [4, 5, 3], '', { isFed: true }],
      ['takes groups', [2, 6, 5, 5], [4, 3, 3, 3], '<group=2, pads=[1, 1, 1, 1]>'],
      ['is exact depthwise', [1, 6, 9, 9], [12, 1, 3, 3], '<group=6, pads=[1, 1, 1, 1]>'],
    ].map(conv),
  );

  it('names an input whose channels do not fit, and then runs', () => {
    const [{ bytes: file, feeds }] = buildModels([conv(['', [1, 4, 9], [2, 4, 3]])]);
    const model = readModel(file);
    assert.throws(() => model.run({ x: bytes([1, 12, 9]) }), /channels of input \[1,12,9\]/);
    assert.deepEqual(model.run(feeds[0]).y.shape, [1, 2, 7]);
  });
});

/** `rest` goes from the sums `c` and the input's scale `xs` to `y`. */
const followed = (name, rest, ops, { extra = '', shape = [1, 8, 1] } = {}) => ({
  name,
  graph: `(float[1, 16, L] x) => (float[1, 8, L] y ${extra}) {
    q, xs, xz = DynamicQuantizeLinear(x)
    c = ConvInteger<pads=[1, 1]>(q, w, xz, wz)
    ${rest} }`,
  weights: () => ({
    w: Tensor.randn([8, 16, 3]).mul(6).add(64).to('uint8', { saturate: true }),
    wz: Tensor.scalar(64, 'uint8'),
    o: Tensor.randn(shape).mul(999).to('int32'),
    b: Tensor.randn(shape),
  }),
  feeds: () => ({ x: Tensor.randn([1, 16, 8]) }),
  ops: ['DynamicQuantizeLinear', 'IntegerConv', ...ops],
});

describe('the arithmetic after ConvInteger', () => {
  const whole = 'a = Add(o, c) f = Cast<to=1>(a) m = Mul(xs, f) y = Add(m, b)';
  itMatchesRuntime([
    followed('joins it', whole, []),
    followed('keeps to the last axis, though that is as long as the filters are many', whole, [], {
      shape: [8],
    }),
    followed('takes a scale for each filter', 'f = Cast<to=1>(c) y = Mul(f, b)', []),
    followed('takes a scale for each place', 'f = Cast<to=1>(c) y = Mul(f, b)', [], { shape: [8] }),
    followed('stops at a value that is an output', whole, ['Cast', 'Mul', 'Add'], {
      extra: ', int32[1, 8, L] a',
    }),
    followed('leaves a second scale', 'f = Cast<to=1>(c) m = Mul(f, xs) y = Mul(m, b)', ['Mul']),
  ]);
});

describe('QLinearConv', () => {
  const withGroups = (group) => ({
    name: `scales each filter, in ${group} groups`,
    graph: `(uint8[1, 4, 6, 6] x) => (uint8[1, 6, 6, 6] y) {
      y = QLinearConv<group=${group}, pads=[1, 1, 1, 1]>(x, s, xz, w, ws, wz, s, yz, b) }`,
    // Powers of two, so that no order of the multiplications moves a tie.
    weights: () => ({
      s: Tensor.scalar(0.5),
      xz: bytes([]),
      yz: bytes([]),
      w: bytes([6, 4 / group, 3, 3]),
      ws: Tensor.from([8, 9, 10, 11, 10, 9].map((power) => 2 ** -power)),
      wz: Tensor.full([6], 120, 'uint8'),
      b: Tensor.randn([6]).mul(9999).to('int32'),
    }),
    feeds: () => ({ x: bytes([1, 4, 6, 6]) }),
  });
  itMatchesRuntime([1, 2].map(withGroups));
});
