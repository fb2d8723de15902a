// Shapes, indices and borders: the old opsets and the edges that the standard's own tests leave out.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { readModel } from 'synor-tensor/onnx';
import { assertSame, buildModels, itMatchesRuntime, single } from './support.mjs';

const LEAST = -(2n ** 63n);
const MOST = 2n ** 63n - 1n;

const ints = (values) => () => Tensor.from(values, 'int64');
const scalar = (value, dtype) => () => Tensor.scalar(value, dtype);
const places = (shape, size) => () => Tensor.uniform(shape, -size, size, 'int64');

const modelsOf = (cases) =>
  buildModels(cases.map(({ graph, opset }) => ({ graph, opset }))).map(({ bytes }) =>
    readModel(bytes),
  );

const slice = (shape, ...lists) => single(13, 'Slice', [shape, ...lists.map((x) => x && ints(x))]);
const pad = (mode, shape, pads) => single(19, `Pad<mode="${mode}">`, [shape, ints(pads)]);

describe('shapes', () =>
  itMatchesRuntime([
    single(7, 'Reshape', [[1, 3, 2, 4], ints([0, 0, 2, 2, -1])]),
    single(14, 'Reshape<allowzero=1>', [[0, 5], ints([5, 0])]),
    single(14, 'Reshape', [[0, 6], ints([-1, 2, 3])]),
    single(14, 'Reshape', [[1, 1], ints([])]),
    single(13, 'Shape', [[]]),
    single(15, 'Shape<start=-9, end=-1>', [[2, 0, 3]]),
    single(9, 'Flatten<axis=2>', [[2, 3]]),
    single(13, 'Flatten<axis=-1>', [[2, 0, 3]]),
    single(11, 'Squeeze<axes=[-1, 0]>', [[1, 1, 3, 1]]),
    single(13, 'Squeeze', [[1, 0, 1]]),
    single(11, 'Unsqueeze<axes=[-1, 0, 2]>', [[2, 3]]),
    single(13, 'Unsqueeze', [[], ints(0)]),
    single(8, 'Expand', [[3, 1], ints([2, 1, 0])]),
    single(13, 'Expand', [[2, 3], ints([1])]),
    single(13, 'Tile', [[2, 3], ints([0, 2])]),
    single(13, 'Tile', [[2, 1, 2, 1, 2, 2], ints([2, 2, 1, 2, 2, 2])]),
    single(11, 'Concat<axis=-2>', [
      [2, 0, 3],
      [2, 1, 3],
      [2, 2, 3],
    ]),
    single(11, 'Split<axis=-1, split=[1, 0, 3]>', [[2, 4]], 'a, b, c'),
    single(7, 'Split', [[4, 2]], 'a, b'),
    single(18, 'Split<num_outputs=3>', [[7]], 'a, b, c'),
    single(7, 'DepthToSpace<blocksize=2>', [[2, 8, 1, 3]]),
    single(7, 'SpaceToDepth<blocksize=3>', [[2, 2, 3, 6]]),
  ]));

describe('borders', () =>
  itMatchesRuntime([
    single(9, 'Slice<starts=[1, -2], ends=[1000, -1], axes=[1, 0]>', [[3, 4]]),
    slice([4], [-2], [LEAST], '', [-1]),
    slice([4], [-9], [LEAST], [0], [-1]),
    slice([5, 3], [MOST, 0n], [-6n, MOST], [0, -1], [-2, 2]),
    slice([5], [1], [MOST], [0], [2n ** 40n]),
    slice([5], [3], [1]),
    slice([0, 2], [-1], [LEAST], [0], [-1]),
    single(7, 'Pad<pads=[1, 0, 0, 2], value=1.5>', [[2, 3]]),
    single(7, 'Pad<pads=[0, 2, 0, 1], mode="reflect">', [[2, 3]]),
    single(13, 'Pad', [ints([1, 2]), ints([1, 1]), ints(2n ** 53n + 1n)]),
    single(18, 'Pad', [[2, 3], ints([1, 2]), '', ints([-1])]),
    pad('constant', [3, 4], [-1, 2, 1, -3]),
    pad('constant', [0, 2], [1, 0, 1, 1]),
    pad('edge', [3, 4], [-1, 2, 1, -1]),
    pad('reflect', [2, 5], [0, 2, 0, -1]),
    pad('wrap', [2, 3], [1, 2, 0, 3]),
    single(18, 'CenterCropPad<axes=[-1, 0]>', [[2, 3, 7], ints([4, 5])]),
  ]));

describe('patterns', () =>
  itMatchesRuntime([
    single(9, 'ConstantOfShape', [ints([])]),
    single(9, 'ConstantOfShape<value=int64[1] {9007199254740993}>', [ints([2, 3])]),
    single(11, 'Range', [ints(2n ** 53n + 1n), ints(2n ** 53n + 6n), ints(2)]),
    single(11, 'Range', [ints(3), ints(1), ints(1)]),
    single(11, 'Range', [scalar(1), scalar(-1), scalar(-0.3)]),
    single(9, 'EyeLike<k=-1, dtype=7>', [[3, 2]]),
    single(11, 'OneHot<axis=0>', [
      ints([
        [-1, 3],
        [-4, 0],
      ]),
      ints([3]),
      ints([5, 7]),
    ]),
    single(14, 'Trilu<upper=0>', [[2, 3, 2], ints(2n ** 40n)]),
  ]));

