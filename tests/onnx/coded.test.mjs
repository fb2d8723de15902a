// Products with weights that stay narrow, against onnxruntime.
import { Tensor } from 'synor-tensor';
import { itMatchesRuntime } from './support.mjs';

const bytes = (shape, dtype = 'uint8') => Tensor.random(shape).mul(256).to('uint8').to(dtype);
const scales = (shape) => Tensor.random(shape).add(0.5).div(256);
const rowsOf = (depth) => () => [1, 3, 21].map((rows) => ({ x: Tensor.randn([1, rows, depth]) }));
const SIGNATURE = '(float[1, M, K] x) => (float[1, M, N] y)';
// Few rows are rounded to 16 bits.
const tolerance = 2e-3;

function nBits(options) {
  const { bits = 4, block = 32, K = 96, N = 19, zeros, hasBias, hasGroups } = options;
  const blocks = Math.ceil(K / block);
  const optional = [zeros && 'z', hasGroups && 'g', hasBias && 'c'].map((name) => name || '""');
  return {
    name: `runs MatMulNBits with ${JSON.stringify(options)}`,
    graph: `${SIGNATURE} {
      y = com.microsoft.MatMulNBits<K=${K}, N=${N}, bits=${bits}, block_size=${block}>(x, b, s, ${optional}) }`,
    weights: () => ({
      b: bytes([N, blocks, (block * bits) / 8]),
      s: scales([N * blocks]).mul(2 ** (8 - bits)),
      ...(zeros === 'packed' && { z: bytes([N * Math.ceil((blocks * bits) / 8)]) }),
      ...(zeros === 'float' && { z: Tensor.random([N * blocks]).mul(15) }),
      ...(hasGroups && { g: Tensor.arange(K).mod(blocks).to('int32') }),
      ...(hasBias && { c: Tensor.randn([N]) }),
    }),
    feeds: rowsOf(K),
    tolerance,
  };
}

const packedProducts = [
  { bits: 4 },
  { zeros: 'packed', hasBias: true },
  { zeros: 'float', K: 70 },
  { block: 128, K: 1100, zeros: 'packed' },
  { bits: 8, block: 64, K: 130, zeros: 'packed' },
  { bits: 2, zeros: 'packed' },
  { block: 16, K: 40, zeros: 'packed' },
  { hasGroups: true },
].map(nBits);

const [K, N] = [300, 120];
const FUSED = ['CodedMatMul'];

/** The weights are too many to be folded. */
function dequantized(name, { attributes = '', shape, dtype = 'uint8', isTurned, ops = FUSED }) {
  return {
    name,
    graph: `${SIGNATURE} {
      ${isTurned ? 't' : 'w'} = DequantizeLinear${attributes}(b, s, z)
      ${isTurned ? 'w = Transpose(t)' : ''}
      y = MatMul(x, w) }`,
    weights: () => ({
      b: bytes(isTurned ? [N, K] : [K, N], dtype),
      s: scales(shape),
      z: bytes(shape, dtype),
    }),
    feeds: rowsOf(K),
    tolerance,
    ops,
  };
}

const plain = ['DequantizeLinear', 'MatMul'];

const products = [
  dequantized('reads codes with one scale', { shape: [] }),
  dequantized('reads signed codes with a scale for each column', { shape: [N], dtype: 'int8' }),
  dequantized('reads codes that are transposed afterwards', {
    attributes: '<axis=0>',
    shape: [N],
    isTurned: true,
  }),
  dequantized('reads blocks along the depth', {
    attributes: '<axis=0, block_size=64>',
    shape: [5, N],
  }),
  dequantized('reads blocks of int4', {
    attributes: '<axis=0, block_size=32>',
    shape: [10, N],
    dtype: 'int4',
  }),
  dequantized('decodes codes with a scale for each row', {
    attributes: '<axis=0>',
    shape: [K],
    ops: plain,
  }),
  dequantized('decodes blocks along the columns', {
    attributes: '<axis=1, block_size=32>',
    shape: [K, 4],
    ops: plain,
  }),
  {
    name: 'reads halves',
    graph: `${SIGNATURE} { w = Cast<to=1>(h) y = MatMul(x, w) }`,
    weights: () => ({ h: Tensor.randn([K, N]).to('fp16') }),
    feeds: rowsOf(K),
    tolerance: 1e-4,
    ops: ['HalfMatMul'],
  },
];

const lookUp = (name, shape, ops) => ({
  name,
  graph: '(int64[L] i) => (float[L, N] y) { t = DequantizeLinear(b, s, z) y = Gather(t, i) }',
  weights: () => ({ b: bytes([K, N]), s: scales(shape), z: bytes(shape) }),
  feeds: () => ({ i: Tensor.from([3, -1, 0], 'int64') }),
  ops,
});

const lookups = [
  lookUp('decodes only the rows that a lookup picks', [], ['NarrowGather']),
  lookUp('decodes a whole table whose scales are many', [N], ['DequantizeLinear', 'Gather']),
];

itMatchesRuntime([...packedProducts, ...products, ...lookups]);
