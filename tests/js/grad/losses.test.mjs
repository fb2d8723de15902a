// The losses, dropout and the recurrent layers: their edges and refusals. tests/models compares
// their gradients with PyTorch's.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { seed, Tensor } from 'synor-tensor';
import { compile, explain } from 'synor-tensor/compile';
import { grad, hessian, valueAndGrad } from 'synor-tensor/grad';
import * as nn from 'synor-tensor/nn';
import { assertFails } from '../support/assertions.mjs';
import { checkGradients, reals } from './differences.mjs';

const ones = (...shape) => Tensor.ones(shape);
const assertNear = (found, expected) =>
  assert.ok(found.allClose(Tensor.from(expected), { atol: 1e-6 }), `${found}`);

it('an ignored target adds nothing, whatever its logits are', () => {
  const loss = valueAndGrad((x) => nn.crossEntropy(x, [1, -100], { labelSmoothing: 0.2 }));
  for (const other of [1, -Infinity, NaN]) {
    const { value, grad } = loss(
      Tensor.from([
        [0, Math.log(3)],
        [other, other],
      ]),
    );
    assertNear(value, 0.397543);
    assertNear(grad, [
      [0.15, -0.15],
      [0, 0],
    ]);
  }
});

it('cross-entropy keeps a tiny loss, and passes over a class that is masked out', () => {
  const loss = valueAndGrad((x) => nn.crossEntropy(x, [0]));
  const { value, grad } = loss(Tensor.from([[30, 0, -Infinity]]));
  assert.ok(Math.abs(value.item() / Math.exp(-30) - 1) < 1e-5);
  assertNear(grad, [[0, 0, 0]]);
});

it('mseLoss differentiates twice, in fp64', () =>
  checkGradients(
    (x, y) => nn.mseLoss(x, y),
    () => [reals([2, 3]), reals([3])],
  ));

const [inputWeight, lstmWeight, gruWeight] = [12, 12, 9].map((rows, i) =>
  Tensor.linspace(-0.7, 0.8, rows * (i ? 3 : 2))
    .mul(9)
    .sin()
    .reshape([rows, -1]),
);
const asImage = (x) => x.reshape([1, 1, 3, 4]);
const asSteps = (x) => x.reshape([3, 2, 2]);

const SMOOTH = {
  leakyRelu: (x) => nn.leakyRelu(x, 0.2),
  elu: (x) => nn.elu(x, 2),
  softplus: (x) => nn.softplus(x, 2),
  hardSwish: (x) => nn.hardSwish(x.mul(2)),
  binaryCrossEntropyWithLogits: (x) => nn.binaryCrossEntropyWithLogits(x, nn.sigmoid(x.flip())),
  crossEntropy: (x) => nn.crossEntropy(x.reshape([2, 3, 2]), nn.sigmoid(x).reshape([2, 3, 2])),
  lstm: (x) => nn.lstm(asSteps(x), inputWeight, lstmWeight.mul(x.unsqueeze(1)), x, x).output,
  gru: (x) => nn.gru(asSteps(x), inputWeight.slice(':9'), gruWeight.mul(x.slice(':3'))).hidden,
  nearest: (x) => nn.interpolate(asImage(x), [5, 3]),
  bicubic: (x) => nn.interpolate(asImage(x), [2, 7], { mode: 'bicubic', antialias: true }),
};

for (const [name, layer] of Object.entries(SMOOTH)) {
  it(`the gradient of ${name} is near its differences in fp32`, () => {
    const x = Tensor.linspace(-1.9, 1.7, 12);
    const loss = (input) => layer(input).sin().sum();
    const slopes = [...Tensor.eye(12).mul(0.004)].map((step) =>
      loss(x.add(step))
        .sub(loss(x.sub(step)))
        .div(0.008),
    );
    assert.ok(grad(loss)(x).allClose(Tensor.stack(slopes), { atol: 1e-3, rtol: 1e-3 }));
  });
}

it('the activations fuse, with the same bits', () => {
  const chain = (x) => nn.hardSwish(nn.softplus(nn.elu(nn.leakyRelu(x, 0.3), 2), 3).sub(2));
  const compiled = compile(chain);
  for (const dtype of ['fp32', 'fp16']) {
    const x = Tensor.linspace(-9, 9, 1500).to(dtype);
    compiled(x);
    assert.ok(compiled(x).equals(chain(x)));
    assert.match(explain(compiled), /leakyRelu.*elu.*softplus.*hardSwish/);
  }
});

