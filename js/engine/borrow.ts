// Lends a tensor's own storage to a callback, and takes it back.
import { Dtype } from './abi.ts';
import { bytesOf, SEEN_AS, type TypedArray, viewAs } from './dtypes.ts';
import { fail, show } from './errors.ts';
import { bytesInPlace, requireContiguous, toBytes } from './export.ts';
import { enter, whileLent } from './runtime.ts';
import { transfer } from './transfer.ts';
import type { View } from './view.ts';

/** How far into returned arrays and objects it looks. */
const NESTING = 3;

/** A copy of the same kind. A Node Buffer's own `slice` would not be one. */
function copyOf(view: ArrayBufferView): unknown {
  if (!('length' in view)) return new DataView(bytesOf(view).slice().buffer);
  return Uint8Array.prototype.slice.call(view as Uint8Array);
}

/** `elements => elements.fill(0)` returns the array, which must not outlive the call. */
function withCopies(value: unknown, lent: Uint8Array, nesting: number): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (ArrayBuffer.isView(value)) return value.buffer === lent.buffer ? copyOf(value) : value;
  if (!nesting) return value;
  if (value === lent.buffer) return lent.slice().buffer;
  const replace = (item: unknown, key: PropertyKey | undefined) => {
    const copy = withCopies(item, lent, nesting - 1);
    if (typeof item !== 'object' || copy === item) return;
    if (key === undefined || !Reflect.set(value, key, copy))
      fail(
        'argument',
        'borrow',
        `the result keeps the lent array in ${show(value)}; keep a slice() of it instead`,
      );
  };
  if (Array.isArray(value)) value.forEach(replace);
  else if (value instanceof Map || value instanceof Set)
    for (const item of value.values()) replace(item, undefined);
  else
    for (const key of Object.keys(value))
      replace(Object.getOwnPropertyDescriptor(value, key)?.value, key);
  return value;
}

export function borrow<T>(view: View, use: (elements: TypedArray) => T): T {
  enter('borrow');
  requireContiguous('borrow', view);
  view.storage.keeper?.beforeLending(view);
  const { dtype, size } = view.layout;
  const stored = bytesInPlace(view);
  // An exposed half tensor is stored as floats, so its own bits exist only as a copy.
  const bytes = stored.dtype === dtype ? stored.bytes : toBytes('borrow', view);
  // Exposed memory is the user's own, so their objects may rightly hold it.
  const nesting = view.storage.exposure ? 0 : NESTING;
  try {
    return whileLent(() => withCopies(use(viewAs(dtype, bytes)), bytes, nesting)) as T;
  } finally {
    if (stored.dtype !== dtype) {
      transfer('borrow', stored.bytes, stored.dtype, bytes, dtype, size);
    } else if (dtype === Dtype.bool || dtype === Dtype.int4) {
      // The kernels rely on these holding only their own values.
      transfer('borrow', bytes, dtype, bytes, SEEN_AS[dtype], size);
    }
  }
}
