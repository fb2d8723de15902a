// Brings operands to where the engine can reach them, whatever state their storage is in.
import { Field } from './abi.ts';
import {
  bytesOf,
  type Code,
  type Element,
  isComplexDtype,
  newArray,
  PARTS,
  viewAs,
  WIDTHS,
} from './dtypes.ts';
import {
  blank,
  describe,
  field,
  frameOp,
  integers,
  number,
  readLayout,
  reserve,
  room,
} from './frame.ts';
import { admit, touch } from './residency.ts';
import { check, heapBytes, heapWords, instance, settings, wasm } from './runtime.ts';
import { countWrite, type Storage } from './storage.ts';
import { reach, shuttle, transfer } from './transfer.ts';
import { isView, type Layout, type View } from './view.ts';

/** Results this small are born parked, so that one that is never disposed costs no more. */
export const TINY_BYTES = 64;

/** The storage that the running op uses, to be marked as used once it ends. */
const used: Storage[] = [];
let isHeapFull = false;
/** Storage that the op's output will be copied back to, and that must stay where it is. */
let stagedOutput: Storage | null = null;
/** Storage that the op writes to where it lies. */
let residentOutput: Storage | null = null;

/** After a failed allocation, parked storage is not brought back whole for the sake of a part. */
export function beginStaging(afterFailure: boolean): void {
  isHeapFull = afterFailure;
}

export function endStaging(): void {
  if (residentOutput) instance.pool?.hold(false);
  stagedOutput = residentOutput = null;
  while (used.length) touch(used.pop() as Storage);
}

/** The bytes of a storage that is not resident, and the dtype that they hold. */
export function outside(storage: Storage): { bytes: Uint8Array; dtype: Code } {
  return storage.exposure ?? { bytes: storage.parked as Uint8Array, dtype: storage.dtype };
}

/** The same, in elements of the view: pairs, if it is complex. */
export function elementsOutside({ storage, layout }: View): { bytes: Uint8Array; dtype: Code } {
  const stored = outside(storage);
  return isComplexDtype(layout.dtype) ? { bytes: stored.bytes, dtype: layout.dtype } : stored;
}

/** Whether only the parts that an op needs come into the heap: all of it cannot, or is not ours to move. */
export const isReadInParts = (storage: Storage): boolean =>
  !storage.address && (storage.exposure !== null || storage.byteLength > settings.maxHeapBytes / 2);

function staysOutside({ storage, layout }: View): boolean {
  if (storage.address) return false;
  if (storage.exposure || storage === stagedOutput) return true;
  return (
    (isHeapFull || isReadInParts(storage)) && layout.size * PARTS[layout.dtype] < storage.length
  );
}

function residentAddress({ storage, anchor }: View): number {
  if (storage.parked) {
    const reserved = reserve(storage.byteLength);
    heapBytes.set(storage.parked, field(reserved, Field.base));
    admit(storage, anchor, field(reserved, Field.storage), field(reserved, Field.base));
  }
  used.push(storage);
  return storage.address;
}

function packedLayout({ shape, dtype }: Layout): Layout {
  const descriptor = blank();
  check(frameOp, wasm.syn_describe(integers(shape), shape.length, dtype, descriptor));
  return readLayout(descriptor);
}

/** Copies elements that are outside the heap into the frame, as `to`. */
export function copyIn(bytes: Uint8Array, from: Code, to: Code): number {
  const count = bytes.length / WIDTHS[from];
  const address = room(count * WIDTHS[to]);
  transfer(frameOp, address, to, bytes, from, count);
  return address;
}

// A dense enough stretch is copied whole, which is faster than picking its elements in JavaScript.
function readOutside(view: View): number {
  const { layout } = view;
  const { bytes, dtype } = elementsOutside(view);
  if (!layout.size) return describe(layout, room(0), 0);
  const [start, end] = reach(layout);
  const isTight = isHeapFull || (end - start) * WIDTHS[layout.dtype] > settings.maxHeapBytes / 4;
  if (end - start <= (isTight ? 1 : 8) * layout.size) {
    const stretch = bytes.subarray(start * WIDTHS[dtype], end * WIDTHS[dtype]);
    return describe(layout, copyIn(stretch, dtype, layout.dtype), layout.offset - start);
  }
  const packed = newArray(frameOp, dtype, layout.size);
  shuttle(layout, viewAs(dtype, bytes), packed, 'gather');
  return describe(packedLayout(layout), copyIn(bytesOf(packed), dtype, layout.dtype));
}

