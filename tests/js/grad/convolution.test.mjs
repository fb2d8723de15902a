// First derivatives are compared with PyTorch's in tests/models. These tests need no PyTorch.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { seed, Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import { grad } from 'synor-tensor/grad';
import * as nn from 'synor-tensor/nn';
import { useThreads } from 'synor-tensor/threads';

const wholes = (shape) => Tensor.uniform(shape, -2, 2).round();
const dot = (as, bs) => as.map((a, i) => a.mul(bs[i]).sum()).reduce((a, b) => a.add(b));

// Exact for whole numbers, if `f` is at most quadratic in that input.
function differences(f, inputs, i) {
  const { shape, size } = inputs[i];
  const at = (step) => f(inputs.with(i, inputs[i].add(step.reshape(shape)))).item();
  const steps = Tensor.eye(size);
  return Array.from(
    { length: size },
    (_, j) => (at(steps.slice(j)) - at(steps.slice(j).neg())) / 2,
  );
}

function checkExactly(f, inputs) {
  const compiled = compile(grad(f));
  compiled(inputs);
  for (const gradients of [grad(f)(inputs), compiled(inputs)])
    for (const [i, found] of gradients.entries())
      assert.ok(
        found
          .flatten()
          .sub(Tensor.from(differences(f, inputs, i)))
          .eq(0)
          .all()
          .item(),
        `input ${i}`,
      );
}

const LAYERS = [
  [nn.conv1d, [[2, 2, 8], [3, 2, 3], [3]], { stride: 2, padding: 1 }],
  [nn.conv2d, [[1, 2, 4, 5], [4, 1, 2, 2], [4]], { stride: [1, 2], dilation: [2, 1], groups: 2 }],
  [nn.convTranspose1d, [[1, 2, 4], [2, 3, 2], [3]], { dilation: 3, outputPadding: 2 }],
  [
    nn.convTranspose2d,
    [[1, 2, 2, 3], [2, 1, 3, 3], [1]],
    { stride: 2, padding: 1, outputPadding: 1 },
  ],
  [nn.avgPool2d, [[1, 2, 4, 4]], 2],
  [nn.avgPool2d, [[1, 1, 5, 4]], 2, { stride: 1, padding: 1 }],
];

for (const [layer, shapes, ...options] of LAYERS) {
  it(`${layer.name} of [${shapes[0]}] has first and second derivatives`, () => {
    seed(3);
    const [inputs, direction] = [shapes.map(wholes), shapes.map(wholes)];
    const loss = (args) =>
      layer(...args, ...options)
        .square()
        .sum();
    checkExactly(loss, inputs);
    checkExactly((args) => dot(grad(loss)(args), direction), inputs);
  });
}

it("a window's gradient goes to its first maximum, or its last NaN", () => {
  const low = -Infinity;
  const x = Tensor.from([
    [
      [
        [1, 5, NaN, 9, low, low],
        [5, 5, NaN, 0, low, low],
      ],
    ],
  ]);
  for (const options of [{}, { stride: [1, 2] }])
    assert.deepEqual(grad((x) => nn.maxPool2d(x, 2, options).sum())(x).toArray(), [
      [
        [
          [0, 1, 0, 0, 1, 0],
          [0, 0, 1, 0, 0, 0],
        ],
      ],
    ]);
});

it("maxPool2d's second derivative is refused by name", () => {
  const slope = grad((x) => nn.maxPool2d(x, 2).square().sum());
  assert.throws(
    () => grad((x) => slope(x).sum())(Tensor.ones([1, 1, 2, 2])),
    /maxPool2d has only a first/,
  );
});

it('the gradients of halves are summed in fp32', () => {
  const inputs = [[3, 1, 999], [1, 1, 1], [1]].map((shape) => Tensor.ones(shape, 'bf16'));
  const gradients = grad((args) => nn.conv1d(...args).sum())(inputs);
  assert.deepEqual(
    gradients.map((g) => [g.dtype, g.max().item()]),
    [
      ['bf16', 1],
      ['bf16', 2992],
      ['bf16', 2992],
    ],
  );
});

it('means of 2×2 squares neither overflow nor underflow', () => {
  for (const value of [3.4e38, 1e-45, -Infinity])
    assert.deepEqual(
      nn
        .avgPool2d(Tensor.full([1, 1, 2, 4], value), 2)
        .flatten()
        .toArray(),
      Array(2).fill(Math.fround(value)),
    );
});

it('bad shapes and options are named', () => {
  const [x, w] = [Tensor.ones([1, 2, 3]), Tensor.ones([2, 2, 2])];
  for (const [call, message] of [
    [() => nn.conv1d(x.slice(0), w), /conv1d.*\[batch, channels, length\]/],
    [() => nn.conv1d(x, w, { dilation: 3 }), /conv1d.*spans 4.*only 3/],
    [() => nn.conv1d(x, w, { stride: 0 }), /conv1d.*stride must be 1 or more/],
    [
      () => nn.convTranspose1d(x, w.slice({ stop: 1 })),
      /convTranspose1d.*\[in, out \/ groups, length\]/,
    ],
    [() => nn.convTranspose1d(x, w, { outputPadding: 1 }), /convTranspose1d.*below the stride/],
    [() => nn.convTranspose1d(x, w, { padding: 2 }), /convTranspose1d.*leaves none/],
    [() => nn.convTranspose1d(x, w, { stride: 2 ** 31 - 1 }), /convTranspose1d.*past the limit/],
  ])
    assert.throws(call, message);
});

it('any number of threads gives the same bits', async (t) => {
  t.after(() => useThreads(1));
  seed(5);
  const inputs = [
    [8, 6, 30, 30],
    [16, 6, 3, 3],
    [16, 8, 8],
  ].map((shape) => Tensor.randn(shape));
  const gradients = grad(([x, filters, upsampler]) => {
    const image = nn.conv2d(x, filters, { padding: 1 });
    const pooled = nn.maxPool2d(image, 2).add(nn.maxPool2d(image, 3, { stride: 2, padding: 1 }));
    return nn.convTranspose1d(pooled.flatten(2), upsampler, { stride: 4 }).square().sum();
  });
  const expected = gradients(inputs);
  for (const threads of [2, 5]) {
    assert.deepEqual(await useThreads(threads), { threads });
    assert.ok(gradients(inputs).every((found, i) => found.equals(expected[i])));
  }
});
