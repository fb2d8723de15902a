// Arithmetic, reductions, products and draws: the old opsets and the edges that the standard's own tests
// leave out.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { seed, Tensor } from 'synor-tensor';
import { det } from 'synor-tensor/linalg';
import { readModel } from 'synor-tensor/onnx';
import { assertSame, buildModels, itMatchesRuntime, single } from './support.mjs';

const of = (values, dtype) => () => Tensor.from(values, dtype);
const normal = (shape, dtype) => () => Tensor.randn(shape, dtype);
const whole = (shape, dtype) => () => Tensor.uniform(shape, -9, 9, dtype);
const axes = (...values) => of(values, 'int64');
const ODD = [-Infinity, -100, -1.5, 0, 0.25, 100, Infinity];

describe('elementwise operators', () => {
  itMatchesRuntime([
    single(7, 'Div', [of([7, -7, 7, -7], 'int32'), of([2, 2, -2, -2], 'int32')]),
    single(13, 'Div', [axes(2n ** 62n + 3n), axes(3)]),
    single(13, 'Mod', [axes(7, -7, 7, -7), axes(3, 3, -3, -3)]),
    single(13, 'Mod <fmod = 1>', [axes(7, -7, 7, -7), axes(3, 3, -3, -3)]),
    single(13, 'Mod <fmod = 1>', [of([1e20, -1e20, -6, 5]), of([3, 7, 3, -Infinity])]),
    single(7, 'Pow', [[3], of([[2]])]),
    single(15, 'Pow', [[2, 3], of(3, 'int64')]),
    single(15, 'Pow', [axes(2, 1, -1, -1, 3), axes(-1, -2, -3, -2, 20)]),
    single(15, 'Pow', [of([2, 10], 'int32'), of([0.5, 2.5])]),
    single(7, 'Clip <min = -1.0>', [of(ODD)]),
    single(11, 'Clip', [[9], '', of(0.5)]),
    single(13, 'Clip', [axes(-5, 0, 5), of(2, 'int64'), of(1, 'int64')]),
    single(8, 'Max', [[3, 1], [4], []]),
    single(8, 'Mean', [[3, 1], [4], []]),
    single(13, 'Sum', [[0, 3]]),
    single(10, 'IsInf <detect_negative = 0, detect_positive = 0>', [of(ODD)]),
    single(9, 'Cast <to = 9>', [of([0, -0, 0.1, NaN])]),
    single(9, 'Cast <to = 3>', [axes(200, -200, 2n ** 40n + 1n)]),
    single(9, 'Cast <to = 7>', [of([-1.9, 1.9, 1e15])]),
    single(9, 'Shrink <bias = 1.5, lambd = 2.5>', [whole([20], 'int32')]),
    single(14, 'Relu', [whole([20], 'int32')]),
    single(16, 'PRelu', [
      [2, 3, 4],
      [3, 1],
    ]),
    single(12, 'Celu <alpha = 2.0>', [of(ODD.slice(1))]),
    ...['Sigmoid', 'Softplus', 'Selu', 'HardSigmoid', 'ThresholdedRelu'].map((op) =>
      single(10, op, [of(ODD)]),
    ),
    single(7, 'Dropout <ratio = 0.5>', [[5]]),
  ]);
});

describe('reductions', () => {
  const kinds = 'Sum Prod Mean Max Min L1 L2 SumSquare LogSumExp'.split(' ');
  itMatchesRuntime([
    ...['Softmax', 'LogSoftmax', 'Hardmax'].flatMap((op) => [
      single(11, op, [[2, 3, 4]]),
      single(11, `${op} <axis = 0>`, [[2, 3]]),
      single(13, `${op} <axis = 1>`, [[2, 3, 4]]),
      single(13, op, [[2, 0]]),
    ]),
    ...kinds.flatMap((kind) => [
      single(11, `Reduce${kind} <axes = [0, -1], keepdims = 0>`, [[2, 3, 4]]),
      single(18, `Reduce${kind}`, [[2, 3], axes()]),
      single(18, `Reduce${kind} <noop_with_empty_axes = 1>`, [[2, 3]]),
      single(18, `Reduce${kind}`, [[]]),
      single(18, `Reduce${kind}`, [[0, 3], axes(1)]),
    ]),
    ...kinds
      .slice(0, -1)
      .map((kind) => single(18, `Reduce${kind}`, [whole([6, 3], 'int32'), axes(1)])),
    single(18, 'ReduceMax', [normal([2, 0], 'int32'), axes(1)]),
    single(12, 'ArgMin <axis = -1, select_last_index = 1>', [of([[1, 0, 0, 2]])]),
    single(7, 'ArgMax <keepdims = 0>', [[4, 3]]),
    single(11, 'CumSum <exclusive = 1, reverse = 1>', [whole([3, 4], 'int32'), of(-2, 'int32')]),
    single(14, 'CumSum <exclusive = 1>', [[2, 0], of(1, 'int64')]),
    single(7, 'TopK <k = 2, axis = 0>', [[4, 3]], 'y, z'),
    single(10, 'TopK', [[4, 3], axes(0)], 'y, z'),
    single(11, 'TopK <largest = 0>', [axes(3, 1, 1, 2n ** 60n), axes(3)], 'y, z'),
  ]);
});

