// NumPy's .npy format, versions 1 to 3.
import { TextDecoder, TextEncoder } from '#files';
import { bytesIn, limitArguments, newBytes, scope, show, type Tensor } from '../core.ts';
import type { Copy, DType } from '../engine/dtypes.ts';
import { requireFormat } from './identify.ts';
import { type Cursor, elementCount, fieldsOf, type Reading, readInMemory } from './reading.ts';
import { labelOf, shapeIn, writeElements } from './writing.ts';

const MAX_HEADER_BYTES = 2 ** 20;
const ALIGNMENT = 64;

const DTYPES = new Map(
  Object.entries<DType>({
    b1: 'bool',
    i1: 'int8',
    i2: 'int16',
    i4: 'int32',
    i8: 'int64',
    u1: 'uint8',
    u2: 'uint16',
    u4: 'uint32',
    u8: 'uint64',
    f2: 'fp16',
    f4: 'fp32',
    f8: 'fp64',
  }),
);

const UNREADABLE: [RegExp, string][] = [
  [/^O/, 'pickled Python objects, which are never evaluated; save a numeric array'],
  [/^c/, 'complex numbers; save the real and imaginary parts apart'],
  [/^[fV]1$/, "8-bit floats or raw bytes; convert with astype('float16') before saving"],
  [
    /^V2$/,
    "raw 2-byte items, which is how NumPy saves bfloat16; use safetensors, or astype('float32')",
  ],
  [/^f1[26]$/, "long doubles; convert with astype('float64') before saving"],
  [/^[SUa]/, 'text; save a numeric array'],
  [/^[Mm]/, "dates or durations; convert with astype('int64') before saving"],
  [/^/, 'an unknown type; save a plain numeric array'],
];

// The header is a Python dict. Python 2 wrote u'' strings, and an L after sizes.
const ENTRY = /\s*u?(['"])(\w+)\1\s*:\s*(u?'[^']*'|u?"[^"]*"|True|False|\([^()]*\))\s*(?:,|$)/gy;

function parseHeader(cursor: Cursor, text: string) {
  if (/['"]descr['"]\s*:\s*[[({]/.test(text))
    cursor.fail('the array is structured; save each field as an array of its own');
  const body =
    text
      .trim()
      .match(/^\{(.*)\}$/s)?.[1]
      .trimEnd() ?? '';
  const entries = [...body.matchAll(ENTRY)];
  const fields = new Map(entries.map(([, , key, value]) => [key, value]));
  const descr = fields.get('descr')?.match(/^u?['"]([<>|=]?)(.*)['"]$/);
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
    !descr ||
    !(order === 'True' || order === 'False') ||
    !sizes?.every((size) => /^\d+L?$/.test(size))
  ) {
    return cursor.fail(
      `the header is damaged: it needs descr, fortran_order and shape, but is ${JSON.stringify(text.trim().slice(0, 100))}`,
    );
  }
  const label = descr[2] === '?' ? 'b1' : descr[2];
  const dtype =
    DTYPES.get(label) ??
    cursor.fail(
      `dtype ${show(descr[1] + label)} holds ${UNREADABLE.find(([kind]) => kind.test(label))?.[1]}`,
    );
  const shape = sizes.map((size) => Number.parseInt(size, 10));
  return {
    dtype,
    shape,
    width: Number(label[1]),
    isBigEndian: descr[1] === '>',
    isFortran: order === 'True',
  };
}

function swapBytes(bytes: Uint8Array, width: number): void {
  const fields = fieldsOf(bytes);
  for (let at = 0; width > 1 && at < bytes.length; at += width) {
    if (width === 2) fields.setUint16(at, fields.getUint16(at), true);
    else if (width === 4) fields.setUint32(at, fields.getUint32(at), true);
    else fields.setBigUint64(at, fields.getBigUint64(at), true);
  }
}

/** @internal */
export function* parseNpy(cursor: Cursor): Reading<Tensor> {
  const [major, minor] = (yield* cursor.bytes(8, 'the signature')).subarray(6);
  if (major < 1 || major > 3 || minor)
    cursor.fail(`npy version ${major}.${minor} is not one of 1.0, 2.0 and 3.0`);
  const field = fieldsOf(yield* cursor.bytes(major === 1 ? 2 : 4, "the header's length"));
  const length = major === 1 ? field.getUint16(0, true) : field.getUint32(0, true);
  cursor.expect(length, 'the header');
  if (length > MAX_HEADER_BYTES)
    cursor.fail(`the header's ${length} bytes are past the limit of ${MAX_HEADER_BYTES}`);
  const text = new TextDecoder().decode(yield* cursor.bytes(length, 'the header'));
  const { dtype, shape, width, isBigEndian, isFortran } = parseHeader(cursor, text);
  cursor.expect(elementCount(shape) * width, `the array of shape ${show(shape)}`);
  const stored = yield* cursor.tensor(
    'the array',
    isFortran ? [...shape].reverse() : shape,
    dtype,
    (bytes) => isBigEndian && swapBytes(bytes, width),
  );
  yield* cursor.end(
    `shape ${show(shape)} disagrees with its length, or several arrays were saved to it`,
  );
  if (!isFortran) return stored;
  const rowMajor = scope(() => stored.T.contiguous());
  stored.dispose();
  return rowMajor;
}

/** @internal */
export function readNpyAs(op: string, bytes: Uint8Array): Tensor {
  return readInMemory(op, requireFormat(op, bytes, 'npy'), parseNpy);
}

/** The array in a `.npy` file, as a contiguous tensor. */
export function readNpy(bytes: Uint8Array | ArrayBuffer): Tensor {
  limitArguments('readNpy', 1, arguments);
  return readNpyAs('readNpy', bytesIn('readNpy', bytes));
}

/** @internal */
export function writeNpyAs(op: string, tensor: Tensor): Copy<Uint8Array> {
  const label = labelOf(op, tensor, 'npy', DTYPES);
  const shape = shapeIn(op, tensor);
  const tuple = `(${shape.join(', ')}${shape.length === 1 ? ',' : ''})`;
  const dict = `{'descr': '${label[1] === '1' ? '|' : '<'}${label}', 'fortran_order': False, 'shape': ${tuple}, }`;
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
