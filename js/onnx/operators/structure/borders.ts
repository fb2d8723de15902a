// Operators that cut a part out of a tensor, or put a border around it.
import type { Tensor } from '../../../core.ts';
import { pad } from '../../../numpy/index.ts';
import type { SliceSpec } from '../../../types.ts';
import type { Operators } from '../../graph/graph.ts';
import { invalid, refuse, required } from '../../refuse.ts';
import { axisIn, numbersOf } from '../../values.ts';

/** For each axis of `x`: what `entry` gives if it is the `i`-th of `axes`, and else `rest`. */
function byAxis<T>(
  x: Tensor,
  count: number,
  axes: readonly number[] | undefined,
  rest: T,
  entry: (i: number, size: number) => T,
): T[] {
  if (axes?.length && axes.length !== count) invalid(`axes [${axes}] should be ${count} in number`);
  const entries = x.shape.map(() => rest);
  for (let i = 0; i < count; i++) {
    const axis = axisIn(axes?.[i] ?? i, x.ndim);
    if (entries[axis] !== rest) invalid(`axes [${axes}] name one axis twice`);
    entries[axis] = entry(i, x.shape[axis]);
  }
  return entries;
}

/** What is added before and after each axis. A negative width takes away. */
type Widths = readonly (readonly number[])[];

const NO_WIDTH = [0, 0];

const gainsOf = (widths: Widths) => widths.map((pair) => pair.map((width) => Math.max(width, 0)));

function cropped(x: Tensor, widths: Widths): Tensor {
  const specs = gainsOf(widths.map((pair) => pair.map((width) => -width))).map(([start, end], i) =>
    start + end > x.shape[i]
      ? invalid(`the pads take ${start + end} elements from axis ${i}, which has ${x.shape[i]}`)
      : { start, stop: x.shape[i] - end },
  );
  return x.slice(...specs);
}

export function withBorders(
  x: Tensor,
  widths: Widths,
  mode = 'constant',
  value?: Tensor | number,
): Tensor {
  if (widths.flat().every((width) => width <= 0)) return cropped(x, widths);
  if (mode === 'edge' || mode === 'reflect' || mode === 'wrap')
    return pad(cropped(x, widths), gainsOf(widths), mode);
  if (mode !== 'constant') refuse(`mode '${mode}'`);
  return cropped(x.pad(gainsOf(widths), typeof value === 'object' ? value.item() : value), widths);
}

export const borders: Operators = {
  Slice([x, ...given], attributes) {
    const [first, last, along, steps] = given.map((input) => numbersOf(input));
    const { starts = required(first, 'starts'), ends = required(last, 'ends') } = attributes;
    if (ends.length !== starts.length || (steps?.length && steps.length !== starts.length))
      invalid(`starts [${starts}], ends [${ends}] and steps [${steps ?? ''}] differ in length`);
    const specs = byAxis<SliceSpec>(x, starts.length, attributes.axes ?? along, ':', (i, size) => ({
      // Unlike NumPy, ONNX goes backwards from the first element if the start is before it.
      start: Math.max(starts[i], -size),
      stop: ends[i],
      step: steps?.[i],
    }));
    return x.slice(...specs);
  },
  Pad([x, given, constant, along], { pads = required(numbersOf(given), 'pads'), mode, value }) {
    const axes = numbersOf(along);
    const count = axes?.length ?? x.ndim;
    if (pads.length !== 2 * count)
      invalid(`pads [${pads}] should have two for each of ${count} axes`);
    const widths = byAxis(x, count, axes, NO_WIDTH, (i) => [pads[i], pads[count + i]]);
    return withBorders(x, widths, mode, constant?.size ? constant : value);
  },
  CenterCropPad([x, shape], { axes }) {
    const widths = byAxis(x, shape.size, axes, NO_WIDTH, (i, size) => {
      const gain = numbersOf(shape)[i] - size;
      return [Math.trunc(gain / 2), gain - Math.trunc(gain / 2)];
    });
    return withBorders(x, widths);
  },
};
