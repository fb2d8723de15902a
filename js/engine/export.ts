// A tensor's elements, all at once, as JavaScript's arrays.
import { compute } from './call.ts';
import {
  bytesOf,
  type Code,
  newArray,
  PARTS,
  SEEN_AS,
  type TypedArray,
  viewAs,
  WIDTHS,
} from './dtypes.ts';
import { fail, show } from './errors.ts';
import { exposureOf } from './import.ts';
import { evict, touch } from './residency.ts';
import { enter, heapBytes, wasm } from './runtime.ts';
import { elementsOutside, read } from './staging.ts';
import { transfer } from './transfer.ts';
import { consume, type View } from './view.ts';

export function cast(op: string, view: View, dtype: Code = view.layout.dtype): View {
  return compute(op, (result) => wasm.syn_cast(read(view), dtype, result));
}

export function requireContiguous(op: string, { layout }: View): void {
  if (layout.isContiguous) return;
  const what = `shape ${show(layout.shape)}, strides ${show(layout.strides)}`;
  const remedy = 'call contiguous() for a tensor that is, or toTypedArray() for a copy';
  fail('shape', op, `this view is not contiguous (${what}); ${remedy}`);
}

/** A contiguous view's own bytes, where they are now, and the dtype that they hold there. */
export function bytesInPlace(view: View): { bytes: Uint8Array; dtype: Code } {
  const { storage, layout } = view;
  const { bytes, dtype } = storage.address
    ? { bytes: heapBytes, dtype: layout.dtype }
    : elementsOutside(view);
  const start = storage.address + (layout.size && layout.offset * WIDTHS[dtype]);
  if (storage.address) touch(storage);
  return { bytes: bytes.subarray(start, start + layout.size * WIDTHS[dtype]), dtype };
}

/** Shows `use` the row-major bytes, which may be the heap's: it must not allocate there. */
export function withBytes<T>(op: string, view: View, use: (bytes: Uint8Array) => T): T {
  enter(op);
  if (view.layout.isContiguous) {
    const { bytes, dtype } = bytesInPlace(view);
    if (dtype === view.layout.dtype) return use(bytes);
  }
  return consume(cast(op, view), (copy) => use(bytesInPlace(copy).bytes));
}

function copyOut(op: string, view: View, to: Code): TypedArray {
  const { dtype, size } = view.layout;
  return withBytes(op, view, (bytes) => {
    const array = newArray(op, to, size);
    transfer(op, bytesOf(array), to, bytes, dtype, size);
    return array;
  });
}

export function toTypedArray(op: string, view: View): TypedArray {
  return copyOut(op, view, SEEN_AS[view.layout.dtype]);
}

export function toBytes(op: string, view: View): Uint8Array {
  return bytesOf(copyOut(op, view, view.layout.dtype));
}

/** Moves the storage to an array that the user may hold, for good. */
export function liveData(view: View): TypedArray {
  const { storage, layout } = view;
  requireContiguous('data', view);
  if (!storage.exposure) {
    enter('data');
    storage.keeper?.beforeLending(view);
    const { parked, dtype, length } = storage;
    const seenAs = SEEN_AS[dtype];
    const isReusable = parked && WIDTHS[seenAs] === WIDTHS[dtype];
    const array = isReusable ? viewAs(seenAs, parked) : newArray('data', seenAs, length);
    if (!isReusable)
      transfer('data', bytesOf(array), seenAs, parked ?? storage.address, dtype, length);
    evict(storage);
    storage.parked = null;
    storage.exposure = exposureOf(array, seenAs);
  }
  const { array } = storage.exposure;
  const parts = PARTS[layout.dtype];
  if (layout.size * parts === array.length) return array;
  view.window ??= {};
  view.window.array ??= array.subarray(
    layout.offset * parts,
    (layout.offset + layout.size) * parts,
  );
  return view.window.array;
}
