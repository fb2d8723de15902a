// Convolutions, pools, resizing and regions, where the standard's own tests are silent.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { Tensor } from 'synor-tensor';
import { readModel } from 'synor-tensor/onnx';
import { buildModels, itMatchesRuntime } from './support.mjs';

const open = (rank) => `[${Array(rank).fill('?')}]`;

/** One node on a random `x`. `weights` are tensors, or the shapes of random ones. */
const one = (node, shape, { opset, weights = {}, rank = shape.length, x } = {}) => ({
  name: `${node} on [${shape}]${opset ? ` in opset ${opset}` : ''}`,
  opset,
  graph: `(float${open(shape.length)} x) => (float${open(rank)} y) { y = ${node} }`,
  weights: () =>
    Object.fromEntries(
      Object.entries(weights).map(([name, each]) => [
        name,
        Array.isArray(each) ? Tensor.randn(each) : each,
      ]),
    ),
  feeds: () => ({ x: x ?? Tensor.randn(shape) }),
});

const floats = (...values) => Tensor.from(values);
const ints = (...values) => Tensor.from(values, 'int64');

describe('convolutions', () => {
  const filtered = (op, attributes, shape, w, filters) =>
    one(`${op}<${attributes}>(x, w, b)`, shape, { weights: { w, b: [filters] } });
  itMatchesRuntime([
    filtered('Conv', 'pads=[2,0], dilations=[2], group=2', [2, 4, 9], [6, 2, 3], 6),
    filtered('Conv', 'auto_pad="SAME_UPPER", strides=[2,3]', [1, 2, 6, 7], [3, 2, 3, 2], 3),
    filtered('Conv', 'auto_pad="VALID"', [0, 2, 4, 4], [3, 2, 3, 3], 3),
    filtered(
      'Conv',
      'pads=[1,0,2,0,1,1], strides=[2,1,2], dilations=[2,1,1], group=2',
      [2, 4, 6, 4, 5],
      [6, 2, 2, 3, 2],
      6,
    ),
    filtered(
      'ConvTranspose',
      'pads=[3,1], strides=[3], output_padding=[2]',
      [2, 3, 5],
      [3, 2, 4],
      2,
    ),
    filtered(
      'ConvTranspose',
      'pads=[0,2,1,0], strides=[2,2], group=2',
      [1, 4, 3, 4],
      [4, 3, 3, 3],
      6,
    ),
    filtered(
      'ConvTranspose',
      'auto_pad="SAME_LOWER", strides=[2,2]',
      [1, 2, 3, 4],
      [2, 3, 3, 5],
      3,
    ),
    filtered('ConvTranspose', 'output_shape=[6,7], strides=[2,2]', [1, 2, 3, 4], [2, 3, 3, 2], 3),
    filtered(
      'ConvTranspose',
      'pads=[1,0,1,0,1,1], strides=[2,1,2], dilations=[2,1,1], output_padding=[1,0,1], group=2',
      [2, 4, 3, 4, 2],
      [4, 3, 2, 3, 2],
      6,
    ),
    one('Col2Im<pads=[1,0,0,1], strides=[2,1], dilations=[1,2]>(x, image, block)', [2, 18, 10], {
      rank: 4,
      weights: { image: ints(5, 6), block: ints(3, 2) },
    }),
    one(
      'DeformConv<group=2, offset_group=2, pads=[1,1,1,1], strides=[2,1]>(x, w, moves, b, mask)',
      [2, 4, 5, 4],
      { weights: { w: [6, 2, 3, 2], moves: [2, 24, 3, 5], b: [6], mask: [2, 12, 3, 5] } },
    ),
  ]);
});

