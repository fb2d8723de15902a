import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { readModel } from 'synor-tensor/onnx';
import { assertSame, buildModels, itMatchesRuntime } from './support.mjs';

const [STEPS, BATCH, FEATURES, SIZE] = [5, 3, 7, 6];
const GATES = { RNN: 1, GRU: 3, LSTM: 4 };
const random = (...shape) => Tensor.uniform(shape, -0.7, 0.7);

function recurrence(op, attributes, { lengths, peepholes, isBare, fed, ...rest } = {}) {
  const count = attributes.includes('bidirectional') ? 2 : 1;
  const width = GATES[op] * SIZE;
  const [isLstm, state] = [op === 'LSTM', () => random(count, BATCH, SIZE)];
  const inputs = isBare ? '' : `, b, ${lengths ? 'n' : '""'}, h${isLstm ? ', c' : ''}`;
  const outputs = isLstm ? ['y', 'last', 'cell'] : ['y', 'last'];
  const w = () => ({ w: random(count, width, FEATURES) });
  return {
    name: `${op} ${attributes} ${JSON.stringify({ lengths, peepholes, isBare, fed, ...rest })}`,
    graph: `(float[T,N,F] x${fed ? ', float[D,G,F] w' : ''}) => (${outputs.map((name) => `float[] ${name}`)}) {
      ${outputs} = ${op}<hidden_size = ${SIZE}${attributes && ','} ${attributes}>(x, w, r${inputs}${peepholes ? ', p' : ''})
    }`,
    weights: () => ({
      ...(!fed && w()),
      r: random(count, width, SIZE),
      b: random(count, 2 * width),
      n: Tensor.from(lengths ?? [], 'int32'),
      h: state(),
      c: state(),
      p: random(count, 3 * SIZE),
    }),
    feeds: () => ({ x: random(STEPS, BATCH, FEATURES), ...(fed && w()) }),
    ...rest,
  };
}

const quantized = (name, scales, dtype) => ({
  name: `DynamicQuantizeLSTM with ${name}`,
  graph: `(float[T,N,F] x) => (float[] y, float[] last, float[] cell) {
    y, last, cell = com.microsoft.DynamicQuantizeLSTM<hidden_size = ${SIZE}, direction = "bidirectional">(
      x, w, r, b, "", h, "", "", ws, zero, rs, zero)
  }`,
  weights: () => ({
    w: Tensor.uniform([2, FEATURES, 4 * SIZE], -60, 60)
      .add(dtype === 'int8' ? 0 : 128)
      .to(dtype),
    r: Tensor.uniform([2, SIZE, 4 * SIZE], -60, 60)
      .add(dtype === 'int8' ? 0 : 128)
      .to(dtype),
    b: random(2, 8 * SIZE),
    h: random(2, 1, SIZE),
    ws: Tensor.uniform(scales, 0.005, 0.01),
    rs: Tensor.uniform(scales, 0.005, 0.01),
    zero: Tensor.full(scales, dtype === 'int8' ? 0 : 128, dtype),
  }),
  feeds: () => [random(STEPS, 1, FEATURES), Tensor.zeros([2, 1, FEATURES])].map((x) => ({ x })),
});

const BOTH = 'direction = "bidirectional"';

describe('recurrent operators', () =>
  itMatchesRuntime([
    ...Object.keys(GATES).flatMap((op) => [
      recurrence(op, '', { isBare: true, opset: 7 }),
      recurrence(op, 'direction = "reverse"', { fed: true }),
      recurrence(op, BOTH),
      recurrence(op, BOTH, { lengths: [5, 2, 0] }),
      recurrence(op, 'clip = 0.4', { lengths: [5, 5, 5] }),
    ]),
    recurrence('GRU', `${BOTH}, linear_before_reset = 1`),
    recurrence('GRU', 'linear_before_reset = 1', { lengths: [1, 4, 3] }),
    recurrence(
      'GRU',
      'activations = ["HardSigmoid", "Softsign"], activation_alpha = [0.3], activation_beta = [0.4]',
    ),
    recurrence('LSTM', BOTH, { peepholes: true }),
    recurrence('LSTM', 'input_forget = 1'),
    recurrence(
      'LSTM',
      `${BOTH}, activations = ["Sigmoid", "LeakyRelu", "ScaledTanh", "Sigmoid", "Elu", "Affine"],
        activation_alpha = [0.1, 0.8, 0.6, 0.5], activation_beta = [1.3, 0.2]`,
    ),
    recurrence(
      'LSTM',
      'activations = ["Sigmoid", "ThresholdedRelu", "Softplus"], activation_alpha = [0.2]',
    ),
    recurrence('RNN', `${BOTH}, activations = ["Relu", "Tanh"]`),
    quantized('a scale for each direction', [2], 'int8'),
    quantized('a scale for each column', [2, 4 * SIZE], 'uint8'),
  ]));

describe('an LSTM of one cell', () => {
  const models = ['float', 'double', 'float16'].map((type) => ({
    graph: `(${type}[T,1,1] x, ${type}[1,G,1] w, ${type}[1,4,1] r, int32[1] n) => (${type}[] y) {
      y = LSTM<hidden_size = 1, direction = "reverse">(x, w, r, "", n)
    }`,
  }));
  const [single, double, half] = buildModels(models).map(({ bytes }) => readModel(bytes));
  const feeds = (dtype = 'fp32') => ({
    x: Tensor.from([1, 0, -1], dtype).reshape([3, 1, 1]),
    w: Tensor.ones([1, 4, 1], dtype),
    r: Tensor.zeros([1, 4, 1], dtype),
    n: Tensor.from([3], 'int32'),
  });

  it("keeps the input's order when it runs in reverse", () => {
    for (const [model, dtype, atol] of [
      [single, 'fp32', 1e-6],
      [double, 'fp64', 1e-6],
      [half, 'fp16', 1e-3],
    ]) {
      const expected = Tensor.from([0.327342, -0.051028, -0.054328], dtype).reshape([3, 1, 1, 1]);
      assertSame(model.run(feeds(dtype)).y, expected, { rtol: 0, atol }, dtype);
    }
  });

  it('gives no steps for none', () => {
    const empty = { x: Tensor.zeros([0, 1, 1]), n: Tensor.from([0], 'int32') };
    assert.deepEqual(single.run({ ...feeds(), ...empty }).y.shape, [0, 1, 1, 1]);
  });

  it('names a wrong weight or length', () => {
    const run = (wrong) => () => single.run({ ...feeds(), ...wrong });
    assert.throws(run({ w: Tensor.ones([1, 8, 1]) }), /LSTM.*W must have shape \[1,4,1\]/);
    assert.throws(run({ n: Tensor.from([4], 'int32') }), /sequence_lens must be from 0 to 3/);
  });
});
