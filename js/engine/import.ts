// Tensors from JavaScript's memory.
import { Field } from './abi.ts';
import { adopt, call } from './call.ts';
import { bytesOf, type Code, PARTS, partOf, type TypedArray, viewAs } from './dtypes.ts';
import { blank, field, integers } from './frame.ts';
import { touch } from './residency.ts';
import { check, wasm } from './runtime.ts';
import { type Exposure, Storage } from './storage.ts';
import { transfer } from './transfer.ts';
import { type Layout, View } from './view.ts';

export function exposureOf(array: TypedArray, dtype: Code): Exposure {
  return { array, dtype, elements: viewAs(dtype, array), bytes: bytesOf(array) };
}

/** A tensor on the user's own array. */
export function alias(array: TypedArray, layout: Layout): View {
  const storage = new Storage(layout.dtype, layout.size);
  storage.exposure = exposureOf(array, storage.dtype);
  return new View(storage, layout);
}

/** A tensor that takes over `bytes`, which nobody else holds and which fill their buffer. */
export function takeOver(bytes: Uint8Array, layout: Layout): View {
  const storage = new Storage(layout.dtype, layout.size);
  storage.parked = bytes;
  touch(storage);
  return new View(storage, layout);
}

/**
 * A tensor with a copy of `bytes`, converted from `from`; an integer that would wrap is an error.
 * For a complex tensor, they hold its parts.
 */
export function upload(op: string, bytes: Uint8Array, from: Code, layout: Layout): View {
  const { shape, dtype, size } = layout;
  return call(op, () => {
    const result = blank();
    check(op, wasm.syn_allocate(integers(shape), shape.length, dtype, result));
    try {
      transfer(
        op,
        field(result, Field.base),
        partOf(dtype),
        bytes,
        partOf(from),
        size * PARTS[dtype],
        true,
      );
    } catch (error) {
      wasm.syn_storage_release(field(result, Field.storage));
      throw error;
    }
    return adopt(result);
  });
}