describe('pools', () => {
  const withPlaces = (type, attributes, x) => ({
    name: `MaxPool<${attributes}> of ${type} gives places`,
    graph: `(${type}[?,?,?,?] x) => (${type}[?,?,?,?] y, int64[?,?,?,?] at) { y, at = MaxPool<${attributes}>(x) }`,
    feeds: () => ({ x: x() }),
  });
  const CEILED = 'kernel_shape=[3,3], strides=[2,3], pads=[1,1,1,1], ceil_mode=1';
  itMatchesRuntime([
    ...[
      [1, 2, 8, 9],
      [2, 1, 7, 8],
    ].flatMap((shape) => [
      one(`MaxPool<${CEILED}>(x)`, shape),
      one(`AveragePool<${CEILED}>(x)`, shape),
      one(`AveragePool<${CEILED}, count_include_pad=1>(x)`, shape),
      one(`AveragePool<${CEILED}, count_include_pad=1>(x)`, shape, { opset: 11 }),
    ]),
    ...[2, 9, 16, 23].map((width) =>
      one('MaxPool<kernel_shape=[3,3], strides=[2,2], pads=[1,1,1,1]>(x)', [2, 2, 5, width]),
    ),
    one('MaxPool<kernel_shape=[2,3], auto_pad="SAME_LOWER">(x)', [1, 2, 4, 5], { opset: 8 }),
    one('LpPool<kernel_shape=[3], p=3, pads=[1,0]>(x)', [2, 2, 6], { opset: 11 }),
    one('GlobalLpPool<p=3>(x)', [2, 2, 3, 4], { opset: 11 }),
    withPlaces('float', CEILED, () => Tensor.randn([2, 3, 6, 7])),
    withPlaces('float', 'kernel_shape=[2,2], dilations=[2,1], storage_order=1', () =>
      Tensor.randn([2, 3, 5, 4]),
    ),
    withPlaces('int8', 'kernel_shape=[3,3], pads=[1,1,1,1]', () =>
      Tensor.uniform([1, 2, 4, 4], -3, 0, 'int8'),
    ),
  ]);
});

describe('resizing', () => {
  const IMAGE = [1, 2, 5, 7];
  const MAPPINGS = [
    'half_pixel',
    'half_pixel_symmetric',
    'pytorch_half_pixel',
    'align_corners',
    'asymmetric',
  ];
  const ramp = { x: floats([0, 8]), weights: { none: Tensor.zeros([0]), sizes: ints(1, 4) } };
  itMatchesRuntime([
    ...MAPPINGS.flatMap((mapping) =>
      ['nearest', 'linear', 'cubic'].flatMap((mode) => {
        const node = `Resize<mode="${mode}", coordinate_transformation_mode="${mapping}">`;
        return [
          one(`${node}(x, , scales)`, IMAGE, { weights: { scales: floats(1, 1, 0.7, 1.5) } }),
          one(`${node}(x, , , sizes)`, IMAGE, { weights: { sizes: ints(1, 2, 15, 4) } }),
        ];
      }),
    ),
    ...['nearest', 'linear'].flatMap((mode) => [
      one(`Upsample<mode="${mode}", scales=[1.0,1.0,2.0,1.5]>(x)`, IMAGE, { opset: 7 }),
      one(`Upsample<mode="${mode}">(x, s)`, IMAGE, {
        opset: 9,
        weights: { s: floats(1, 1, 3, 2) },
      }),
      one(`Resize<mode="${mode}">(x, s)`, IMAGE, {
        opset: 10,
        weights: { s: floats(1, 1, 0.6, 2.5) },
      }),
    ]),
    one('Resize<coordinate_transformation_mode="tf_half_pixel_for_nn">(x, none, s)', IMAGE, {
      opset: 11,
      weights: { none: Tensor.zeros([0]), s: floats(1, 1, 0.6, 2) },
    }),
    one('Resize<mode="linear">(x, , s)', [1, 3, 900], { weights: { s: floats(1, 1, 1 / 300) } }),
    one('Resize<mode="linear">(x, none, none, sizes)', [1, 2], { opset: 11, ...ramp }),
    one('Resize<mode="linear">(x, , , sizes)', [1, 2], { opset: 13, ...ramp }),
  ]);
});