describe('indices', () =>
  itMatchesRuntime([
    single(7, 'Gather<axis=1>', [[2, 3, 2], ints(-1)]),
    single(13, 'Gather<axis=-1>', [[2, 3], places([2, 5], 3)]),
    single(13, 'Gather', [[2, 3], ints([])]),
    single(13, 'GatherElements<axis=1>', [[3, 3], places([2, 5], 3)]),
    single(11, 'GatherND', [[3, 3, 2], places([2, 4, 2], 3)]),
    single(12, 'GatherND<batch_dims=2>', [[2, 2, 3, 2], places([2, 2, 4, 1], 3)]),
    single(9, 'Scatter<axis=1>', [[2, 3], ints([[2, 0]]), [1, 2]]),
    ...['none', 'add', 'mul', 'min', 'max'].flatMap((reduction) => [
      single(18, `ScatterElements<axis=-1, reduction="${reduction}">`, [
        [3, 4],
        places([2, 21], 3),
        [2, 21],
      ]),
      single(18, `ScatterND<reduction="${reduction}">`, [
        [2, 3, 2],
        places([3, 7, 2], 2),
        [3, 7, 2],
      ]),
      single(18, `ScatterND<reduction="${reduction}">`, [[2, 3], places([0, 1], 2), [0, 3]]),
    ]),
    single(10, 'ReverseSequence', [[4, 3, 2], ints([1, 4, 3])]),
    single(9, 'Compress<axis=1>', [[2, 3], () => Tensor.from([0, 1], 'bool')]),
    single(9, 'NonZero', [() => Tensor.zeros([2, 3])]),
    single(11, 'Unique<sorted=0>', [places([4, 5], 4)], 'y, first, inverse, counts'),
    single(11, 'Unique<sorted=0, axis=1>', [places([2, 12], 1)], 'y, first, inverse, counts'),
  ]));

it('scatters a mean whose sum would overflow, and rounds integers down', () => {
  const rows = [
    ['int64', [MOST, LEAST], [MOST, MOST - 1n, LEAST + 1n], [MOST - 1n, LEAST]],
    ['int8', [127, -128], [127, 127, 1], [127, -64]],
    ['fp64', [2 ** 1023, 1], [2 ** 1023, 2 ** 1022, -Infinity], [(2 ** 1023 / 6) * 5, -Infinity]],
  ];
  const cases = rows.map(([dtype, data, updates]) => {
    const [x, given] = [data, updates].map((values) => () => Tensor.from(values, dtype));
    return single(29, 'ScatterElements<reduction="mean">', [x, ints([0, 0, 1]), given]);
  });
  for (const [i, model] of modelsOf(cases).entries()) {
    const [dtype, , , expected] = rows[i];
    const { y } = model.run(cases[i].feeds());
    assertSame(y, Tensor.from(expected, dtype), { rtol: 1e-15, atol: 0 }, dtype);
  }
});

describe('bad input', () => {
  const faults = [
    [/index 3/, 'Gather', [[3], ints(3)]],
    [/index -4/, 'Gather', [[3], ints([-4])]],
    [/index 3/, 'GatherND', [[2, 3], ints([[0, 3]])]],
    [/do not suit/, 'GatherND', [[2], ints([[0, 0]])]],
    [/must have shape \[1,3\]/, 'ScatterND', [[2, 3], ints([[0]]), [3]]],
    [
      /reduction 'median' is not supported/,
      'ScatterND<reduction="median">',
      [[2], ints([[0]]), [1]],
    ],
    [/twice/, 'Unsqueeze', [[2], ints([0, -3])]],
    [/twice/, 'Slice', [[2], ints([0, 0]), ints([1, 1]), ints([0, -1])]],
    [/step/, 'Slice', [[2], ints([0]), ints([1]), ints([0]), ints([0])]],
    [/step/, 'Range', [ints(0), ints(1), ints(0)]],
    [/take 3 elements/, 'Pad', [[2], ints([-2, -1])]],
    [/negative size/, 'ConstantOfShape', [ints([-1])]],
    [/1099511627776/, 'ConstantOfShape', [ints([2n ** 40n])]],
    [/do not suit 1 outputs/, 'Split<num_outputs=2000000000>', [[2]]],
    [/index/, 'ReverseSequence', [[2, 1], ints([3])]],
  ];
  const cases = faults.map(([, op, given]) => single(18, op, given));
  const models = modelsOf(cases);
  for (const [i, { name, feeds }] of cases.entries())
    it(name, () => assert.throws(() => models[i].run(feeds()), faults[i][0]));
});
