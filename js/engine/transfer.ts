// Moves elements between the heap and JavaScript's arrays. The engine does any conversion, a chunk
// at a time through its static buffers, so nothing here allocates in the heap.
import { Area } from './abi.ts';
import { type Code, isComplexDtype, partOf, type TypedArray, WIDTHS } from './dtypes.ts';
import { check, heapBytes, transferAddress, wasm } from './runtime.ts';
import type { Layout } from './view.ts';

/** An address in the heap, or bytes outside it. */
export type Place = number | Uint8Array;

/** With `mustFit`, a value that would wrap in an integer dtype is an error. */
export function transfer(
  op: string,
  target: Place,
  to: Code,
  source: Place,
  from: Code,
  count: number,
  mustFit = false,
): void {
  const [fromWidth, toWidth] = [WIDTHS[from], WIDTHS[to]];
  if (from === to) {
    const bytes =
      typeof source === 'number' ? heapBytes.subarray(source, source + count * toWidth) : source;
    if (typeof target === 'number') heapBytes.set(bytes, target);
    else target.set(bytes);
    return;
  }
  const chunk = Area.transfer / Math.max(fromWidth, toWidth);
  for (let first = 0; first < count; first += chunk) {
    const end = Math.min(first + chunk, count);
    let input = transferAddress;
    if (typeof source === 'number') input = source + first * fromWidth;
    else heapBytes.set(source.subarray(first * fromWidth, end * fromWidth), input);
    const output =
      typeof target === 'number' ? target + first * toWidth : transferAddress + Area.transfer;
    if (mustFit) check(op, wasm.syn_check_fits(input, from, to, end - first));
    check(op, wasm.syn_convert(input, from, output, to, end - first));
    if (typeof target !== 'number') {
      target.set(heapBytes.subarray(output, output + (end - first) * toWidth), first * toWidth);
    }
  }
}

/** The first and one past the last element of the storage that a layout, not empty, reaches. */
export function reach({ shape, strides, offset }: Layout): [start: number, end: number] {
  let [start, end] = [offset, offset + 1];
  for (let axis = 0; axis < shape.length; axis++) {
    const distance = (shape[axis] - 1) * strides[axis];
    if (distance < 0) start += distance;
    else end += distance;
  }
  return [start, end];
}

/** Copies a layout's own elements between its storage and a packed array of the same type. */
export function shuttle(
  layout: Pick<Layout, 'dtype' | 'shape' | 'strides' | 'offset'>,
  stored: TypedArray,
  packed: TypedArray,
  direction: 'gather' | 'scatter',
): void {
  const { dtype, shape, strides } = layout;
  if (isComplexDtype(dtype)) {
    const steps = [...strides.map((stride) => 2 * stride), 1];
    const parts = {
      dtype: partOf(dtype),
      shape: [...shape, 2],
      strides: steps,
      offset: 2 * layout.offset,
    };
    shuttle(parts, stored, packed, direction);
    return;
  }
  const [source, target] = direction === 'gather' ? [stored, packed] : [packed, stored];
  let next = 0;
  const visit = (axis: number, offset: number): void => {
    const [count, stride] = [shape[axis] ?? 1, strides[axis] ?? 1];
    if (axis < shape.length - 1) {
      for (let i = 0; i < count; i++) visit(axis + 1, offset + i * stride);
      return;
    }
    const [from, to] = direction === 'gather' ? [offset, next] : [next, offset];
    const [fromStep, toStep] = direction === 'gather' ? [stride, 1] : [1, stride];
    next += count;
    if (stride === 1 && count > 32) target.set(source.subarray(from, from + count) as never, to);
    else for (let i = 0; i < count; i++) target[to + i * toStep] = source[from + i * fromStep];
  };
  visit(0, layout.offset);
}
