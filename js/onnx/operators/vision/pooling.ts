// Pools. A box of taps is reduced one axis at a time.
import { Tensor } from '../../../core.ts';
import * as nn from '../../../nn/index.ts';
import type { Attributes } from '../../graph/attributes.ts';
import type { Operators } from '../../graph/graph.ts';
import { invalid, refuse, required } from '../../refuse.ts';
import { numbersOf } from '../../values.ts';
import { suitsLayers, workingDtype } from '../precision.ts';
import {
  countOf,
  listedWindows,
  padded,
  paddingOf,
  sidesOf,
  spanOf,
  tapsOf,
  unfolded,
  type Window,
  windowsOf,
} from './windows.ts';

/** With `ceil_mode`, a last window may reach past the padding, if it starts before that. */
function stretched(x: Tensor, windows: Window[], attributes: Attributes): Window[] {
  if (!attributes.ceil_mode || paddingOf(attributes) !== 'listed') return windows;
  return windows.map((window, i) => {
    const end = window.before + x.shape[2 + i];
    let last = Math.ceil((end + window.after - spanOf(window)) / window.stride);
    if (last * window.stride >= end) last--;
    return { ...window, after: last * window.stride + spanOf(window) - end };
  });
}

function poolsOf(x: Tensor, attributes: Attributes) {
  const listed = windowsOf(x, required(attributes.kernel_shape, 'kernel_shape'), attributes);
  return { listed, windows: stretched(x, listed, attributes) };
}

/** Whether the layers' pools take this case. */
const isUsual = (x: Tensor, windows: Window[]): boolean =>
  windows.length === 2 &&
  suitsLayers(x) &&
  windows.every(
    ({ size, dilation, before, after }) => dilation === 1 && before === after && 2 * before <= size,
  );

const usual = (pool: typeof nn.maxPool2d, x: Tensor, [down, across]: Window[]): Tensor =>
  pool(x, [down.size, across.size], {
    stride: [down.stride, across.stride],
    padding: [down.before, across.before],
  });

const reduced = (x: Tensor, windows: Window[], how: 'max' | 'sum', border: number): Tensor =>
  windows.reduce((y, window, i) => unfolded(y, 2 + i, window)[how](-1), padded(x, windows, border));

const leastOf = ({ dtype }: Tensor): number =>
  ({ int8: -128, uint8: 0 })[dtype as string] ?? -Infinity;

/** The place in `x` of each window's first largest element. Within a plane, `isByColumn` reverses the axes. */
function placesOfLargest(x: Tensor, windows: Window[], isByColumn: boolean): Tensor {
  const sides = sidesOf(x);
  const order = isByColumn ? [...sides].reverse() : sides;
  const counted = Tensor.arange(0, x.size, 1, 'int32').reshape([...x.shape.slice(0, 2), ...order]);
  const axes = x.shape.map((_, i) => (isByColumn && i > 1 ? x.ndim + 1 - i : i));
  let places = padded(counted.permute(axes), windows, -1);
  let values = padded(x, windows, leastOf(x));
  for (const [i, window] of [...windows.entries()].reverse()) {
    const [taps, candidates] = [values, places].map((each) => unfolded(each, 2 + i, window));
    values = taps.max(-1);
    // The padding may tie with the largest, and must not be chosen.
    const isLargest = taps
      .eq(values.unsqueeze(-1))
      .logicalOr(taps.isNaN())
      .logicalAnd(candidates.ge(0));
    places = candidates.gather(isLargest.argmax(-1, { keepDims: true }), -1).squeeze(-1);
  }
  return places.to('int64');
}

function averagePool(x: Tensor, attributes: Attributes): Tensor {
  const { listed, windows } = poolsOf(x, attributes);
  const counted = listed.map((each) =>
    attributes.count_include_pad ? each : { before: 0, after: 0 },
  );
  const isWhole = windows.every(
    ({ before, after }, i) => before <= counted[i].before && after <= counted[i].after,
  );
  if (isWhole && isUsual(x, windows)) return usual(nn.avgPool2d, x, windows);
  // The standard's tests count the taps past the padding here, and onnxruntime does not.
  if (attributes.count_include_pad && !isWhole && windows.some(({ dilation }) => dilation > 1))
    refuse('count_include_pad with dilations and a window that ceil_mode adds');
  const sums = reduced(x.to(workingDtype(x)), windows, 'sum', 0);
  const counts = windows.reduce(
    (product, window, i) => {
      const length = x.shape[2 + i];
      const taps = tapsOf(window, countOf(window, length)).sub(window.before);
      const isCounted = taps.ge(-counted[i].before).logicalAnd(taps.lt(length + counted[i].after));
      return product.unsqueeze(-1).mul(isCounted.to(sums.dtype).sum(-1));
    },
    Tensor.ones([], sums.dtype),
  );
  return sums.div(counts).to(x.dtype);
}

const overPlanes = (x: Tensor) => [sidesOf(x).map((_, i) => 2 + i), { keepDims: true }] as const;

const lpNorm = (x: Tensor, p: number, sum: (powers: Tensor) => Tensor): Tensor =>
  sum(x.to(workingDtype(x)).abs().pow(p))
    .pow(1 / p)
    .to(x.dtype);

export const pooling: Operators = {
  MaxPool([x], attributes, { wanted }) {
    const { windows } = poolsOf(x, attributes);
    return [
      isUsual(x, windows)
        ? usual(nn.maxPool2d, x, windows)
        : reduced(x, windows, 'max', leastOf(x)),
      wanted[1] ? placesOfLargest(x, windows, attributes.storage_order === 1) : undefined,
    ];
  },
  AveragePool: ([x], attributes) => averagePool(x, attributes),
  LpPool: ([x], attributes) =>
    lpNorm(x, attributes.p ?? 2, (powers) =>
      reduced(powers, poolsOf(x, attributes).windows, 'sum', 0),
    ),
  GlobalMaxPool: ([x]) => x.max(...overPlanes(x)),
  GlobalAveragePool: ([x]) =>
    x
      .flatten(2)
      .mean(-1)
      .reshape(x.shape.map((size, i) => (i < 2 ? size : 1))),
  GlobalLpPool: ([x], { p = 2 }) => lpNorm(x, p, (powers) => powers.sum(...overPlanes(x))),
  MaxUnpool([x, places, given], attributes) {
    const sides = sidesOf(x);
    const kernel = required(attributes.kernel_shape, 'kernel_shape');
    const lengths = listedWindows(sides.length, kernel, attributes).map(
      ({ size, stride, before, after }, i) => (sides[i] - 1) * stride + size - before - after,
    );
    const shape = numbersOf(given) ?? [...x.shape.slice(0, 2), ...lengths];
    if (shape.length !== x.ndim) invalid(`output_shape [${shape}] does not fit [${x.shape}]`);
    return Tensor.zeros(shape, x.dtype)
      .flatten()
      .scatter(places.flatten(), x.flatten())
      .reshape(shape);
  },
};
