// NumPy's .npz format: a zip archive of .npy files.
import { type UnzipFileInfo, unzipSync, ZipPassThrough, zipSync } from 'fflate/browser';
import {
  bytesIn,
  fail,
  flag,
  limitArguments,
  optionsOf,
  show,
  type Tensor,
  TensorError,
} from '../core.ts';
import type { Copy } from '../engine/dtypes.ts';
import { PYTORCH, requireFormat } from './identify.ts';
import { readNpyAs, writeNpyAs } from './npy.ts';
import { fieldsOf } from './reading.ts';
import { entriesOf, type NamedTensors } from './writing.ts';

export interface ArchiveLimits {
  /** The most that a compressed `.npz` may expand to. The default is 1 GiB. */
  maxExpandedBytes?: number;
}

export interface NpzOptions extends ArchiveLimits {
  /** The arrays to read. The others are skipped, and may be of any kind. */
  only?: readonly string[];
}

/** @internal */
export function expansionLimitOf(op: string, limit: unknown = 2 ** 30): number {
  if (typeof limit === 'number' && limit >= 0) return limit;
  return fail('argument', op, `maxExpandedBytes must be 0 or more, not ${show(limit)}`);
}

const DIRECTORY_ENTRY_BYTES = 46;
const [STORED, DEFLATED] = [0, 8];

// Folders, and what macOS adds to an archive that it zips again.
const isClutter = (name: string) => /\/$|^__MACOSX\/(.*\/)?\._|(^|\/)\.DS_Store$/.test(name);