describe('sampling and regions', () => {
  const rois = Tensor.from([
    [0, 1, 9, 7],
    [-4, 3, 5, 19],
    [4, 4, 4.5, 4.2],
  ]);
  const detections = (attributes, most) => ({
    name: `NonMaxSuppression${attributes} keeps up to ${most} of each class`,
    graph: `(float[?,?,4] boxes, float[?,?,?] scores) => (int64[?,3] y) { y = NonMaxSuppression${attributes}(boxes, scores, most, overlap, least) }`,
    weights: () => ({ most: ints(most), overlap: floats(0.2), least: floats(0.4) }),
    feeds: () =>
      [1, 0.1].map((top) => ({
        boxes: Tensor.random([2, 40, 4]),
        scores: Tensor.uniform([2, 3, 40], 0, top),
      })),
  });
  itMatchesRuntime([
    ...['zeros', 'border', 'reflection'].flatMap((border) =>
      ['nearest', 'bilinear', 'bicubic'].flatMap((mode) =>
        [0, 1].map((aligns) =>
          one(
            `GridSample<mode="${mode}", padding_mode="${border}", align_corners=${aligns}>(x, grid)`,
            [2, 3, 4, 5],
            { opset: 16, weights: { grid: [2, 3, 6, 2] } },
          ),
        ),
      ),
    ),
    ...[10, 16].flatMap((opset) =>
      ['spatial_scale=0.5', 'sampling_ratio=2', 'sampling_ratio=1, mode="max"'].map((attributes) =>
        one(
          `RoiAlign<output_height=2, output_width=3, ${attributes}>(x, rois, images)`,
          [2, 2, 6, 8],
          { opset, weights: { rois, images: ints(1, 0, 1) } },
        ),
      ),
    ),
    one('MaxRoiPool<pooled_shape=[2,3], spatial_scale=0.5>(x, rois)', [2, 2, 6, 8], {
      weights: { rois: Tensor.concat([floats([1], [0], [1]), rois], 1) },
    }),
    detections('', 3),
    detections('<center_point_box=1>', 1000),
    detections('', 0),
  ]);
});

describe('norms of channels', () => {
  const statistics = (shape) => ({
    g: shape,
    b: shape,
    mean: shape,
    variance: Tensor.full(shape, 2),
  });
  itMatchesRuntime([
    one('BatchNormalization<spatial=0>(x, g, b, mean, variance)', [2, 3, 4], {
      opset: 7,
      weights: statistics([3, 4]),
    }),
    one('BatchNormalization(x, g, b, mean, variance)', [2, 3], {
      opset: 9,
      weights: statistics([3]),
    }),
    one('InstanceNormalization(x, g, b)', [2, 3, 9], { opset: 7, weights: { g: [3], b: [3] } }),
    one('LpNormalization<p=1, axis=0>(x)', [3, 4], { opset: 7 }),
    one('LRN<size=3, alpha=0.5>(x)', [2, 5, 2, 2], { opset: 7 }),
  ]);
});

describe('attributes that are wrong or lacking', () => {
  const cases = [
    ['MaxPool<kernel_shape=[2,2], strides=[0,1]>(x)', /strides must be 2 numbers of 1 or more/],
    ['MaxPool<kernel_shape=[2]>(x)', /kernel's shape must be 2 numbers/],
    ['AveragePool<kernel_shape=[2,2], auto_pad="MORE">(x)', /auto_pad 'MORE' is not supported/],
    [
      'AveragePool<kernel_shape=[2,2], dilations=[2,2], strides=[2,2], ceil_mode=1, count_include_pad=1>(x)',
      /ceil_mode adds is not supported/,
    ],
    ['Resize<mode="lanczos">(x, , s)', /mode 'lanczos' is not supported/],
    ['Resize<axes=[2]>(x, , s)', /expected 1 scales or sizes/],
  ];
  const models = buildModels(
    cases.map(([node]) => ({
      ...one(node, [1, 1, 4, 4], { weights: { s: floats(1, 1, 2, 2) } }),
      feeds: undefined,
    })),
  );
  for (const [i, [node, message]] of cases.entries())
    it(node, () =>
      assert.throws(
        () => readModel(models[i].bytes).run({ x: Tensor.ones([1, 1, 4, 4]) }),
        message,
      ),
    );
});
