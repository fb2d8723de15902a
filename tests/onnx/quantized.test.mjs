// Quantization, and convolutions of integers, against onnxruntime.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { readModel } from 'synor-tensor/onnx';
import { buildModels, itMatchesRuntime } from './support.mjs';

const bytes = (shape, dtype = 'uint8') => Tensor.random(shape).mul(256).to('uint8').to(dtype);
const open = (name, shape) => `[${shape.map((_, i) => name + i)}]`;

const graph = '(float[N] x) => (int8[N] y) { y = QuantizeLinear(x, s, z) }';
const around = (zero) => () => ({ s: Tensor.scalar(2), z: Tensor.scalar(zero, 'int8') });
const feeds = () => ({ x: Tensor.from([-600, 1, 3, 5, 600]) });

const roundings = [
  {
    name: 'QuantizeLinear saturates, and rounds ties to even',
    graph,
    opset: 10,
    weights: around(0),
    feeds,
  },
  {
    name: 'QuantizeLinear rounds before it adds an odd zero point',
    graph,
    weights: around(1),
    feeds,
  },
  {
    name: 'a short last block is quantized and dequantized',
    graph: `(float[2, 7, 3] x) => (float[2, 7, 3] y) {
        q = QuantizeLinear<block_size=3>(x, s, z)
        y = DequantizeLinear<block_size=3>(q, s, z) }`,
    weights: () => ({ s: Tensor.random([2, 3, 3]).add(0.1), z: bytes([2, 3, 3]) }),
    feeds: () => ({ x: Tensor.randn([2, 7, 3]).mul(9) }),
  },
];

function conv([name, x, w, attributes = '', { dtype = 'uint8', isFed } = {}]) {
  const filters = () => ({ w: bytes(w, dtype) });
  return {
    name: `ConvInteger ${name}`,
    graph: `(${dtype}${open('x', x)} x ${isFed ? `, ${dtype}[${w}] w` : ''}) => (int32${open('y', x)} y) {
      y = ConvInteger${attributes}(x, w, xz, wz) }`,
    weights: () => ({ xz: bytes([], dtype), wz: bytes([], dtype), ...(!isFed && filters()) }),
    feeds: () => ({ x: bytes(x, dtype), ...(isFed && filters()) }),
  };
}

const convolutions = [
  ['pads a signal', [2, 22, 150], [35, 22, 7], '<pads=[3, 1]>'],
  ['dilates', [1, 18, 40], [9, 18, 3], '<pads=[5, 5], dilations=[5]>'],
  ['strides', [1, 1, 41], [1, 1, 12], '<pads=[3, 3], strides=[6]>'],
  ['pads an image itself', [2, 3, 9, 8], [5, 3, 3, 2], '<auto_pad="SAME_LOWER", strides=[2, 3]>'],
  ['dilates an image', [1, 4, 9, 8], [5, 4, 2, 3], '<dilations=[3, 2], pads=[1, 0, 2, 3]>'],
  ['takes a volume', [2, 2, 5, 4, 6], [3, 2, 2, 3, 2], '<strides=[2, 1, 1]>'],
  ['takes signed bytes', [1, 5, 20], [4, 5, 3], '<pads=[2, 2]>', { dtype: 'int8' }],
  ['takes filters that are fed', [1, 5, 20], [4, 5, 3], '', { isFed: true }],
  ['takes groups', [2, 6, 5, 5], [4, 3, 3, 3], '<group=2, pads=[1, 1, 1, 1]>'],
  ['is exact depthwise', [1, 6, 9, 9], [12, 1, 3, 3], '<group=6, pads=[1, 1, 1, 1]>'],
].map(conv);

