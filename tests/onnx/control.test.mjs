// Subgraphs and sequences, in the ways that the standard's own tests leave out.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { engineInfo, Tensor } from 'synor-tensor';
import { readModel } from 'synor-tensor/onnx';
import { buildModels, itMatchesRuntime } from './support.mjs';

const int = (value) => Tensor.from(value, 'int64');
const flag = (value) => Tensor.from(value, 'bool');

const RUNNING_SUM = `step (float[2] sum, float[2] item) => (float[2] next, float[2] shown) {
  next = Add(sum, item)
  shown = Identity(next)
}`;

const counting = (inputs) => `(int64 n, bool go, int64 stop, float[2] x) => (y, steps) {
  y, steps = Loop(${inputs}, x) <body = step (int64 i, bool was, float[2] sum) => (bool more, float[2] next, float[2] shown) {
    more = Less(i, stop)
    next = Add(sum, x)
    shown = Identity(sum)
  }>
}`;

const countingFeeds = () =>
  [
    [3, 1, 9],
    [64, 1, 99],
    [70, 1, 99],
    [9, 1, 1],
    [0, 1, 2],
    [4, 0, 2],
  ].map(([n, go, stop]) => ({
    n: int(n),
    go: flag(go),
    stop: int(stop),
    x: Tensor.randn([2]),
  }));

describe('subgraphs', () =>
  itMatchesRuntime([
    {
      name: 'If takes values from two graphs out, and its branches differ in shape',
      graph: `(bool[1] a, bool b, float[N] x) => (y) {
        twice = Add(x, x)
        y = If(a) <then_branch = outer () => (float[] inner) {
          inner = If(b) <
            then_branch = first () => (float[] long) { long = Concat<axis=0>(twice, x) },
            else_branch = second () => (float[] same) { same = Identity(twice) }>
        }, else_branch = other () => (float[] plain) { plain = Identity(x) }>
      }`,
      feeds: () =>
        [
          [1, 1],
          [1, 0],
          [0, 1],
        ].map(([a, b], i) => ({ a: flag([a]), b: flag(b), x: Tensor.randn([i + 1]) })),
    },
    ...['n, go', '"", go', 'n, ""'].map((inputs) => ({
      name: `Loop(${inputs}) stops early, on time or before it starts`,
      graph: counting(inputs),
      feeds: countingFeeds,
    })),
    {
      name: 'Loop gathers the shapes of a value that grows',
      graph: `(int64 n, float[N] x) => (y, sizes) {
        y, sizes = Loop(n, "", x) <body = step (int64 i, bool go, float[] a) => (bool more, float[] b, int64[1] size) {
          more = Identity(go)
          b = Concat<axis=0>(a, x)
          size = Shape(b)
        }>
      }`,
      feeds: () => ({ n: int(4), x: Tensor.randn([2]) }),
    },
    {
      name: 'Scan follows its axes and directions',
      opset: 11,
      graph: `(float[2] start, float[2, N] x) => (y, sums) {
        y, sums = Scan(start, x) <num_scan_inputs=1, scan_input_axes=[-1], scan_input_directions=[1],
          scan_output_axes=[-1], scan_output_directions=[1], body = ${RUNNING_SUM}>
      }`,
      feeds: () => ({ start: Tensor.randn([2]), x: Tensor.randn([2, 3]) }),
    },
    {
      name: 'Scan of opset 8 goes backwards along each item, for its own length',
      opset: 8,
      graph: `(int64[2] lengths, float[2, 2] start, float[2, 3, 2] x) => (float[2, 2] y, float[2, 3, 2] sums) {
        y, sums = Scan(lengths, start, x) <num_scan_inputs=1, directions=[1], body = ${RUNNING_SUM}>
      }`,
      feeds: () => ({
        lengths: int([3, 2]),
        start: Tensor.randn([2, 2]),
        x: Tensor.randn([2, 3, 2]),
      }),
    },
  ]));

describe('sequences', () =>
  itMatchesRuntime([
    {
      name: 'are cut, edited and joined at negative positions',
      graph: `(float[2, 5] x, int64 size, int64 at) => (y, count, fewer) {
        parts = SplitToSequence<axis=-1>(x, size)
        part = SequenceAt(parts, at)
        more = SequenceInsert(parts, part, at)
        fewer = SequenceErase(more)
        count = SequenceLength(fewer)
        y = ConcatFromSequence<axis=1>(more)
      }`,
      feeds: () =>
        [
          [2, -1],
          [1, 0],
          [9, -1],
        ].map(([size, at]) => ({ x: Tensor.randn([2, 5]), size: int(size), at: int(at) })),
    },
    {
      name: 'grow in a loop',
      graph: `(int64 n, float[2] x) => (y) {
        none = SequenceEmpty()
        y = Loop(n, "", none) <body = step (int64 i, bool go, seq(float[]) a) => (bool more, seq(float[]) b) {
          more = Identity(go)
          b = SequenceInsert(a, x)
        }>
      }`,
      feeds: () => [0, 40].map((n) => ({ n: int(n), x: Tensor.randn([2]) })),
    },
    {
      name: 'are stacked along a new last axis',
      graph: `(float[3, 2] x) => (y) {
        rows = SplitToSequence<keepdims=0>(x)
        y = ConcatFromSequence<axis=-1, new_axis=1>(rows)
      }`,
      feeds: () => ({ x: Tensor.randn([3, 2]) }),
    },
  ]));

describe('a loop', () => {
  const [adding, reaching] = buildModels([
    {
      graph: `(int64 n, float[N] x) => (y) {
        y = Loop(n, "", x) <body = step (int64 i, bool go, float[] a) => (bool more, float[] b) {
          more = Identity(go)
          b = Add(a, x)
        }>
      }`,
    },
    {
      graph: `(int64 n, float[N] x) => (y) {
        y = Loop(n, "") <body = step (int64 i, bool go) => (bool more, float item) {
          more = Identity(go)
          item = Gather(x, i)
        }>
      }`,
    },
  ]).map(({ bytes }) => readModel(bytes));

  it('frees the state of each step', () => {
    const x = Tensor.ones([2 ** 18]);
    const before = engineInfo().heapBytes;
    const { y } = adding.run({ n: int(100), x });
    assert.ok(y.eq(101).all().item());
    assert.ok(engineInfo().heapBytes - before < 16 * x.byteSize);
  });

  it('names the inner node that fails, and runs again', () => {
    const x = Tensor.arange(40);
    assert.throws(() => reaching.run({ n: int(41), x }), /Loop.*Gather.*index 40/);
    assert.ok(reaching.run({ n: int(40), x }).y.equals(x));
  });
});
