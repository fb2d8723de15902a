// Reads zip archives. The library's own reader checks no checksums, and cannot expand only the
// start of an entry.
import { Inflate, inflateSync, strFromU8, ZipPassThrough } from 'fflate/browser';
import { fail, newBytes, TensorError } from '../core.ts';
import { fieldsOf } from './reading.ts';

export interface ZipEntry {
  name: string;
  /** The bytes as the archive holds them. */
  packed: Uint8Array;
  /** Their length once expanded. */
  size: number;
  checksum: number;
  method: number;
  isEncrypted: boolean;
}

const [END, ZIP64_LOCATOR, LISTING] = [0x06054b50, 0x07064b50, 0x02014b50];
const [END_BYTES, LISTING_BYTES, LOCAL_HEADER_BYTES] = [22, 46, 30];
const MAX_COMMENT_BYTES = 0xffff;
const [STORED, DEFLATED] = [0, 8];
const [ENCRYPTED, UTF8_NAME] = [1, 0x800];
const MAX_DEFLATE_RATIO = 1032;
// A stream costs more to set up than an entry of this size does to expand.
const SMALL_BYTES = 2 ** 14;
// Small steps expand little past a header, and larger ones get through a long block quickly.
const [FIRST_STEP, LARGEST_STEP] = [32, 2 ** 12];

function orDamaged<T>(op: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    if (cause instanceof TensorError) throw cause;
    return fail(
      'format',
      op,
      `the zip archive is truncated or damaged (${(cause as Error).message}); download or copy it again`,
      cause,
    );
  }
}

const longAt = (fields: DataView, at: number) => Number(fields.getBigUint64(at, true));

function findDirectory(fields: DataView): { start: number; count: number } {
  const last = fields.byteLength - END_BYTES;
  for (let end = last; end >= Math.max(0, last - MAX_COMMENT_BYTES); end--) {
    if (fields.getUint32(end, true) !== END) continue;
    if (end < 20 || fields.getUint32(end - 20, true) !== ZIP64_LOCATOR)
      return { start: fields.getUint32(end + 16, true), count: fields.getUint16(end + 8, true) };
    const record = longAt(fields, end - 12);
    return { start: longAt(fields, record + 48), count: longAt(fields, record + 32) };
  }
  throw new Error('it has no directory');
}

/** A field that is too large for 32 bits has its value in the zip64 block of the `extra` bytes. */
function widen(values: number[], extra: DataView): number[] {
  if (!values.includes(0xffffffff)) return values;
  let at = 0;
  while (extra.getUint16(at, true) !== 1) at += 4 + extra.getUint16(at + 2, true);
  let count = 0;
  return values.map((value) => (value < 0xffffffff ? value : longAt(extra, at + 4 + 8 * count++)));
}

function* readDirectory(bytes: Uint8Array): Generator<ZipEntry> {
  const fields = fieldsOf(bytes);
  const short = (at: number) => fields.getUint16(at, true);
  const { start, count } = findDirectory(fields);
  if (!count && bytes[2] === 3) throw new Error('its directory is empty');
  for (let i = 0, at = start; i < count; i++) {
    if (fields.getUint32(at, true) !== LISTING) throw new Error(`entry ${i} is not listed`);
    const nameEnd = at + LISTING_BYTES + short(at + 28);
    const extraEnd = nameEnd + short(at + 30);
    const [size, packedSize, header] = widen(
      [24, 20, 42].map((field) => fields.getUint32(at + field, true)),
      fieldsOf(bytes.subarray(nameEnd, extraEnd)),
    );
    const data = header + LOCAL_HEADER_BYTES + short(header + 26) + short(header + 28);
    const [flags, method] = [short(at + 8), short(at + 10)];
    if (data + packedSize > bytes.length) throw new Error(`entry ${i} ends after the file`);
    if (method === DEFLATED && size > packedSize * MAX_DEFLATE_RATIO)
      throw new Error(`entry ${i} claims ${size} bytes`);
    yield {
      name: strFromU8(bytes.subarray(at + LISTING_BYTES, nameEnd), !(flags & UTF8_NAME)),
      packed: bytes.subarray(data, data + packedSize),
      size: method === STORED ? packedSize : size,
      checksum: fields.getInt32(at + 16, true),
      method,
      isEncrypted: Boolean(flags & ENCRYPTED),
    };
    at = extraEnd + short(at + 32);
  }
}

export const listEntries = (op: string, bytes: Uint8Array): ZipEntry[] =>
  orDamaged(op, () => [...readDirectory(bytes)]);

export const canExpand = ({ method, isEncrypted }: ZipEntry): boolean =>
  !isEncrypted && (method === STORED || method === DEFLATED);

function checksumOf(bytes: Uint8Array): number {
  const entry = new ZipPassThrough('');
  entry.ondata = () => {};
  entry.push(bytes, true);
  return entry.crc | 0;
}

/** All of an entry, checked. */
export function expand(op: string, { packed, size, checksum, method }: ZipEntry): Uint8Array {
  const bytes =
    method === STORED
      ? packed
      : orDamaged(op, () => inflateSync(packed, { out: newBytes(op, size) }));
  if (checksumOf(bytes) !== checksum)
    fail('format', op, 'the data is damaged: its checksum is wrong; download or copy it again');
  return bytes;
}

/** An entry in pieces, each expanded only when it is asked for. A large one is not checked. */
export function* piecesOf(op: string, entry: ZipEntry): Generator<Uint8Array> {
  const { packed, size, method } = entry;
  if (size <= SMALL_BYTES) return yield expand(op, entry);
  if (method === STORED) return yield packed;
  const pieces: Uint8Array[] = [];
  const stream = new Inflate((piece) => pieces.push(piece));
  for (let at = 0, end = 0; at < packed.length; at = end) {
    end += Math.min(FIRST_STEP + (at >> 2), LARGEST_STEP);
    orDamaged(op, () => stream.push(packed.subarray(at, end), end >= packed.length));
    yield* pieces.splice(0);
  }
}
