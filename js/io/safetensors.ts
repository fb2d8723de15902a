// The safetensors format: a length, a JSON header, and the tensors' bytes with no gaps.
import { TextDecoder, TextEncoder } from '#files';
import { bytesIn, fail, isOptions, limitArguments, newBytes, show, type Tensor } from '../core.ts';
import type { Copy, DType } from '../engine/dtypes.ts';
import { fileOf, type Skipped, type TensorFile, whyUnfit, withSkipped } from './contents.ts';
import { requireFormat } from './identify.ts';
import { type Cursor, elementCount, fieldsOf, type Reading, readInMemory } from './reading.ts';
import {
  entriesOf,
  labelOf,
  type NamedTensors,
  shapeIn,
  textOf,
  writeElements,
} from './writing.ts';

const MAX_HEADER_BYTES = 100_000_000;
const METADATA = '__metadata__';

const DTYPES = new Map(
  Object.entries<DType>({
    BOOL: 'bool',
    I8: 'int8',
    I16: 'int16',
    I32: 'int32',
    I64: 'int64',
    U8: 'uint8',
    U16: 'uint16',
    U32: 'uint32',
    U64: 'uint64',
    F16: 'fp16',
    BF16: 'bf16',
    F32: 'fp32',
    F64: 'fp64',
    C64: 'complex64',
  }),
);

const widthOf = (label: string) => Number(label.match(/\d+/)?.[0] ?? 8) / 8;

const areCounts = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every((count) => Number.isInteger(count) && count >= 0);

function whyForeign(label: string): string {
  const start = `dtype ${show(label)} is`;
  if (/^F[468](_|$)/.test(label))
    return `${start} a float of 8 bits or fewer; convert it to F16 or BF16 before saving`;
  if (/^C\d/.test(label)) return `${start} complex, but not C64; convert it to C64 before saving`;
  return `${start} unknown; convert it to F32 before saving`;
}

function parseEntry(cursor: Cursor, name: string, entry: unknown) {
  const what = `tensor ${show(name)}`;
  const { dtype: label, shape, data_offsets: offsets } = Object(entry) as Record<string, unknown>;
  if (
    typeof label !== 'string' ||
    !areCounts(shape) ||
    !areCounts(offsets) ||
    offsets.length !== 2 ||
    offsets[0] > offsets[1]
  ) {
    return cursor.fail(
      `the header is damaged: ${what} needs a dtype, a shape and two data_offsets in order, but has ${[label, shape, offsets].map((field) => show(field)).join(', ')}`,
    );
  }
  const dtype = DTYPES.get(label);
  const [start, end] = offsets;
  const needed = elementCount(shape) * widthOf(label);
  if (dtype && end - start !== needed) {
    cursor.fail(
      `${what} of shape ${show(shape)} and dtype ${label} needs ${needed} bytes, but its offsets ${show(offsets)} give ${end - start}`,
    );
  }
  return { name, what, label, dtype, shape, start, end };
}

function parseHeader(cursor: Cursor, bytes: Uint8Array): [string, unknown][] {
  try {
    const header: unknown = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
    if (!isOptions(header)) throw new Error('it is not an object');
    return Object.entries(header);
  } catch (cause) {
    return cursor.fail(
      `the header is not valid JSON (${(cause as Error).message}); download or copy the file again`,
      cause,
    );
  }
}