/** `rest` goes from the sums `c` and the input's scale `xs` to `y`. */
const followed = (name, rest, ops, { extra = '', shape = [1, 8, 1] } = {}) => ({
  name: `the rewrite of ConvInteger ${name}`,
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

const whole = 'a = Add(o, c) f = Cast<to=1>(a) m = Mul(xs, f) y = Add(m, b)';

const fusions = [
  followed('takes offsets, a scale and a bias', whole, []),
  followed('keeps to the last axis, though that is as long as the filters are many', whole, [], {
    shape: [8],
  }),
  followed('takes a scale for each filter', 'f = Cast<to=1>(c) y = Mul(f, b)', []),
  followed('takes a scale for each place', 'f = Cast<to=1>(c) y = Mul(f, b)', [], { shape: [8] }),
  followed('stops at a value that is an output', whole, ['Cast', 'Mul', 'Add'], {
    extra: ', int32[1, 8, L] a',
  }),
  followed('leaves a second scale', 'f = Cast<to=1>(c) m = Mul(f, xs) y = Mul(m, b)', ['Mul']),
];

const withGroups = (group) => ({
  name: `QLinearConv scales each filter, in ${group} groups`,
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

// The filters are too many to be folded.
const withScales = (name, axis, ops) => ({
  name: `a Conv of dequantized bytes ${name}`,
  graph: `(uint8[1, 64, 5, 5] q) => (float[1, 64, 3, 3] y) {
      x = DequantizeLinear(q, s, z)
      w = DequantizeLinear<axis=${axis}>(codes, scales)
      y = Conv(x, w, b) }`,
  weights: () => ({
    s: Tensor.scalar(0.01),
    z: bytes([]),
    codes: bytes([64, 64, 3, 3], 'int8'),
    scales: Tensor.random([64]).div(999),
    b: Tensor.randn([64]),
  }),
  feeds: () => ({ q: bytes([1, 64, 5, 5]) }),
  ops,
});

const ofDequantized = [
  withScales('multiplies the bytes', 0, ['IntegerConv']),
  withScales('multiplies floats if the scales go by input channel', 1, [
    'DequantizeLinear',
    'DequantizeLinear',
    'Conv',
  ]),
];

itMatchesRuntime([
  ...roundings,
  ...convolutions,
  ...fusions,
  ...[1, 2].map(withGroups),
  ...ofDequantized,
]);

// By GGUF's layouts. The halves are 2 and 1, and the first of the fifth bits is set.
const [TWO, ONE, FIFTH] = [
  [0, 0x40],
  [0, 0x3c],
  [1, 0, 0, 0],
];
const BLOCKS = {
  q4_1: { bytes: [...TWO, ...ONE, ...Array(16).fill(0x53)], ends: [7, 11] },
  q5_0: { bytes: [...TWO, ...FIFTH, ...Array(16).fill(0x53)], ends: [6, -22] },
  q8_0: { bytes: [...TWO, ...Array(31).fill(3), 0xff], ends: [6, -2] },
  q8_1: { bytes: [...TWO, ...ONE, ...Array(31).fill(3), 0xff], ends: [6, -2] },
};

const [narrow, ...decoders] = buildModels([
  conv(['', [1, 4, 9], [2, 4, 3]]),
  ...Object.keys(BLOCKS).map((format) => ({
    graph: `(uint8[N] x) => (float[32] y) { y = DequantizePacked<format="gguf:${format}", shape=[32]>(x) }`,
    opset: 29,
  })),
]);

for (const [i, [format, block]] of Object.entries(BLOCKS).entries())
  it(`DequantizePacked reads ${format}`, () => {
    const { y } = readModel(decoders[i].bytes).run({ x: Tensor.from(block.bytes, 'uint8') });
    assert.deepEqual([y.get(0), y.get(31)], block.ends);
  });

it('ConvInteger names an input whose channels do not fit, and then runs', () => {
  const model = readModel(narrow.bytes);
  assert.throws(() => model.run({ x: bytes([1, 12, 9]) }), /channels of input \[1,12,9\]/);
  assert.deepEqual(model.run(narrow.feeds[0]).y.shape, [1, 2, 7]);
});
