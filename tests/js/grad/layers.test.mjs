// What the comparison of the layers' gradients with PyTorch, in tests/models, does not show.
import assert from 'node:assert/strict';
import { beforeEach, it } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { seed, Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import { grad, vjp } from 'synor-tensor/grad';
import * as nn from 'synor-tensor/nn';
import { useThreads } from 'synor-tensor/threads';
import { assertFails } from '../support/assertions.mjs';
import { inChild } from '../support/child.mjs';

beforeEach(() => seed(3));

const normal = (...shape) => Tensor.randn(shape);

function assertNear(found, expected, tolerance = 2e-5) {
  assert.deepEqual(found.shape, expected.shape);
  const error = found.sub(expected).abs().max().item();
  assert.ok(error <= tolerance * expected.abs().max().item(), `off by ${error}`);
}

/** `formula` runs in fp64, through rules that central differences have checked. */
function assertSameGradients(layer, formula, inputs) {
  const { value, pullback } = vjp(layer, ...inputs);
  const g = normal(...value.shape);
  const expected = vjp(formula, ...inputs.map((x) => x.to('fp64'))).pullback(g.to('fp64'));
  for (const [i, found] of pullback(g).entries()) assertNear(found, expected[i]);
}

const over = (axes) => [axes, { keepDims: true }];
const standardised = (x, axes) =>
  x.sub(x.mean(...over(axes))).mul(
    x
      .var(...over(axes))
      .add(1e-5)
      .rsqrt(),
  );
const softmax = (x) => x.exp().div(x.exp().sum(...over(-1)));

it('the norms have the gradients of their formulas', () => {
  const inputs = [normal(3, 4, 20).add(100), normal(4), normal(4)];
  const affine = (z, w, b) => z.mul(w.unsqueeze(1)).add(b.unsqueeze(1));
  assertSameGradients(
    (x, w, b) => nn.groupNorm(x, 2, w, b),
    (x, w, b) => affine(standardised(x.reshape([3, 2, 40]), -1).reshape(x.shape), w, b),
    inputs,
  );
  assertSameGradients(
    (x, w, b) => nn.batchNormTraining(x, null, null, w, b).output,
    (x, w, b) => affine(standardised(x, [0, 2]), w, b),
    inputs,
  );
  assertSameGradients(
    (x, w, b) => nn.layerNorm(x, w, b),
    (x, w, b) => standardised(x, -1).mul(w).add(b),
    [normal(40, 21).mul(1e25), normal(21), normal(21)],
  );
});

it('attention has the gradients of its formula', () => {
  assertSameGradients(
    (q, k, v, mask) => nn.attention(q, k, v, { mask, scale: 0.5 }),
    (q, k, v, mask) => softmax(q.matmul(k.mT).mul(0.5).add(mask)).matmul(v),
    [normal(2, 3, 40, 6), normal(2, 1, 50, 6), normal(2, 1, 50, 9), normal(3, 1, 50)],
  );
});

it('a hidden key may hold anything, and gets a gradient of zero', () => {
  const [q, k, v] = [normal(1, 1, 5, 4), normal(1, 1, 3, 4), normal(1, 1, 3, 4)];
  const withKey = (x, value) => Tensor.concat([x, Tensor.full([1, 1, 1, 4], value)], 2);
  const gradients = (mask) =>
    grad((all) =>
      nn
        .attention(...all, { mask })
        .square()
        .sum(),
    );
  const [byQ, byK, byV] = gradients()([q, k, v]);
  for (const mask of [Tensor.from([1, 1, 1, 0], 'bool'), Tensor.from([0, 0, 0, -Infinity])]) {
    const found = gradients(mask)([q, withKey(k, NaN), withKey(v, Infinity)]);
    for (const [i, expected] of [byQ, withKey(byK, 0), withKey(byV, 0)].entries())
      assertNear(found[i], expected);
  }
});

it('a quantized weight passes gradients to the input and the bias', () => {
  for (const format of ['q8_0', 'q4_0']) {
    const weight = nn.quantize(normal(300, 1024), format);
    const [x, b, g] = [normal(2, 3, 1024), normal(300), normal(2, 3, 300)];
    const gradients = grad(([x, b]) =>
      nn.linear(x, weight, b, { activation: 'relu' }).mul(g).sum(),
    );
    const passed = g.mul(nn.linear(x, weight, b).gt(0));
    const compiled = compile(gradients);
    for (const run of [gradients, compiled, compiled]) {
      const [byX, byB] = run([x, b]);
      assertNear(byX, passed.matmul(weight.dequantize()));
      assertNear(byB, passed.sum([0, 1]));
    }
  }
});

it('attention and quantized weights need little memory for their gradients', async () => {
  const results = await inChild(async () => {
    const { configure, Tensor } = await import('synor-tensor');
    const { grad } = await import('synor-tensor/grad');
    const { compile } = await import('synor-tensor/compile');
    const nn = await import('synor-tensor/nn');
    configure({ maxHeapBytes: 24 * 2 ** 20 });
    // The scores would take 64 MiB, and the dequantised weights 32 MiB.
    const heads = Tensor.ones([1, 1, 4096, 8]);
    const weight = nn.quantize(Tensor.ones([1, 2048]).expand([4096, 2048]), 'q4_0');
    const throughWeight = grad((x) => nn.linear(x, weight).sum());
    const compiled = compile(throughWeight);
    return [
      grad((v) => nn.attention(heads, heads, v, { causal: true }).sum())(heads).mean(),
      ...[throughWeight, compiled, compiled].map((run) => run(Tensor.ones([2048])).mean()),
    ].map((mean) => Math.round(mean.item()));
  });
  assert.deepEqual(results, [1, 4096, 4096, 4096]);
});

it('gradients have the same bits on any number of threads', async (t) => {
  t.after(() => useThreads(1));
  const inputs = [normal(4, 4, 96, 32), normal(4, 96, 96), normal(32), normal(4)];
  const gradients = grad(([x, mask, w, scales]) => {
    const mixed = nn.attention(x, nn.layerNorm(x, w), nn.groupNorm(x, 2, scales), { mask });
    return nn.batchNormTraining(mixed, null, null, scales).output.mul(x).sum();
  });
  const expected = gradients(inputs);
  await useThreads(3);
  // Ops stay on this thread until the workers have linked their modules.
  gradients(inputs);
  await setTimeout(100);
  for (const [i, found] of gradients(inputs).entries()) assert.ok(found.equals(expected[i]));
});

const twice = (fn) =>
  grad((x) =>
    grad((y) => fn(y).sin().sum())(x)
      .square()
      .sum(),
  );

it('linear and softmax have second derivatives', () => {
  const [x, w] = [normal(3, 4), normal(5, 4)];
  assertNear(
    twice((y) => nn.softmax(nn.linear(y, w, { activation: 'silu' })))(x),
    twice((y) => {
      const sums = y.matmul(w.T);
      return softmax(sums.div(sums.neg().exp().add(1)));
    })(x.to('fp64')),
  );
});

it('the fused layers refuse second derivatives by name', () => {
  const x = normal(1, 2, 3, 4);
  assertFails(() => twice((y) => nn.layerNorm(y))(x), 'argument', 'second', 'layerNorm');
  assertFails(() => twice((y) => nn.attention(y, y, y))(x), 'argument', 'second', 'attention');
});