/** A descriptor of only the `chosen` positions along `axis`, of a view that is outside the heap. */
export function readSlices(view: View, axis: number, chosen: Int32Array): number {
  const { layout } = view;
  const { bytes, dtype } = elementsOutside(view);
  const others = (_: number, i: number) => i !== axis;
  const [shape, strides] = [layout.shape.filter(others), layout.strides.filter(others)];
  const each = packedLayout({ ...layout, shape });
  const [stored, packed] = [
    viewAs(dtype, bytes),
    newArray(frameOp, dtype, chosen.length * each.size),
  ];
  for (const [i, position] of chosen.entries()) {
    const offset = layout.offset + position * layout.strides[axis];
    shuttle(
      { dtype, shape, strides, offset },
      stored,
      packed.subarray(i * each.size * PARTS[dtype]),
      'gather',
    );
  }
  const around = (list: readonly number[], item: number) => [
    ...list.slice(0, axis),
    item,
    ...list.slice(axis),
  ];
  const slices = {
    ...each,
    shape: around(shape, chosen.length),
    strides: around(each.strides, each.size),
  };
  return describe(slices, copyIn(bytesOf(packed), dtype, layout.dtype));
}

/**
 * A descriptor of only some elements of a view that is outside the heap, in the dtype that they
 * have there. `places` describes int32, which count `step` elements each from the view's first.
 */
export function readPlaces(view: View, places: number, step: number): number {
  const { layout } = view;
  const { bytes, dtype } = elementsOutside(view);
  const [width, picked] = [WIDTHS[dtype], readLayout(places)];
  const address = room(picked.size * width);
  const first = field(places, Field.base) >>> 2;
  for (let i = 0, to = address; i < picked.size; i++) {
    const from = (layout.offset + heapWords[first + i] * step) * width;
    for (let byte = 0; byte < width; byte++) heapBytes[to++] = bytes[from + byte];
  }
  const descriptor = describe(picked, address);
  heapWords[(descriptor >>> 2) + Field.dtype] = dtype;
  return descriptor;
}

/** A descriptor of an input. */
export function read(operand: View | Element): number {
  if (typeof operand !== 'object' || !isView(operand)) return number(operand);
  const { words } = operand.storage;
  if (words) return describe(operand.layout, integers(words));
  if (staysOutside(operand)) return readOutside(operand);
  // An op that overwrites its input could not be run again if a worker died in the middle of it.
  if (operand.storage === residentOutput) instance.pool?.hold(true);
  return describe(operand.layout, residentAddress(operand));
}

/**
 * Makes bytes `start` to `end` of a view's storage reachable, and gives the address that its first byte
 * then has. If the storage `isReadInParts`, they are a copy.
 */
export function reachStretch(view: View, start: number, end: number, isWritten: boolean): number {
  const { storage } = view;
  if (isWritten) countWrite(storage);
  if (storage.words && !isWritten) return integers(storage.words);
  if (!isReadInParts(storage)) return residentAddress(view);
  const { bytes, dtype } = outside(storage);
  const scale = WIDTHS[dtype] / WIDTHS[storage.dtype];
  return copyIn(bytes.subarray(start * scale, end * scale), dtype, storage.dtype) - start;
}

/** As `read`, or NULL for an input that was left out. */
export const readOptional = (operand: View | Element | undefined): number =>
  operand === undefined ? 0 : read(operand);

/** A descriptor of an output, all of whose elements the op will write. */
export function write(view: View): number {
  const { layout } = view;
  countWrite(view.storage);
  if (!staysOutside(view)) {
    residentOutput = view.storage;
    return describe(layout, residentAddress(view));
  }
  stagedOutput = view.storage;
  check(frameOp, wasm.syn_check_writable(describe(layout)));
  return describe(packedLayout(layout), room(layout.size * WIDTHS[layout.dtype]));
}

/** Copies what the op wrote to an output that is outside the heap. Its neighbours stay untouched. */
export function writeBack(view: View, descriptor: number): void {
  const { storage, layout } = view;
  if (storage !== stagedOutput || !layout.size) return;
  const address = field(descriptor, Field.base);
  const { bytes, dtype } = elementsOutside(view);
  if (layout.isContiguous) {
    const stretch = bytes.subarray(layout.offset * WIDTHS[dtype]);
    transfer(frameOp, stretch, dtype, address, layout.dtype, layout.size);
    return;
  }
  const packed = newArray(frameOp, dtype, layout.size);
  transfer(frameOp, bytesOf(packed), dtype, address, layout.dtype, layout.size);
  shuttle(layout, viewAs(dtype, bytes), packed, 'scatter');
}
