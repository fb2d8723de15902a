// Tells what a file is by its first bytes.
import { fail } from '../core.ts';

export type Format = 'npy' | 'npz' | 'safetensors';

export const SIGNATURE_BYTES = 64;
export const PYTORCH =
  'a PyTorch checkpoint (.pt), which is a pickle and is never evaluated; save it with safetensors.torch.save_file';

const READERS = { npy: 'readNpy', npz: 'readNpz', safetensors: 'readSafetensors' };

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: signatures are binary
export const FORMATS: [RegExp, Format][] = [
  // First, because its header's length can begin as any other signature does.
  [/^.{4}\0{4}[{ \t\r\n]/s, 'safetensors'],
  [/^\x93NUMPY/, 'npy'],
  [/^PK(\x03\x04|\x05\x06|\x06\x06)/, 'npz'],
];

/** What a download that went wrong leaves, whatever the format. */
export const MISHAPS: [RegExp, string][] = [
  [/^$/, 'empty; download or copy it again'],
  [
    /^(\xef\xbb\xbf)?version https:\/\/git-lfs/,
    'a Git LFS pointer, not the data; run `git lfs pull`, or download the file itself',
  ],
  [
    /^(\xef\xbb\xbf)?\s*<[!?a-z]/i,
    'an HTML or XML page, probably an error or a sign-in page; check the URL',
  ],
  [/^\x1f\x8b/, 'compressed with gzip; decompress it first'],
];

const OTHERS: [RegExp, string][] = [
  ...MISHAPS,
  [
    /^(\xef\xbb\xbf)?\s*[{[]\s*["{]/,
    'JSON text, perhaps an error or an index of shards; for a payload use Tensor.deserialize',
  ],
  [/^\x80\x02\x8a\x0a/, PYTORCH],
  [
    /^\x80[\x02-\x05]/,
    'a Python pickle, which is never evaluated; save it with numpy.save or safetensors',
  ],
  [/^GGUF/, 'a GGUF model; use its safetensors version'],
  [/^\x89HDF/, 'an HDF5 file; save its arrays with numpy.savez'],
  [/^.{8}\{"/s, 'like safetensors, but its header claims more bytes than any file holds'],
];
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: signatures are binary

export function identify(op: string, bytes: Uint8Array): Format {
  const start = String.fromCharCode(...bytes.subarray(0, SIGNATURE_BYTES));
  const format = FORMATS.find(([signature]) => signature.test(start))?.[1];
  if (format) return format;
  const unknown =
    start.length < 10
      ? `truncated: it has only ${start.length} bytes`
      : `not npy, npz or safetensors: it starts with ${JSON.stringify(start.slice(0, 24))}`;
  return fail(
    'format',
    op,
    `the file is ${OTHERS.find(([signature]) => signature.test(start))?.[1] ?? unknown}`,
  );
}

export function requireFormat(op: string, bytes: Uint8Array, wanted: Format): Uint8Array {
  const format = identify(op, bytes);
  if (format === wanted) return bytes;
  const hint = format === 'npz' ? ' (or a PyTorch .pt, which is a zip archive too)' : '';
  return fail(
    'format',
    op,
    `the file is ${format}${hint}, not ${wanted}; use ${READERS[format]} or load`,
  );
}