describe('products and losses', () => {
  const fused = (flags, ...shapes) => single(13, `com.microsoft.FusedMatMul <${flags}>`, shapes);
  itMatchesRuntime([
    single(7, 'Gemm <transA = 1, alpha = 0.5, beta = 2.0>', [
      [4, 3],
      [4, 5],
      [3, 1],
    ]),
    single(11, 'Gemm <beta = 0.0>', [[3, 4], [4, 2], of([NaN])]),
    single(9, 'MatMul', [whole([2, 3, 4], 'int32'), whole([4], 'int32')]),
    single(12, 'Einsum <equation = "...ij, ...j">', [
      [2, 3, 4],
      [1, 4],
    ]),
    single(12, 'Einsum <equation = "ij->i">', [whole([3, 4], 'int32')]),
    fused('alpha = 0.125, transB = 1', [2, 3, 4], [2, 5, 4]),
    fused('transA = 1, transBatchA = 1', [4, 2, 6, 3], [2, 6, 4, 5]),
    fused('transBatchB = 1', [2, 3, 4], [4, 2, 5]),
    { ...single(11, 'Det', [[2, 3, 6, 6]]), tolerance: 1e-4 },
    single(11, 'Det', [() => Tensor.eye(3).flip(0)]),
    single(11, 'Det', [() => Tensor.ones([3, 3])]),
    single(13, 'SoftmaxCrossEntropyLoss <ignore_index = -100>', [[3, 4], axes(1, -100, 3), [4]]),
  ]);
});

describe('a softmax that is written out', () => {
  const written = (name, ops, { max = '[1]', sum = '[1]', ending, outputs = 'y' }) => ({
    name,
    ops,
    opset: 11,
    graph: `(float[3,3,3] x) => (${outputs}) {
      top = ReduceMax <axes = ${max}> (x)
      shifted = Sub(x, top)
      powers = Exp(shifted)
      total = ReduceSum <axes = ${sum}> (powers)
      ${ending ?? 'y = Div(powers, total)'} }`,
    feeds: () => ({ x: Tensor.randn([3, 3, 3]) }),
  });
  const steps = ['ReduceMax', 'Sub', 'Exp', 'ReduceSum'];
  const logOf = (name) => `log = Log(total) y = Sub(${name}, log)`;
  itMatchesRuntime([
    written('is one node', ['Softmax'], {}),
    written('is one node with a logarithm', ['LogSoftmax'], { ending: logOf('shifted') }),
    written('still gives a step that is an output', [...steps, 'Softmax'], { outputs: 'y, total' }),
    written('stays with another axis', [...steps, 'Div'], { sum: '[2]' }),
    written('stays with two axes', [...steps, 'Div'], { max: '[1, 2]', sum: '[1, 2]' }),
    written('stays with a dropped axis', [...steps, 'Div'], { sum: '[1], keepdims = 0' }),
    written('stays with another operand', [...steps, 'Log', 'Sub'], { ending: logOf('x') }),
  ]);
});

/** For each node by name, a function that runs it. Its inputs are `x0` and so on, of any shape. */
function runnersOf(nodes) {
  const cases = Object.values(nodes).map(([opset, op, ...types]) => {
    const names = types.map((_, i) => `x${i}`);
    const declared = types.map((type, i) => `${type}[] ${names[i]}`);
    return { opset, graph: `(${declared}) => (y) { y = ${op}(${names}) }` };
  });
  const feedsOf = (inputs) => Object.fromEntries(inputs.map((x, i) => [`x${i}`, x]));
  const runners = buildModels(cases).map(
    ({ bytes }) =>
      (...inputs) =>
        readModel(bytes).run(feedsOf(inputs)).y,
  );
  return Object.fromEntries(Object.keys(nodes).map((name, i) => [name, runners[i]]));
}

const ACTIVATIONS =
  'Relu LeakyRelu Elu Selu Sigmoid HardSwish Softplus Mish Swish Gelu Softmax LogSoftmax'
    .split(' ')
    .concat('Gelu <approximate = "tanh">');

