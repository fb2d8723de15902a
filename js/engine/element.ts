// Reads and writes one element, wherever its storage is, without moving the storage.
import { Area, Dtype } from './abi.ts';
import {
  type Code,
  type Complex,
  type Element,
  holdsBigints,
  isComplexDtype,
  NAMES,
  type Scalar,
  SEEN_AS,
  WIDTHS,
} from './dtypes.ts';
import { fail } from './errors.ts';
import { storeInCell } from './frame.ts';
import {
  cells,
  enter,
  heapArrays,
  heapBytes,
  heapWords,
  transferAddress,
  wasm,
} from './runtime.ts';
import { countWrite, type Storage } from './storage.ts';
import type { View } from './view.ts';

function copyBytes(target: Uint8Array, to: number, source: Uint8Array, from: number, n: number) {
  for (let i = 0; i < n; i++) target[to + i] = source[from + i];
}

function convertCell(from: Code, to: Code): void {
  if (from === to) return;
  const converted = transferAddress + Area.transfer;
  wasm.syn_convert(transferAddress, from, converted, to, 1);
  copyBytes(heapBytes, transferAddress, heapBytes, converted, WIDTHS[to]);
}

/** The element's place in the heap's array of its dtype. */
const inHeap = ({ address, dtype }: Storage, index: number) => address / WIDTHS[dtype] + index;

export function readElement(op: string, { storage, layout }: View, index: number): Element {
  enter(op);
  if (!isComplexDtype(layout.dtype)) return readScalar(storage, index);
  return {
    re: readScalar(storage, 2 * index) as number,
    im: readScalar(storage, 2 * index + 1) as number,
  };
}

function readScalar(storage: Storage, index: number): Scalar {
  const { dtype, exposure } = storage;
  if (dtype === SEEN_AS[dtype]) {
    if (storage.address) return heapArrays[dtype][inHeap(storage, index)];
    if (exposure?.dtype === dtype) return exposure.elements[index];
  }
  return readThroughCell(storage, index);
}

function readThroughCell(storage: Storage, index: number): Scalar {
  const { dtype, exposure, words } = storage;
  const seenAs = SEEN_AS[dtype];
  const stored = exposure?.dtype ?? dtype;
  const width = WIDTHS[stored];
  if (words) {
    const at = index * width;
    heapWords[transferAddress >>> 2] = words[at >> 2] >> (8 * (at & 3));
    if (width > 4) heapWords[(transferAddress >>> 2) + 1] = words[(at >> 2) + 1];
  } else {
    const bytes = exposure?.bytes ?? storage.parked ?? heapBytes;
    copyBytes(heapBytes, transferAddress, bytes, storage.address + index * width, width);
  }
  convertCell(stored, dtype);
  convertCell(dtype, seenAs);
  return cells[seenAs][0];
}

/** Converts as a typed array would: integers truncate and wrap. */
export function writeElement(op: string, view: View, index: number, value: Element): void {
  enter(op);
  const { storage, layout } = view;
  countWrite(storage);
  if (isComplexDtype(layout.dtype)) {
    const { re, im } = typeof value === 'object' ? value : { re: value, im: 0 };
    writeScalar(storage, 2 * index, re);
    writeScalar(storage, 2 * index + 1, im);
  } else {
    writeScalar(
      storage,
      index,
      typeof value === 'object' ? asReal(op, value, layout.dtype) : value,
    );
  }
}

/** Only `bool` takes a complex value, as its truth depends on both parts. */
export function asReal(op: string, { re, im }: Complex, dtype: Code): number {
  if (dtype === Dtype.bool) return +(re !== 0 || im !== 0);
  return fail(
    'dtype',
    op,
    `${NAMES[dtype]} cannot hold a complex number; use complex64, or pass its re`,
  );
}

function writeScalar(storage: Storage, index: number, value: Scalar): void {
  const { dtype, exposure } = storage;
  const needsNoEngine =
    SEEN_AS[dtype] === dtype && holdsBigints(dtype) === (typeof value === 'bigint');
  if (needsNoEngine && storage.address) heapArrays[dtype][inHeap(storage, index)] = value;
  else if (needsNoEngine && exposure?.dtype === dtype) exposure.elements[index] = value;
  else writeThroughCell(storage, index, value, needsNoEngine);
}

function writeThroughCell(
  storage: Storage,
  index: number,
  value: Scalar,
  needsNoEngine: boolean,
): void {
  const { dtype, exposure } = storage;
  const stored = exposure?.dtype ?? dtype;
  if (needsNoEngine) {
    cells[dtype][0] = value;
  } else {
    convertCell(storeInCell(value), dtype);
    convertCell(dtype, stored);
  }
  const bytes = exposure?.bytes ?? storage.parked ?? heapBytes;
  const width = WIDTHS[stored];
  copyBytes(bytes, storage.address + index * width, heapBytes, transferAddress, width);
}

/** What `value` becomes in a float dtype. */
export function roundTo(dtype: Code, value: number): number {
  convertCell(storeInCell(value), dtype);
  convertCell(dtype, SEEN_AS[dtype]);
  return Number(cells[SEEN_AS[dtype]][0]);
}
