// The rewrite that joins the nodes which build a shape from another.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { readModel } from 'synor-tensor/onnx';
import { buildModels, itMatchesRuntime } from './support.mjs';

const CONSTANTS = { one: 1, last: -1, front: [0], fixed: [2, -1], huge: [2n ** 53n + 1n] };

const listOf = (name, nodes, { opset, outputs = 'y' } = {}) => ({
  name,
  opset,
  graph: `(float[A, B, C] x, float[D, E] other) => (${outputs}) { ${nodes} }`,
  weights: () =>
    Object.fromEntries(
      Object.entries(CONSTANTS).map(([key, value]) => [key, Tensor.from(value, 'int64')]),
    ),
  feeds: () =>
    [3, 5].map((n) => ({ x: Tensor.zeros([n - 3, n, n + 1]), other: Tensor.zeros([7, 2 * n]) })),
});

const SECOND = 'shape = Shape(x) size = Gather(shape, one) a = Unsqueeze(size, front)';

const joined = [
  listOf(
    'joins picked and fixed sizes',
    `${SECOND} b = Gather(shape, front) y = Concat<axis=0>(a, fixed, b)`,
  ),
  listOf(
    'reads the axes of an old Unsqueeze, and a negative index',
    'shape = Shape(x) size = Gather(shape, last) a = Unsqueeze<axes=[-1]>(size) y = Concat<axis=-1>(fixed, a)',
    { opset: 11 },
  ),
];

itMatchesRuntime([
  ...joined,
  listOf('keeps a size that is also an output', `${SECOND} y = Concat<axis=0>(a, fixed)`, {
    outputs: 'y, size',
  }),
  listOf(
    'leaves the sizes of two tensors',
    `${SECOND} more = Shape(other) b = Gather(more, front) y = Concat<axis=0>(a, b)`,
  ),
  listOf(
    'leaves a part of a shape',
    'shape = Shape<start=1>(x) a = Gather(shape, front) y = Concat<axis=0>(a, fixed)',
  ),
  listOf(
    'leaves a matrix of sizes',
    'shape = Shape(x) a = Gather(shape, front) b = Unsqueeze(a, front) y = Concat<axis=0>(b, b)',
  ),
  listOf('leaves a constant that a number would round', `${SECOND} y = Concat<axis=0>(a, huge)`),
]);

it('runs one node for a new shape, and none for a repeated one', () => {
  for (const { bytes, feeds } of buildModels(joined)) {
    const model = readModel(bytes);
    const opsFor = (each) => model.profile(each).map(({ op }) => op);
    assert.deepEqual([feeds[0], feeds[1], feeds[1]].map(opsFor), [['Sizes'], ['Sizes'], []]);
  }
});
