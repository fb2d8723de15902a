// Gradients by place in a storage, for what the chain of views cannot follow: writes and `asStrided`.
import { contiguousLayout, fail, isComplexDtype, show, Tensor, WIDTHS } from '../../core.ts';
import type { Code } from '../../engine/dtypes.ts';
import type { Layout, View } from '../../engine/view.ts';
import { imag, real } from '../../numpy/elementwise/complex.ts';
import { Part } from '../rule.ts';
import { Slot } from './slot.ts';

/** All of a view's storage as one axis, in complex numbers if `dtype` is complex. */
export const flatLayoutOf = ({ storage }: View, dtype: Code): Layout =>
  contiguousLayout('grad', [storage.byteLength / WIDTHS[dtype]], dtype);

/** Where a layout lies in a flat tensor. A real layout reaches both parts of complex numbers. */
function regionOf(flat: Tensor, { shape, strides, offset, dtype }: Layout): Tensor {
  return (isComplexDtype(dtype) ? flat : real(flat)).asStrided(shape, strides, offset);
}

/** False only if no two elements can share a place. */
function mayOverlap({ shape, strides }: Layout): boolean {
  const axes = shape.map((size, axis) => [Math.abs(strides[axis]), size]);
  let span = 1;
  for (const [stride, size] of axes.sort(([a], [b]) => a - b)) {
    if (size > 1 && stride < span) return true;
    span += stride * (size - 1);
  }
  return false;
}

function spread(gradient: Tensor, layout: Layout, flat: Slot): void {
  const { dtype } = flat.layout;
  // A storage is known as real numbers if only its real or imaginary parts were written to.
  if (isComplexDtype(layout.dtype) && !isComplexDtype(dtype)) {
    const strides = layout.strides.map((stride) => 2 * stride);
    for (const [i, part] of [real, imag].entries())
      spread(part(gradient), { ...layout, dtype, strides, offset: 2 * layout.offset + i }, flat);
    return;
  }
  if (!mayOverlap(layout)) {
    flat.add(new Part((whole) => regionOf(whole, layout), gradient));
    return;
  }
  const count = (flat.layout.size * WIDTHS[dtype]) / WIDTHS[layout.dtype];
  const { shape, strides, offset } = layout;
  const places = Tensor.arange(count, 'int32').asStrided(shape, strides, offset);
  const sums = Tensor.zeros([count], gradient.dtype).indexAdd(places.flatten(), gradient.flatten());
  const all = contiguousLayout('grad', [count], layout.dtype);
  flat.add(new Part((whole) => regionOf(whole, all), sums));
}

const isFlat = ({ layout }: Slot, flat: Layout) =>
  layout.shape.length === 1 && layout.size === flat.size && layout.isContiguous;

/** The way back from a view to the root whose storage, `flat`, it lies in. */
export function viewBack(view: Slot, flat: Layout): void {
  const { root } = view;
  if (mayOverlap(root.layout)) {
    const which = `a parameter of shape ${show(root.form.shape)} whose elements overlap`;
    fail('argument', 'grad', `asStrided has no gradient for ${which}; pass a clone() of it`);
  }
  const whole = isFlat(root, flat) ? root : new Slot(flat);
  try {
    spread(view.read(), view.layout, whole);
    if (whole !== root) root.add(regionOf(whole.read(), root.layout));
  } finally {
    if (whole !== root) whole.clear();
  }
}

/** The way back from a flat storage after a write, to what was written and to the storage before. */
export function writeBack(after: Slot, written: Slot, before: Slot | undefined): void {
  const whole = after.own();
  const region = regionOf(whole, written.layout);
  const isAll = region.byteSize === whole.byteSize;
  written.add(isAll || !before ? region : region.clone());
  if (isAll || !before) return;
  region.fill(0);
  if (isFlat(before, after.layout)) before.add(whole, true);
  else before.add(regionOf(whole, before.layout));
}
