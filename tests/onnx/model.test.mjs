// A `Model` as its user sees it: feeds, outputs, errors, its life, and the other entries.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { configure, scope, Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import { grad } from 'synor-tensor/grad';
import { softmax } from 'synor-tensor/nn';
import { readModel } from 'synor-tensor/onnx';
import { useThreads } from 'synor-tensor/threads';
import { assertSame, buildModels } from './support.mjs';

const weights = () => ({ w: Tensor.randn([4, 32]), two: Tensor.from([2], 'int64') });
const rows = () => [3, 200].map((count) => ({ x: Tensor.randn([count, 4]) }));

const CASES = {
  pair: {
    graph: `(float[N, 4] x, int64[1] n) => (float[N, 4] y, int64[1] sum) {
      [negate] y = Neg(x) [add] sum = Add(n, two) }`,
  },
  layer: { graph: '(float[N, 4] x) => (y) { m = MatMul(x, w) y = Relu(m) }', feeds: rows },
  passing: {
    graph: `(float[N, 4] x) => (same, turned, weight, shape, a, b) {
      same = Identity(x) turned = Transpose(x) weight = Identity(w) shape = Shape(x)
      a = Neg(x) b = Identity(a) }`,
    feeds: rows,
  },
  picking: { graph: '(float[N] x, int64[M] i) => (y) { [pick] y = Gather(x, i) }' },
  sized: {
    graph: '(float[N, 4] x) => (y) { n = Size(x) f = Cast<to = 1>(n) y = Mul(x, f) }',
    feeds: rows,
  },
  shaping: { graph: '(float[N] x, int64[M] shape) => (y) { y = Reshape(x, shape) }' },
  power: { graph: '(float[N] x, float p) => (y) { y = Pow(x, p) }' },
  attention: {
    graph: `(float[3, 4] x, float[3, 3] mask) => (y) {
      t = Transpose(x) s = MatMul(x, t) m = Add(s, mask) p = Softmax(m) y = MatMul(p, x) }`,
  },
};
const built = buildModels(Object.values(CASES).map((each) => ({ weights, ...each })));
const cases = Object.fromEntries(Object.keys(CASES).map((name, i) => [name, built[i]]));

const read = (name) => readModel(cases[name].bytes);
const assertNear = (found, expected) =>
  assertSame(found, expected, { rtol: 1e-4, atol: 1e-4 }, 'the result');

/** Checks a model against onnxruntime's results for its case, and gives its outputs. */
const assertRuns = (name, model) =>
  cases[name].feeds.flatMap((feeds, i) => {
    const outputs = Object.values(model.run(feeds));
    assertNear(outputs, cases[name].results[i]);
    return outputs;
  });

describe('feeds', () => {
  const model = read('pair');
  const [x, n] = [Tensor.ones([2, 4]), Tensor.from([9007199254740993n], 'int64')];

  it('are described, as the outputs are', () => {
    const info = (name, dtype, shape) => ({ name, dtype, shape });
    assert.deepEqual(model.inputs, [info('x', 'fp32', ['N', 4]), info('n', 'int64', [1])]);
    assert.deepEqual(model.outputs, [info('y', 'fp32', ['N', 4]), info('sum', 'int64', [1])]);
  });

  it('may be a Map, and keep every digit', () => {
    assert.equal(model.run(new Map(Object.entries({ x, n }))).sum.item(), 9007199254740995n);
  });

  it('may be integers of another width', () => {
    for (const dtype of ['int32', 'uint8', 'uint64'])
      assert.equal(model.run({ x, n: Tensor.from([5], dtype) }).sum.item(), 7n);
  });

  const gone = Tensor.ones([2, 4]);
  gone.dispose();
  for (const [name, feeds, code, message] of [
    ['a list', [x, n], 'argument', /object of tensors.*the inputs are 'x', 'n'/],
    ['one too few', { x }, 'argument', /'n' is missing.*int64, of shape \[1\]/],
    ['one too many', { x, n, z: x }, 'argument', /no input .z.; the inputs are 'x', 'n'/],
    ['an array', { x, n: [1] }, 'argument', /'n' must be.*Tensor\.from/],
    ['another size', { x: x.T, n }, 'shape', /'x' must be.*\[N, 4\], not shape \[4, ?2\]/],
    ['another rank', { x: x.slice(0), n }, 'shape', /'x' must be.*\[N, 4\]/],
    ['another dtype', { x: x.to('fp64'), n }, 'dtype', /not fp64.*to\('fp32'\)/],
    ['too large', { x, n: Tensor.from([2n ** 63n], 'uint64') }, 'dtype', /'n'.*do not fit/],
    ['disposed', { x: gone, n }, 'disposed', /input 'x'/],
  ])
    it(`must not be ${name}`, () => assert.throws(() => model.run(feeds), { code, message }));
});

