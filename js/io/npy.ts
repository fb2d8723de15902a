// NumPy's .npy format, versions 1 to 3.
import { TextDecoder, TextEncoder } from '#files';
import { bytesIn, limitArguments, newBytes, scope, show, type Tensor } from '../core.ts';
import type { Copy } from '../engine/dtypes.ts';
import { whyUnfit } from './contents.ts';
import { type Element, LABELS, parseDescr } from './descr.ts';
import { requireFormat } from './identify.ts';
import { type Cursor, elementCount, fieldsOf, type Reading, readInMemory } from './reading.ts';
import { labelOf, shapeIn, writeElements } from './writing.ts';

const MAX_HEADER_BYTES = 2 ** 20;
const ALIGNMENT = 64;

const MAGIC = '\x93NUMPY';

interface Header extends Element {
  shape: number[];
  isFortran: boolean;
}

// The header is a Python dict. Python 2 wrote u'' strings, and an L after sizes.
const ENTRY = /\s*u?(['"])(\w+)\1\s*:\s*(u?'[^']*'|u?"[^"]*"|True|False|\([^()]*\))\s*(?:,|$)/gy;

function parseDict(cursor: Cursor, text: string): Header | string {
  if (/['"]descr['"]\s*:\s*[[({]/.test(text))
    return 'the array is structured; save each field as an array of its own';
  const body =
    text
      .trim()
      .match(/^\{(.*)\}$/s)?.[1]
      .trimEnd() ?? '';
  const entries = [...body.matchAll(ENTRY)];
  const fields = new Map(entries.map(([, , key, value]) => [key, value]));
  const descr = fields.get('descr')?.match(/^u?['"](.*)['"]$/)?.[1];
  const order = fields.get('fortran_order');
  const sizes = fields
    .get('shape')
    ?.match(/^\((.*)\)$/s)?.[1]
    .split(',')
    .map((size) => size.trim());
  if (sizes?.at(-1) === '') sizes.pop();
  const isWhole = entries.length === 3 && entries.map(([entry]) => entry).join('') === body;
  if (
    !isWhole ||
    descr === undefined ||
    !(order === 'True' || order === 'False') ||
    !sizes?.every((size) => /^\d+L?$/.test(size))
  ) {
    return cursor.fail(
      `the header is damaged: it needs descr, fortran_order and shape, but is ${JSON.stringify(text.trim().slice(0, 100))}`,
    );
  }
  const element = parseDescr(descr);
  if (typeof element === 'string') return element;
  const shape = sizes.map((size) => Number.parseInt(size, 10));
  return { ...element, shape, isFortran: order === 'True' };
}

function swapBytes(bytes: Uint8Array, width: number): void {
  const fields = fieldsOf(bytes);
  for (let at = 0; width > 1 && at < bytes.length; at += width) {
    if (width === 2) fields.setUint16(at, fields.getUint16(at), true);
    else if (width === 4) fields.setUint32(at, fields.getUint32(at), true);
    else fields.setBigUint64(at, fields.getBigUint64(at), true);
  }
}

/** The header, or why the file holds no array of our dtypes. */
function* parseHeader(cursor: Cursor): Reading<Header | string> {
  const start = yield* cursor.bytes(
    Math.min(MAGIC.length, cursor.size ?? Infinity),
    'the signature',
  );
  if (String.fromCharCode(...start) !== MAGIC)
    return 'it is not an npy file; read it with a zip library';
  const [major, minor] = yield* cursor.bytes(2, 'the version');
  if (major < 1 || major > 3 || minor)
    cursor.fail(`npy version ${major}.${minor} is not one of 1.0, 2.0 and 3.0`);
  const field = fieldsOf(yield* cursor.bytes(major === 1 ? 2 : 4, "the header's length"));
  const length = major === 1 ? field.getUint16(0, true) : field.getUint32(0, true);
  cursor.expect(length, 'the header');
  if (length > MAX_HEADER_BYTES)
    cursor.fail(`the header's ${length} bytes are past the limit of ${MAX_HEADER_BYTES}`);
  const text = new TextDecoder().decode(yield* cursor.bytes(length, 'the header'));
  const header = parseDict(cursor, text);
  if (typeof header === 'string') return header;
  const { shape, width } = header;
  cursor.expect(elementCount(shape) * width, `the array of shape ${show(shape)}`);
  return header;
}

/** @internal Why the file gives no tensor, if so. Only its header is read. */
export function* whyForeign(cursor: Cursor): Reading<string | undefined> {
  const header = yield* parseHeader(cursor);
  return typeof header === 'string' ? header : whyUnfit(header.shape, header.dtype);
}

/** @internal As NumPy does, it ignores what follows the array. */
export function* parseNpy(cursor: Cursor): Reading<Tensor> {
  const header = yield* parseHeader(cursor);
  if (typeof header === 'string') return cursor.fail(header);
  const { dtype, shape, width, isBigEndian, isFortran } = header;
  const stored = yield* cursor.tensor(
    'the array',
    isFortran ? [...shape].reverse() : shape,
    dtype,
    (bytes) => isBigEndian && swapBytes(bytes, dtype.startsWith('complex') ? width / 2 : width),
  );
  if (!isFortran) return stored;
  const rowMajor = scope(() => stored.T.contiguous());
  stored.dispose();
  return rowMajor;
}

/** The array in a `.npy` file, as a contiguous tensor. */
export function readNpy(bytes: Uint8Array | ArrayBuffer): Tensor {
  limitArguments('readNpy', 1, arguments);
  const op = 'readNpy';
  return readInMemory(op, requireFormat(op, bytesIn(op, bytes), 'npy'), parseNpy);
}

/** @internal */
export function writeNpyAs(op: string, tensor: Tensor): Copy<Uint8Array> {
  const label = labelOf(op, tensor, 'npy', LABELS);
  const shape = shapeIn(op, tensor);
  const tuple = `(${shape.join(', ')}${shape.length === 1 ? ',' : ''})`;
  const dict = `{'descr': '${label.endsWith('1') ? '|' : '<'}${label}', 'fortran_order': False, 'shape': ${tuple}, }`;
  const start = Math.ceil((10 + dict.length + 1) / ALIGNMENT) * ALIGNMENT;
  const file = newBytes(op, start + tensor.byteSize);
  file.set(new TextEncoder().encode(`${`?NUMPY\x01\0??${dict}`.padEnd(start - 1)}\n`));
  file[0] = 0x93;
  fieldsOf(file).setUint16(8, start - 10, true);
  writeElements(op, file, start, tensor);
  return file;
}

/** A `.npy` file. NumPy has no `bf16` or `int4`. */
export function writeNpy(tensor: Tensor): Copy<Uint8Array> {
  limitArguments('writeNpy', 1, arguments);
  return writeNpyAs('writeNpy', tensor);
}
