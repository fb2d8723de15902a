// tests/models/layers/optimizers.mjs compares the optimizers' values with PyTorch's.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { engineInfo, scope, Tensor } from 'synor-tensor';
import { compile, explain } from 'synor-tensor/compile';
import {
  adam,
  adamW,
  clipByGlobalNorm,
  cosineSchedule,
  flattenTree,
  grad,
  sgd,
} from 'synor-tensor/grad';
import { assertFails, assertRelative } from '../support/assertions.mjs';

const firstStep = ({ init, update }, params, grads) => update(params, grads, init(params));
const dtypesOf = (tree) => [...flattenTree(tree).values()].map(({ dtype }) => dtype);

describe('optimizers', () => {
  it('Adam adds eps to the corrected root', () => {
    const { params } = firstStep(
      adam({ learningRate: 0.1 }),
      Tensor.scalar(1),
      Tensor.scalar(1e-8),
    );
    assertRelative(params, [0.95], 1e-7);
  });

  it('parameters keep their dtype, and the arithmetic is at least fp32', () => {
    const dtypes = ['fp16', 'bf16', 'fp32', 'fp64'];
    const filled = (value) => dtypes.map((dtype) => Tensor.full([2], value, dtype));
    // In fp16, both eps and this gradient's square would be zero.
    const { params, state } = firstStep(adam({ learningRate: 0.25 }), filled(1), filled(2 ** -13));
    assert.deepEqual(dtypesOf(params), dtypes);
    assert.deepEqual(dtypesOf(state.expAvgSq), ['fp32', 'fp32', 'fp32', 'fp64']);
    assert.deepEqual(params[0].toArray(), [0.75, 0.75]);
    const exact = 1 - 0.25 / (1 + 1e-8 * 2 ** 13);
    assertRelative(params[3], [exact, exact], 1e-15);
  });

  it('trees keep their form, match by key, and are left as they were', () => {
    const [a, b] = [Tensor.scalar(1), Tensor.scalar(2)];
    const given = { none: null, named: new Map(Object.entries({ a, b })), list: [] };
    const grads = { list: [], named: new Map(Object.entries({ b: a, a: b })), none: null };
    const { params, state } = firstStep(sgd({ learningRate: 1 }), given, grads);
    assert.deepEqual([params.none, params.list, Object.keys(state)], [null, [], ['step']]);
    assert.deepEqual(
      [...params.named].map(([key, x]) => [key, x.item()]),
      [
        ['a', -1],
        ['b', 1],
      ],
    );
    assert.deepEqual([a.item(), b.item(), state.step.item()], [1, 2, 1]);
  });

  it('an average with no more gradient never becomes subnormal, and a zero stays zero', () => {
    for (const [optimizer, key] of [
      [adam({ betas: [0.6, 0.999] }), 'expAvg'],
      [sgd({ momentum: 0.6 }), 'momentumBuffer'],
    ]) {
      const zeros = Tensor.zeros([3]);
      let now = firstStep(optimizer, zeros, Tensor.from([1, -1, 0]));
      for (let i = 0; i < 220; i++) now = optimizer.update(now.params, zeros, now.state);
      for (const size of now.state[key].abs().toArray())
        assert.ok(size === 0 || (size > 1e-30 && size < 1e-27), `${key} holds ${size}`);
      assert.equal(now.params.get(2), 0);
    }
  });

  it('a step can itself be differentiated', () => {
    // x − rate · 2x, by the rate.
    const x = Tensor.from([1, 2]);
    const after = (rate) => firstStep(sgd({ learningRate: () => rate }), x, x.mul(2)).params.sum();
    assert.equal(grad(after)(Tensor.scalar(0.1)).item(), -6);
  });

  const learningRate = cosineSchedule(0.1, 5, { warmupSteps: 1 });
  for (const [name, optimizer] of Object.entries({
    sgd: sgd({ learningRate, momentum: 0.9, dampening: 0.1, weightDecay: 0.1 }),
    adam: adam({ learningRate, weightDecay: 0.1 }),
    adamW: adamW({ learningRate }),
  })) {
    const make = () => [Tensor.randn([40, 30]), Tensor.randn([50], 'fp16')];

    it(`${name} compiles to one loop for each parameter, in one trace`, () => {
      const [update, grads] = [compile(optimizer.update), make()];
      let now = { params: make() };
      now.state = optimizer.init(now.params);
      for (let i = 0; i < 4; i++) now = update(now.params, grads, now.state);
      const [head, ...lines] = explain(update).split('\n');
      assert.match(head, /^1 trace/);
      const loops = lines.map((line) => line.split(':')[0]).filter((loop) => !loop.endsWith('[]'));
      assert.deepEqual(loops, ['group over [40,30]', 'group over [50]']);
    });

    it(`${name} leaves nothing but its results`, () => {
      const before = engineInfo().residentBytes;
      const [params, grads] = [make(), make()];
      const state = optimizer.init(params);
      const clipped = clipByGlobalNorm(grads, 1);
      const all = [params, grads, state, clipped, optimizer.update(params, clipped, state)];
      for (const tensor of flattenTree(all).values()) tensor.dispose();
      assert.ok(engineInfo().residentBytes <= before);
    });
  }

  it('bad settings are refused by name', () => {
    for (const [action, ...parts] of [
      [() => adam({ lr: 1 }), 'adam', "'lr'", 'learningRate'],
      [() => adam(0.1), 'adam', '0.1'],
      [() => adamW({ learningRate: NaN }), 'adamW', 'learningRate', 'NaN'],
      [() => adam({ betas: [0.9, 1] }), 'betas[1]', 'below 1'],
      [() => adam({ betas: 0.9 }), 'two numbers'],
      [() => sgd({ momentum: -1 }), 'sgd', 'momentum', '-1'],
      [() => sgd({ nesterov: true }), 'nesterov needs a momentum'],
      [() => cosineSchedule(0.1, 5, { warmupSteps: 5 }), 'cosineSchedule', 'warmupSteps'],
      [() => cosineSchedule(0.1), 'steps', 'undefined'],
      [() => clipByGlobalNorm([], -1), 'clipByGlobalNorm', 'max'],
    ])
      assertFails(action, 'argument', ...parts);
  });

  it('trees that do not fit are refused by place', () => {
    const params = { w: Tensor.ones([2]) };
    const { init, update } = adam();
    const state = init(params);
    assertFails(
      () => update(params, { w: Tensor.ones([1]) }, state),
      'shape',
      'adam.update',
      'grads.w',
    );
    assertFails(() => update(params, {}, state), 'argument', 'grads.w');
    assertFails(() => update(params, params), 'argument', 'init(params)');
    assertFails(() => update(params, params, sgd().init(params)), 'argument', 'not { step }');
    assertFails(
      () => update(params, params, init({ w: Tensor.ones([3]) })),
      'shape',
      'state.expAvg.w',
    );
    assertFails(() => init([Tensor.ones([2], 'int32')]), 'dtype', 'adam.init', 'int32');
    assertFails(() => init({ w: 1 }), 'argument', 'only tensors');
    assertFails(
      () => firstStep(sgd({ learningRate: () => 0.1 }), params, params),
      'argument',
      '0-d tensor',
    );
  });
});

it('cosineSchedule rises, falls and then stays', () => {
  const rate = cosineSchedule(2, 10, { warmupSteps: 4, finalRate: 1 });
  assertRelative(
    rate(Tensor.from([0, 1, 4, 6, 7, 10, 99], 'int32')),
    [0, 0.5, 2, 1.75, 1.5, 1, 1],
    1e-15,
  );
});

it('clipByGlobalNorm takes any floats, also halves whose norm would overflow', () => {
  const grads = [
    Tensor.full([4], 60000, 'fp16'),
    Tensor.from([{ re: 0, im: 160000 }], 'complex64'),
  ];
  const clipped = scope(() => clipByGlobalNorm(grads, 10));
  assert.deepEqual(dtypesOf(clipped), ['fp16', 'complex64']);
  assert.deepEqual(clipped[0].toArray(), [3, 3, 3, 3]);
  assertRelative(clipped[1].abs(), [8], 1e-6);
  assert.ok(clipByGlobalNorm(grads, Infinity)[0].equals(grads[0]));
  assert.deepEqual(clipByGlobalNorm([Tensor.zeros([1]), Tensor.zeros([0])], 0)[0].toArray(), [0]);
  assert.deepEqual(clipByGlobalNorm({}, 1), {});
});
