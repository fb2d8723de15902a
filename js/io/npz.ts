// NumPy's .npz format: a zip archive of .npy files.
import { zipSync } from 'fflate/browser';
import { bytesIn, fail, flag, limitArguments, optionsOf, show, type Tensor } from '../core.ts';
import type { Copy } from '../engine/dtypes.ts';
import { refuseSkipped, type Skipped, withSkipped } from './contents.ts';
import { PYTORCH, requireFormat } from './identify.ts';
import { parseNpy, whyForeign, writeNpyAs } from './npy.ts';
import { Cursor, readInMemory, readPieces } from './reading.ts';
import { entriesOf, type NamedTensors } from './writing.ts';
import { canExpand, expand, listEntries, piecesOf, type ZipEntry } from './zip.ts';

export interface ArchiveLimits {
  /** The most that the arrays read from a compressed `.npz` may expand to. The default is 1 GiB. */
  maxExpandedBytes?: number;
}

export interface NpzOptions extends ArchiveLimits {
  /** The arrays to read. Each must be there, and be a tensor. The others are not looked at. */
  only?: readonly string[];
}

/** @internal */
export function expansionLimitOf(op: string, limit: unknown = 2 ** 30): number {
  if (typeof limit === 'number' && limit >= 0) return limit;
  return fail('argument', op, `maxExpandedBytes must be 0 or more, not ${show(limit)}`);
}

// Folders, and what macOS adds to an archive that it zips again.
const isClutter = (name: string) => /\/$|^__MACOSX\/(.*\/)?\._|(^|\/)\.DS_Store$/.test(name);

const isNpy = ({ name }: ZipEntry) => name.endsWith('.npy');

/** The entries to look at, by the names that NumPy gives them. */
function selectEntries(op: string, all: ZipEntry[], only?: Set<string>): Map<string, ZipEntry> {
  if (!all.some(isNpy) && all.some(({ name }) => /(^|\/)data\.pkl$/.test(name)))
    fail('format', op, `the file is ${PYTORCH}`);
  const selected = new Map<string, ZipEntry>();
  for (const entry of all) {
    const name = entry.name.replace(/\.npy$/, '');
    if (only ? !only.has(name) : isClutter(entry.name)) continue;
    const rival = selected.get(name);
    if (rival?.name === entry.name)
      fail('format', `${op}: ${show(entry.name)}`, 'the archive holds this name twice');
    if (!rival || isNpy(entry)) selected.set(name, entry);
  }
  const missing = [...(only ?? [])].filter((name) => !selected.has(name));
  if (missing.length)
    fail(
      'argument',
      op,
      `the archive has no ${show(missing)}; it holds ${show(all.map(({ name }) => name))}`,
    );
  return selected;
}

function whySkipped(place: string, entry: ZipEntry): string | undefined {
  if (canExpand(entry))
    return readPieces(whyForeign(new Cursor(place, entry.size)), piecesOf(place, entry));
  const reason =
    'the entry is encrypted, or uses a compression other than deflate, such as bzip2 or LZMA; save it with numpy.savez_compressed';
  // An array that we cannot see into may well be a tensor.
  return isNpy(entry) ? fail('format', place, reason) : reason;
}

/** @internal */
export function readNpzAs(
  op: string,
  bytes: Uint8Array,
  limit: number,
  only?: readonly string[],
): Map<string, Tensor> & Skipped {
  const placeOf = (entry: ZipEntry) => `${op}: ${show(entry.name)}`;
  const arrays = new Map<string, ZipEntry>();
  const skipped = new Map<string, string>();
  let total = 0;
  for (const [name, entry] of selectEntries(op, listEntries(op, bytes), only && new Set(only))) {
    const reason = whySkipped(placeOf(entry), entry);
    if (reason) {
      skipped.set(name, reason);
      if (only) refuseSkipped(op, skipped, name);
    } else {
      arrays.set(name, entry);
      total += Math.max(entry.size, entry.packed.length);
    }
  }
  if (total > Math.max(limit, bytes.length)) {
    fail(
      'format',
      op,
      `the archive expands to ${total} bytes, past the limit of ${limit}; raise maxExpandedBytes if you trust it`,
    );
  }
  const tensors = new Map<string, Tensor>();
  for (const [name, entry] of arrays)
    tensors.set(name, readInMemory(placeOf(entry), expand(placeOf(entry), entry), parseNpy));
  return withSkipped(op, tensors, skipped);
}

/**
 * The arrays in a file from `numpy.savez` or `numpy.savez_compressed`, by name. To `get` one that
 * is in `skipped` is an error.
 */
export function readNpz(
  bytes: Uint8Array | ArrayBuffer,
  options?: NpzOptions,
): Map<string, Tensor> & Skipped {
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