describe('outputs', () => {
  it('may be chosen, and then need only their own feeds and nodes', () => {
    const [model, feeds] = [read('pair'), { x: Tensor.ones([1, 4]) }];
    assert.deepEqual(Object.keys(model.run(feeds, { outputs: ['y'] })), ['y']);
    const [{ ms, ...node }, ...others] = model.profile(feeds, { outputs: ['y'] });
    assert.deepEqual([node, others, ms >= 0], [{ name: 'negate', op: 'Neg' }, [], true]);
    assert.throws(() => model.run(feeds, { outputs: ['z'] }), /no output .z.*'y', 'sum'/);
    assert.throws(() => model.run(feeds, { outputs: 'y' }), /must be an array of names/);
    assert.throws(() => model.run(feeds, { output: ['y'] }), { code: 'argument' });
  });

  it('share memory with no feed, weight, kept shape or other output', () => {
    const model = read('passing');
    const [feeds] = cases.passing.feeds;
    for (const written of model.outputs.keys()) {
      const outputs = Object.values(model.run(feeds));
      assert.ok(outputs[written].isContiguous);
      outputs[written].assign(7);
      const others = (list) => list.filter((_, i) => i !== written);
      assertNear(others(outputs), others(cases.passing.results[0]));
    }
    assertRuns('passing', model);
  });
});

it('an error names the call and the node, and the next run works', () => {
  const model = read('picking');
  const feeds = (index) => ({ x: Tensor.from([5, 6]), i: Tensor.from([index], 'int64') });
  for (const call of ['run', 'profile'])
    assert.throws(() => model[call](feeds(2)), {
      message: new RegExp(`^${call}: node 'pick' \\(Gather\\): `),
    });
  assert.equal(model.run(feeds(-1)).y.item(), 6);
});

describe('a model', () => {
  const DISPOSED = { code: 'disposed', message: /the model was disposed; keep\(\)/ };

  it('ends with its scope, unless it is returned or kept', () => {
    const made = {};
    const returned = scope(() => {
      Object.assign(made, { ended: read('layer'), kept: read('layer').keep() });
      return read('layer');
    });
    assert.throws(() => assertRuns('layer', made.ended), DISPOSED);
    for (const model of [made.kept, returned]) assertRuns('layer', model);
  });

  it('keeps what it knows of shapes past the scope of a run', () => {
    const model = read('sized');
    const feeds = cases.sized.feeds[0];
    scope(() => void model.run(feeds));
    assertRuns('sized', model);
  });

  it('may be disposed twice, and its outputs outlive it', () => {
    const model = read('passing');
    const outputs = assertRuns('passing', model);
    model.dispose();
    model[Symbol.dispose]();
    assert.throws(() => assertRuns('passing', model), DISPOSED);
    assertNear(outputs, cases.passing.results.flat());
  });

  it('runs on after the engine has moved', async (t) => {
    t.after(() => useThreads(1));
    const models = ['layer', 'sized'].map((name) => [name, read(name)]);
    for (const move of [
      () => {},
      () => configure({ maxHeapBytes: 2 ** 28 }),
      () => useThreads(2),
    ]) {
      await move();
      for (const [name, model] of models) assertRuns(name, model);
    }
  });
});

describe('inside compile, a model', () => {
  for (const name of ['layer', 'sized'])
    it(`follows its feeds between runs outside: ${name}`, () => {
      const [model, { feeds, results }] = [read(name), cases[name]];
      const compiled = compile((x) => model.run({ x }).y);
      for (const i of [0, 1, 0, 1]) {
        assertRuns(name, model);
        model.run(feeds[i]);
        assertNear(compiled(feeds[i].x), results[i][0]);
      }
    });

  it('may run for the first time, and then outside', () => {
    const [model, { feeds, results }] = [read('sized'), cases.sized];
    const compiled = compile((x) => model.run({ x }).y);
    for (let i = 0; i < 3; i++) assertNear(compiled(feeds[0].x), results[0][0]);
    assertRuns('sized', model);
    assertNear(compiled(feeds[0].x), results[0][0]);
  });

  it('refuses a node that must read a value', () => {
    const model = read('shaping');
    const compiled = compile((x, shape) => model.run({ x, shape }).y);
    const call = () => compiled(Tensor.ones([4]), Tensor.from([2, 2], 'int64'));
    assert.throws(call, /Reshape node.*cannot read a tensor's values inside compile/);
  });
});

describe('inside grad, a model', () => {
  it('gives the gradient of an exponent', () => {
    const model = read('power');
    const slope = grad((p) => model.run({ x: Tensor.from([2]), p }).y.sum());
    assertNear(slope(Tensor.scalar(3)), Tensor.scalar(8 * Math.LN2));
  });

  it('gives the gradient of a mask of zeros', () => {
    const [model, x, mask] = [read('attention'), Tensor.randn([3, 4]), Tensor.zeros([3, 3])];
    assertNear(
      grad((each) => model.run({ x, mask: each }).y.sum())(mask),
      grad((each) => softmax(x.matmul(x.T).add(each)).matmul(x).sum())(mask),
    );
  });

  it('refuses weights that were packed', () => {
    const model = read('layer');
    const slope = grad((x) => model.run({ x }).y.sum());
    assert.throws(() => slope(Tensor.ones([1, 4])), /has no gradient/);
  });
});