it('dropout draws afresh under compile, repeats with a seed, and masks its gradient alike', () => {
  const x = ones(10_000);
  const step = compile(grad((input) => nn.dropout(input, 0.75).sum()));
  const thrice = (draw) => {
    seed(3);
    return Tensor.stack([draw(), draw(), draw()]);
  };
  const dropped = thrice(() => nn.dropout(x, { p: 0.75 }));
  assert.ok(thrice(() => step(x)).equals(dropped));
  assert.ok(!dropped.slice(1).equals(dropped.slice(2)));
  assert.deepEqual(new Set(dropped.toTypedArray()), new Set([0, 4]));
  assert.ok(Math.abs(dropped.mean().item() - 1) < 0.05);
  assert.ok(nn.dropout(x, 0.75, { training: false }).equals(x));
});

it('a sequence of no steps leaves the state, and its gradient, as they are', () => {
  const run = (hidden) => nn.gru(ones(0, 2, 5), ones(9, 5), ones(9, 3), { hidden });
  const hidden = Tensor.arange(6).to('fp32').reshape([1, 2, 3]);
  assert.deepEqual(run(hidden).output.shape, [0, 2, 3]);
  assert.ok(run(hidden).hidden.equals(hidden));
  assert.ok(grad((first) => run(first).hidden.sum())(hidden).equals(ones(1, 2, 3)));
});

it('embedding reads a quantized table', () => {
  const table = nn.quantize(Tensor.full([3, 32], -4), 'q4_0');
  assert.ok(nn.embedding([[2, 0]], table).equals(Tensor.full([1, 2, 32], -4)));
});

const [logits, steps, image] = [ones(2, 3), ones(4, 2, 2), ones(1, 1, 2, 2)];

const REFUSALS = [
  [() => nn.crossEntropy(logits, [0, 3]), 'index', 'crossEntropy: target 3 is out of range for 3'],
  [() => nn.crossEntropy(logits, [0, -1]), 'index', 'target -1'],
  [() => nn.crossEntropy(logits, ones(2)), 'dtype', "to('int32')"],
  [() => nn.crossEntropy(logits, [0]), 'shape', 'integers of shape [2] or floats of shape [2,3]'],
  [() => nn.crossEntropy(ones(2, 0), [0, 0]), 'shape', 'some classes'],
  [() => nn.crossEntropy(logits, [0, 0], { weight: ones(2) }), 'shape', 'must have shape [3]'],
  [() => nn.crossEntropy(logits, [0, 0], { labelSmoothing: 2 }), 'argument', 'from 0 to 1'],
  [
    () => grad((weight) => nn.crossEntropy(logits, [0, 0], { weight }))(ones(3)),
    'argument',
    'weight',
  ],
  [() => hessian((x) => nn.crossEntropy(x, [0, 0]))(logits), 'argument', 'logSoftmax'],
  [() => nn.mseLoss(ones(3, 1), ones(3)), 'shape', 'mseLoss: target of shape [3]'],
  [() => nn.mseLoss(logits, logits, { reduction: 'max' }), 'argument', 'mean, sum, none'],
  [() => nn.binaryCrossEntropyWithLogits(logits, [1]), 'argument', 'WithLogits: expected a Tensor'],
  [() => nn.softplus(logits, 0), 'argument', 'beta'],
  [() => nn.dropout(logits, 1.5), 'argument', 'dropout: p must be from 0 to 1, not 1.5'],
  [() => nn.oneHot([3], 3), 'index', 'oneHot: index 3'],
  [() => nn.embedding([0], ones(3)), 'shape', 'embedding: weight must be [count, dim]'],
  [() => nn.lstm(logits, inputWeight, lstmWeight), 'shape', 'lstm: needs [steps, batch, features]'],
  [() => nn.lstm(steps, inputWeight, gruWeight), 'shape', '[4 * size, size]'],
  [() => nn.gru(steps, inputWeight, gruWeight), 'shape', 'gru: the input times its weight'],
  [() => nn.lstm(steps, inputWeight, ones(2, 12, 3)), 'shape', 'stack each weight'],
  [() => nn.lstm(steps, inputWeight, lstmWeight, { cell: logits }), 'shape', '[1,2,3]'],
  [() => nn.gru(steps, ones(9, 2), gruWeight, { cell: logits }), 'argument', 'cell'],
  [() => nn.interpolate(image, 3, { antialias: true }), 'argument', "'bilinear' or 'bicubic'"],
];

for (const [action, code, text] of REFUSALS)
  it(`refuses ${action}`, () => void assertFails(action, code, text));