/** @internal */
export function* parseSafetensors(cursor: Cursor): Reading<TensorFile & Skipped> {
  const length = fieldsOf(yield* cursor.bytes(8, "the header's length")).getUint32(0, true);
  cursor.expect(length, 'the header');
  if (length > MAX_HEADER_BYTES)
    cursor.fail(`the header's ${length} bytes are past the limit of ${MAX_HEADER_BYTES}`);
  const header = parseHeader(cursor, yield* cursor.bytes(length, 'the header'));
  const metadata = header.find(([name]) => name === METADATA)?.[1] ?? {};
  if (!isOptions(metadata) || Object.values(metadata).some((value) => typeof value !== 'string')) {
    cursor.fail(`the header is damaged: ${METADATA} must map names to strings`);
  }
  const entries = header
    .filter(([name]) => name !== METADATA)
    .map(([name, entry]) => parseEntry(cursor, name, entry));

  const stored = [...entries].sort((a, b) => a.start - b.start || a.end - b.end);
  for (const [i, { what, start, end }] of stored.entries()) {
    const [previous, offsets] = [stored[i - 1]?.end ?? 0, `${what} has offsets [${start},${end}]`];
    cursor.expect(end, `${offsets}, out of range: the data`);
    if (start < previous) cursor.fail(`${offsets}, which overlap those of ${stored[i - 1].what}`);
    if (start > previous)
      cursor.fail(`${offsets}, which leave a gap from ${previous}; the format allows none`);
  }

  const read = new Map<string, Tensor>();
  const skipped = new Map<string, string>();
  for (const { name, what, label, shape, dtype, start, end } of stored) {
    const reason = dtype ? whyUnfit(shape, dtype) : whyForeign(label);
    if (reason) {
      skipped.set(name, reason);
      yield* cursor.skip(end - start, what);
    } else read.set(name, yield* cursor.tensor(what, shape, dtype as DType));
  }
  if (yield new Uint8Array(1))
    cursor.fail(
      `the data ends at byte ${cursor.position}, but the file goes on; the header does not account for the rest`,
    );
  const kept = entries.filter(({ name }) => read.has(name));
  const tensors = new Map(kept.map(({ name }) => [name, read.get(name) as Tensor]));
  return fileOf(withSkipped(cursor.op, tensors, skipped), metadata as Record<string, string>);
}

/** The tensors and metadata in a `.safetensors` file. For a large file, `load` takes less memory. */
export function readSafetensors(bytes: Uint8Array | ArrayBuffer): TensorFile & Skipped {
  limitArguments('readSafetensors', 1, arguments);
  const op = 'readSafetensors';
  return readInMemory(op, requireFormat(op, bytesIn(op, bytes), 'safetensors'), parseSafetensors);
}

/** A `.safetensors` file. The format has no `int4`. */
export function writeSafetensors(
  tensors: NamedTensors,
  metadata?: Readonly<Record<string, string>> | ReadonlyMap<string, string>,
): Copy<Uint8Array> {
  limitArguments('writeSafetensors', 2, arguments);
  const op = 'writeSafetensors';
  const entries = (entriesOf(op, 'the tensors', tensors) as [string, Tensor][]).map(
    ([name, tensor]) => {
      if (name === METADATA)
        fail('argument', op, `the format reserves the name ${METADATA}; rename that tensor`);
      return {
        name,
        tensor,
        label: labelOf(`${op}: ${show(name)}`, tensor, 'safetensors', DTYPES),
        start: 0,
      };
    },
  );
  // With the widest first, every tensor is aligned.
  let size = 0;
  for (const entry of [...entries].sort((a, b) => widthOf(b.label) - widthOf(a.label))) {
    entry.start = size;
    size += entry.tensor.byteSize;
  }
  const fields = entries.map(({ name, tensor, label, start }): [string, unknown] => [
    name,
    { dtype: label, shape: shapeIn(op, tensor), data_offsets: [start, start + tensor.byteSize] },
  ]);
  const notes = entriesOf(op, 'metadata', metadata ?? {}).map(([key, value]) => [
    key,
    textOf(op, `metadata ${show(key)}`, value),
  ]);
  if (notes.length) fields.unshift([METADATA, Object.fromEntries(notes)]);

  const header = new TextEncoder().encode(JSON.stringify(Object.fromEntries(fields)));
  const padded = Math.ceil(header.length / 8) * 8;
  if (padded > MAX_HEADER_BYTES)
    fail('argument', op, `the header's ${padded} bytes are past the limit of ${MAX_HEADER_BYTES}`);
  const file = newBytes(op, 8 + padded + size);
  fieldsOf(file).setUint32(0, padded, true);
  file.fill(0x20, 8, 8 + padded).set(header, 8);
  for (const { tensor, start } of entries) writeElements(op, file, 8 + padded + start, tensor);
  return file;
}
