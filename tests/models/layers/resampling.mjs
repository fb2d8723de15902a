import { Tensor } from 'synor-tensor';
import { interpolate } from 'synor-tensor/nn';

const FILTERS = [
  { mode: 'nearest' },
  ...['bilinear', 'bicubic'].flatMap((mode) =>
    [false, true].flatMap((antialias) =>
      [false, true].map((alignCorners) => ({ mode, antialias, alignCorners })),
    ),
  ),
];

const RESIZINGS = [
  [
    [2, 2, 7, 11],
    [19, 23],
  ],
  [
    [1, 2, 23, 37],
    [6, 5],
  ],
  [
    [1, 1, 9, 4],
    [9, 7],
  ],
  [
    [1, 2, 2, 8],
    [5, 3],
  ],
  [
    [1, 2, 1, 8],
    [4, 1],
  ],
  [
    [1, 1, 3, 4],
    [3, 4],
  ],
  [
    [0, 2, 3, 3],
    [2, 5],
  ],
];

const FLAGS = { true: 'True', false: 'False', undefined: 'None' };

export default FILTERS.flatMap((filter) =>
  RESIZINGS.map(([shape, size]) => ({
    name: `[${shape}] to [${size}]: ${JSON.stringify(filter)}`,
    inputs: () => ({ x: Tensor.randn(shape) }),
    ours: ({ x }) => interpolate(x, size, filter),
    torch: `F.interpolate(x, (${size}), mode='${filter.mode}', align_corners=${FLAGS[filter.alignCorners]}, antialias=${FLAGS[!!filter.antialias]})`,
  })),
);