function unzip(op: string, bytes: Uint8Array, filter: (entry: UnzipFileInfo) => boolean) {
  try {
    return unzipSync(bytes, { filter });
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

/** The archive's entries, once it is certain that they are worth expanding. */
function listEntries(op: string, bytes: Uint8Array, limit: number): UnzipFileInfo[] {
  const entries: UnzipFileInfo[] = [];
  unzip(op, bytes, (entry) => {
    if (entries.push(entry) * DIRECTORY_ENTRY_BYTES > bytes.length)
      throw new Error('too many entries');
    return false;
  });
  if (entries.some(({ name }) => /(^|\/)data\.pkl$/.test(name)))
    fail('format', op, `the file is ${PYTORCH}`);
  if (entries.some(({ compression }) => compression !== STORED && compression !== DEFLATED))
    fail(
      'format',
      op,
      'the archive uses a compression other than deflate, such as bzip2 or LZMA; save it with numpy.savez_compressed',
    );
  const total = entries.reduce(
    (sum, { size, originalSize }) => sum + Math.max(size, originalSize),
    0,
  );
  if (total > Math.max(limit, bytes.length)) {
    fail(
      'format',
      op,
      `the archive expands to ${total} bytes, past the limit of ${limit}; raise maxExpandedBytes if you trust it`,
    );
  }
  return entries;
}

// The library neither checks nor reports the stored checksums, and without them a damaged archive
// gives wrong numbers. They are in the directory, which ends where the first end record starts.
function storedChecksums(bytes: Uint8Array, count: number): number[] {
  const fields = fieldsOf(bytes);
  let end = bytes.length - 22;
  while (end > 0 && fields.getUint32(end, true) !== 0x06054b50) end--;
  const isZip64 = end >= 76 && fields.getUint32(end - 20, true) === 0x07064b50;
  let at = isZip64 ? Number(fields.getBigUint64(end - 28, true)) : fields.getUint32(end + 16, true);
  const checksums: number[] = [];
  while (checksums.length < count && at + DIRECTORY_ENTRY_BYTES <= end) {
    checksums.push(fields.getInt32(at + 16, true));
    at += [28, 30, 32].reduce(
      (size, length) => size + fields.getUint16(at + length, true),
      DIRECTORY_ENTRY_BYTES,
    );
  }
  return checksums;
}

function checksumOf(bytes: Uint8Array): number {
  const entry = new ZipPassThrough('');
  entry.ondata = () => {};
  entry.push(bytes, true);
  return entry.crc | 0;
}

/** @internal */
export function readNpzAs(
  op: string,
  bytes: Uint8Array,
  limit: number,
  only?: readonly unknown[],
): Map<string, Tensor> {
  const isWanted = (name: string) =>
    only ? only.some((wanted) => name === `${wanted}.npy`) : !isClutter(name);
  const entries = listEntries(op, bytes, limit);
  const files = new Map(
    Object.entries(unzip(op, bytes, ({ name }) => name.endsWith('.npy') && isWanted(name))),
  );
  const checksums = storedChecksums(bytes, entries.length);
  const tensors = new Map<string, Tensor>();
  for (const [i, { name }] of entries.entries()) {
    if (!isWanted(name)) continue;
    const [place, file] = [`${op}: ${show(name)}`, files.get(name)];
    if (!name.endsWith('.npy'))
      fail(
        'format',
        place,
        'the archive may hold only .npy files; name the arrays with readNpz(bytes, { only })',
      );
    if (!file) fail('format', place, 'the archive holds this name twice');
    if (checksumOf(file) !== checksums[i])
      fail(
        'format',
        place,
        'the data is damaged: its checksum is wrong; download or copy it again',
      );
    files.delete(name);
    tensors.set(name.slice(0, -'.npy'.length), readNpyAs(place, file));
  }
  if (!entries.length && bytes[2] === 3)
    fail('format', op, 'the zip archive is damaged: its directory is empty');
  const missing = only?.filter((name) => !tensors.has(name as string)) ?? [];
  if (missing.length)
    fail(
      'argument',
      op,
      `the archive has no ${show(missing)}; it holds ${show(entries.map(({ name }) => name))}`,
    );
  return tensors;
}

/** The arrays in a file from `numpy.savez` or `numpy.savez_compressed`, by name. */
export function readNpz(
  bytes: Uint8Array | ArrayBuffer,
  options?: NpzOptions,
): Map<string, Tensor> {
  limitArguments('readNpz', 2, arguments);
  const op = 'readNpz';
  const { maxExpandedBytes, only } = optionsOf(op, options, ['maxExpandedBytes', 'only']);
  if (only !== undefined && !Array.isArray(only))
    fail('argument', op, `only must be an array of names, not ${show(only)}`);
  const limit = expansionLimitOf(op, maxExpandedBytes);
  return readNpzAs(op, requireFormat(op, bytesIn(op, bytes), 'npz'), limit, only);
}

// Past these a zip archive needs zip64 records, which the library does not write.
const MAX_ENTRIES = 0xffff;
const MAX_ARCHIVE_BYTES = 0xf0000000;

/** A `.npz` file, as from `numpy.savez` or, with `compress`, `numpy.savez_compressed`. */
export function writeNpz(
  tensors: NamedTensors,
  options?: { compress?: boolean },
): Copy<Uint8Array> {
  limitArguments('writeNpz', 2, arguments);
  const op = 'writeNpz';
  const compress = flag(op, 'compress', optionsOf(op, options, ['compress']).compress);
  const entries = entriesOf(op, 'the tensors', tensors) as [string, Tensor][];
  const total = entries.reduce(
    (sum, [name, tensor]) => sum + (tensor?.byteSize ?? 0) + 6 * name.length + 512,
    0,
  );
  if (entries.length >= MAX_ENTRIES || total > MAX_ARCHIVE_BYTES) {
    fail(
      'argument',
      op,
      `${entries.length} tensors of ${total} bytes are past the limits of 65,534 and 3.75 GiB; use writeSafetensors`,
    );
  }
  const files = entries.map(([name, tensor]) => {
    if (name.includes('\0') || name.length > 20_000)
      fail(
        'argument',
        op,
        `a zip archive cannot hold the name ${JSON.stringify(name.slice(0, 40))}; use writeSafetensors`,
      );
    return [`${name}.npy`, writeNpyAs(`${op}: ${show(name)}`, tensor)];
  });
  // A fixed date makes the same tensors give the same file.
  return zipSync(Object.fromEntries(files), { level: compress ? 6 : 0, mtime: new Date(2000, 0) });
}