const run = runnersOf({
  oldSoftmax: [11, 'Softmax <axis = 1>', 'float'],
  softmax: [13, 'Softmax <axis = 1>', 'float'],
  add: [14, 'Add', 'int64', 'int64'],
  pow: [15, 'Pow', 'int64', 'int32'],
  logSums: [29, 'LogCumSumExp <axis = 1>', 'double'],
  det: [22, 'Det', 'double'],
  grouped: [29, 'GroupedMatMul', 'float', 'float', 'int64'],
  gemm: [13, 'Gemm', 'float', 'float', 'float'],
  bitCast: [26, 'BitCast <to = 7>', 'float'],
  normal: [22, 'RandomNormal <shape = [4000], mean = 3.0, scale = 2.0>'],
  uniform: [22, 'RandomUniformLike <low = 2.0, high = 4.0, dtype = 11>', 'int64'],
  bernoulli: [22, 'Bernoulli <dtype = 9>', 'float'],
  multinomial: [22, 'Multinomial <sample_size = 4000, dtype = 7>', 'float'],
  dropout: [22, 'Dropout', 'float', 'float', 'bool'],
  ...Object.fromEntries(
    ACTIVATIONS.flatMap((op) => ['float', 'double'].map((type) => [op + type, [24, op, type]])),
  ),
});

const assertNear = (found, expected, tolerance = 1e-6) =>
  assertSame(found, expected, { rtol: tolerance, atol: tolerance }, 'y');

describe('what onnxruntime cannot answer', () => {
  it('gives Softmax the meaning of its opset', () => {
    const x = Tensor.from([1, 2, 3, 4]).log().reshape([1, 2, 2]);
    assertNear(run.oldSoftmax(x).flatten(), Tensor.from([0.1, 0.2, 0.3, 0.4]));
    assertNear(run.softmax(x).flatten(), Tensor.from([1 / 4, 1 / 3, 3 / 4, 2 / 3]));
  });

  it('keeps every digit of an int64', () => {
    assert.equal(run.add(axes(9007199254740993n)(), axes(2)()).item(), 9007199254740995n);
    assert.equal(run.pow(axes(3)(), Tensor.from([39], 'int32')).item(), 3n ** 39n);
  });

  it('computes activations in fp64 as their kernels do in fp32', () => {
    const x = Tensor.linspace(-30, 30, 81);
    for (const op of ACTIVATIONS)
      assertNear(run[`${op}double`](x.to('fp64')), run[`${op}float`](x).to('fp64'));
  });

  it('accumulates logarithms over any length and range', () => {
    for (let length = 0; length < 20; length++) {
      const x = Tensor.randn([2, length], 'fp64');
      assertNear(run.logSums(x.add(1000)), x.exp().cumsum().log().add(1000), 1e-14);
    }
  });

  it('finds the determinants of large and empty matrices', () => {
    for (const shape of [
      [40, 40],
      [2, 0, 0],
      [0, 3, 3],
    ]) {
      const x = Tensor.randn(shape, 'fp64');
      assertNear(run.det(x), det(x), 1e-10);
    }
  });

  it('names what is wrong with an input', () => {
    const ones = (...shape) => Tensor.ones(shape);
    const group = Tensor.from([[2]], 'int64');
    assert.throws(() => run.grouped(ones(1, 3), ones(2, 3, 4), group), /out of range for 2 groups/);
    assert.throws(() => run.gemm(ones(1, 3), ones(3, 4), ones(2, 4)), /Gemm.*\[2,4\]/);
    assert.throws(() => run.det(ones(2, 3).to('fp64')), /square matrices, not shape \[2,3\]/);
    assert.throws(() => run.bitCast(ones(2)), /fp32 and int64 differ in width/);
  });
});

describe('random operators', () => {
  const COUNT = 4000;
  function assertMoments(x, dtype, mean, deviation) {
    assert.deepEqual([x.dtype, x.size], [dtype, COUNT]);
    const found = [x.to('fp64').mean().item(), x.to('fp64').std().item()];
    const miss = Math.max(Math.abs(found[0] - mean), Math.abs(found[1] - deviation));
    assert.ok(miss < (4 * deviation) / Math.sqrt(COUNT), `mean and deviation are ${found}`);
  }

  it('follow their distributions', () => {
    seed(1);
    assertMoments(run.normal(), 'fp32', 3, 2);
    assertMoments(run.uniform(Tensor.zeros([COUNT], 'int64')), 'fp64', 3, Math.sqrt(1 / 3));
    assertMoments(run.bernoulli(Tensor.full([COUNT], 0.2)), 'bool', 0.2, 0.4);
    assertMoments(
      run.multinomial(
        Tensor.from([[4, 1]])
          .log()
          .add(200),
      ),
      'int64',
      0.2,
      0.4,
    );
    const training = [Tensor.scalar(0.2), Tensor.scalar(1, 'bool')];
    assertMoments(run.dropout(Tensor.ones([COUNT]), ...training), 'fp32', 1, 0.5);
  });

  it('repeat only after seed()', () => {
    seed(2);
    const [first, second] = [run.normal(), run.normal()];
    seed(2);
    assert.deepEqual([first.equals(second), first.equals(run.normal())], [false, true]);
  });
});
