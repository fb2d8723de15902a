// What a convolution takes in of the nodes around it, and what it must leave.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { readModel } from 'synor-tensor/onnx';
import { useThreads } from 'synor-tensor/threads';
import { buildModels, itMatchesRuntime } from './support.mjs';

const ints = (...values) => Tensor.from(values, 'int64');

describe('around a convolution of images', () => {
  const CONV = 'c = Conv<pads=[1,1,1,1]>(x, w, b)';
  const NORM = 'BatchNormalization(c, g, b, g, variance)';
  const weights = () => ({
    w: Tensor.randn([4, 4, 3, 3]),
    b: Tensor.randn([4]),
    g: Tensor.randn([4]),
    variance: Tensor.uniform([4], 1, 2),
    planes: Tensor.randn([4, 1, 1]),
    larger: Tensor.randn([3, 4, 4, 4]),
    sides: ints(0, 0, 1, 0, 0, 0, 2, 1),
    batch: ints(1, 0, 1, 0, 0, 0, 2, 1),
    crop: ints(0, 0, -1, 0, 0, 0, 2, 1),
    one: Tensor.scalar(1),
  });
  const cases = [
    ['a norm and Relu join it', `${CONV} n = ${NORM} y = Relu(n)`, 'FusedConv'],
    ['a norm joins its transpose', `c = ConvTranspose(x, w) y = ${NORM}`, 'ConvTranspose'],
    [
      'a norm stays if the result has another use',
      `${CONV} n = ${NORM} y = Sub(n, c)`,
      'Conv BatchNormalization Sub',
    ],
    [
      'a norm stays if the weight is shared',
      `a = Conv(x, w) c = Conv<pads=[1,1,1,1]>(a, w) y = ${NORM}`,
      'Conv Conv BatchNormalization',
    ],
    [
      'a scale and a shift for each channel join it',
      'c = Conv(x, w) m = Mul(planes, c) y = Add(m, planes)',
      'Conv',
    ],
    ['a scale for each column stays', `${CONV} y = Mul(c, g)`, 'Conv Mul'],
    ['a shift for each column is no bias', `${CONV} y = Add(c, g)`, 'FusedConv'],
    ['a residual and Relu join it', `${CONV} s = Add(x, c) y = Relu(s)`, 'FusedConv'],
    ['a residual may be larger', `${CONV} s = Add(c, larger) y = Tanh(s)`, 'FusedConv'],
    ['a residual after Relu stays', `${CONV} r = Relu(c) y = Add(r, x)`, 'FusedConv Add'],
    ['a second activation stays', `${CONV} r = Relu(c) y = Sigmoid(r)`, 'FusedConv Sigmoid'],
    ['Gelu joins it', `${CONV} y = Gelu<approximate="tanh">(c)`, 'FusedConv'],
    ['SiLU joins it', `${CONV} s = Sigmoid(c) y = Mul(s, c)`, 'FusedConv'],
    [
      'a gate of another slope stays',
      `${CONV} t = Add(c, c) s = Sigmoid(t) y = Mul(s, c)`,
      'Conv Add Sigmoid Mul',
    ],
    ['zeros around the sides join it', 'p = Pad(x, sides) y = Conv<pads=[0,1,1,0]>(p, w)', 'Conv'],
    ['ones stay', 'p = Pad(x, sides, one) y = Conv(p, w)', 'Pad Conv'],
    ['a repeated edge stays', 'p = Pad<mode="edge">(x, sides) y = Conv(p, w)', 'Pad Conv'],
    ['a longer batch stays', 'p = Pad(x, batch) y = Conv(p, w)', 'Pad Conv'],
    ['a crop stays', 'p = Pad(x, crop) y = Conv(p, w)', 'Pad Conv'],
    [
      'zeros before auto_pad stay',
      'p = Pad(x, sides) y = Conv<auto_pad="SAME_UPPER">(p, w)',
      'Pad Conv',
    ],
  ];
  itMatchesRuntime(
    cases.map(([name, nodes, ops]) => ({
      name,
      graph: `(float[1,4,4,4] x) => (float[?,?,?,?] y) { ${nodes} }`,
      weights,
      feeds: () => ({ x: Tensor.randn([1, 4, 4, 4]) }),
      ops: ops.split(' '),
    })),
  );
});

describe("a vocoder's block", () => {
  function withInfinity(x) {
    x.set(Infinity, 0, 3, 200);
    return x;
  }
  const block = (
    [taps, dilation, before = ((taps - 1) / 2) * dilation],
    tail = 'y = Add(c, x)',
  ) => ({
    name: `${taps} taps, ${dilation} apart, after ${before} zeros, then ${tail}`,
    graph: `(float[?,16,?] x) => (float[?,16,?] y) {
      l = LeakyRelu<alpha=0.1>(x)
      c = Conv<dilations=[${dilation}], pads=[${before},${(taps - 1) * dilation - before}]>(l, w, b)
      ${tail} }`,
    weights: () => ({ w: Tensor.normal([16, 16, taps], 0, 0.1), b: Tensor.randn([16]) }),
    feeds: () =>
      [
        Tensor.randn([1, 16, 9]),
        Tensor.randn([2, 16, 701]),
        withInfinity(Tensor.randn([1, 16, 300])),
      ].map((x) => ({ x })),
    ops: ['FusedConv'],
  });
  itMatchesRuntime([
    block([3, 1]),
    block([5, 6]),
    block([7, 12]),
    block([3, 2, 4]),
    block([11, 3], 'y = Relu(c)'),
    block([5, 1], 'y = Tanh(c)'),
  ]);

  it('gives the same bits on any number of threads', async (t) => {
    t.after(() => useThreads(1));
    const weights = () => ({ w: Tensor.randn([192, 192, 5]) });
    const graph = '(float[1,192,?] x) => (float[1,192,?] y) { y = Conv<pads=[2,2]>(x, w) }';
    const model = readModel(buildModels([{ graph, weights }])[0].bytes);
    const feeds = [200, 1100].map((length) => ({ x: Tensor.randn([1, 192, length]) }));
    const expected = feeds.map((each) => model.run(each).y);
    assert.deepEqual(await useThreads(3), { threads: 3 });
    for (const [i, each] of [...feeds, ...feeds].entries())
      assert.ok(model.run(each).y.equals(expected[i % 2]));
  });
});
