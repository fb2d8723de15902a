// Dynamic quantization and the product of bytes, against onnxruntime.
import { describe } from 'node:test';
import { Tensor } from 'synor-tensor';
import { itMatchesRuntime } from './support.mjs';

// onnxruntime itself saturates on some processors, unless both sides are uint8 or weights are small.
const codes = (shape, dtype, spread = 16, middle = 0) =>
  Tensor.randn(shape)
    .mul(spread)
    .clamp(-4 * spread, 4 * spread)
    .add(middle)
    .to(dtype);
const anyBytes = (shape) => Tensor.random(shape).mul(256).to('uint8');
const positive = (shape) => Tensor.random(shape).mul(0.01).add(0.001);
const rowsOf = (depth) => () => [1, 3, 14].map((rows) => ({ x: Tensor.randn([2, rows, depth]) }));

const layer = (tail, outputs = '') => `(float[B,N,K] x) => (float[B,N,C] y${outputs}) {
  q, scale, zero = DynamicQuantizeLinear(x)
  sums = MatMulInteger(q, w, zero, zeros)
  floats = Cast<to = 1>(sums)
  ${tail} }`;
const USUAL = 'both = Mul(scale, scales)  scaled = Mul(floats, both)  y = Add(bias, scaled)';
const FUSED = ['DynamicQuantizeLinear', 'IntegerLinear'];

const weights =
  (changes = () => ({})) =>
  () => ({
    w: codes([70, 37], 'int8'),
    zeros: Tensor.zeros([37], 'int8'),
    scales: positive([37]),
    bias: Tensor.randn([37]),
    ...changes(),
  });

const product = (a, b, zeros = ', az, bz') =>
  `(uint8[${a}] a, uint8[${b}] b) => (int32[] y) { y = MatMulInteger(a, b${zeros}) }`;

describe('DynamicQuantizeLinear', () =>
  itMatchesRuntime([
    {
      name: 'rounds ties to even, and its range holds zero',
      graph: `(float[N] x) => (uint8[N] q, float scale, uint8 zero) {
        q, scale, zero = DynamicQuantizeLinear(x) }`,
      feeds: () =>
        [
          Tensor.from([-2.5, 252.5, 0.5, 1.5, 2.5, -0.5]),
          Tensor.zeros([5]),
          Tensor.random([33]).add(1),
          Tensor.random([16]).sub(3),
          Tensor.randn([9001]),
        ].map((x) => ({ x })),
      tolerance: 0,
    },
  ]));

describe('MatMulInteger', () =>
  itMatchesRuntime([
    {
      name: 'takes any bytes, with a zero point for each column',
      graph: product('M,K', 'K,N'),
      weights: () => ({ az: anyBytes([]), bz: anyBytes([19]) }),
      feeds: () => ({ a: anyBytes([9, 50]), b: anyBytes([50, 19]) }),
    },
    {
      name: 'takes batches on both sides',
      graph: product('B,M,K', 'B,K,N'),
      weights: () => ({ az: anyBytes([]), bz: anyBytes([]) }),
      feeds: () => ({ a: anyBytes([2, 3, 5]), b: anyBytes([2, 5, 4]) }),
    },
    {
      name: 'packs constant weights, with no zero points',
      graph: '(uint8[M,K] a) => (int32[M,N] y) { y = MatMulInteger(a, b) }',
      weights: () => ({ b: anyBytes([32, 8]) }),
      feeds: () => ({ a: anyBytes([6, 32]) }),
      ops: ['IntegerLinear'],
    },
  ]));

describe('a dynamically quantized layer', () =>
  itMatchesRuntime(
    [
      { name: 'is one product', graph: layer(USUAL), weights: weights(), ops: FUSED },
      {
        name: 'is one product with its operands the other way round, and uint8 weights with outliers',
        graph: layer(
          'both = Mul(scales, scale)  scaled = Mul(both, floats)  y = Add(scaled, bias)',
        ),
        weights: weights(() => ({
          w: Tensor.randn([70, 37]).pow(3).mul(4).add(111).clamp(0, 255).to('uint8'),
          zeros: Tensor.from(111, 'uint8'),
          scales: positive([]),
        })),
        ops: FUSED,
      },
      {
        name: 'shares its weights only with products that have the same zero points',
        graph: layer(
          `${USUAL}  same = MatMulInteger(q, w, zero, zeros)  other = MatMulInteger(q, w, zero, ones)`,
          ', int32[B,N,C] same, int32[B,N,C] other',
        ),
        weights: weights(() => ({ ones: Tensor.ones([37], 'int8') })),
        ops: [...FUSED, 'IntegerLinear', 'IntegerLinear'],
      },
      {
        name: 'keeps a bias that goes by row',
        graph: layer(USUAL),
        weights: weights(() => ({ bias: Tensor.randn([2, 1, 1]) })),
        ops: [...FUSED, 'Add'],
      },
      {
        name: 'keeps a second bias',
        graph: layer(`${USUAL.replace('y =', 'once =')}  y = Add(once, bias)`),
        weights: weights(),
        ops: [...FUSED, 'Add'],
      },
      {
        name: 'keeps scales that go by row',
        graph: layer(USUAL),
        weights: weights(() => ({ scales: positive([2, 1, 1]) })),
        ops: [...FUSED, 'Cast', 'Mul', 'Mul', 'Add'],
      },
      {
        name: 'keeps sums that are an output too',
        graph: layer(USUAL, ', int32[B,N,C] sums'),
        weights: weights(),
        ops: [...FUSED, 'Cast', 'Mul', 'Mul', 'Add'],
      },
    ].map((each) => ({ ...each, feeds: rowsOf(70) })),
  ));
