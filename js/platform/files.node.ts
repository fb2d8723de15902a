import { open, realpath, stat } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ByteSource } from './files.ts';

// Jest's jsdom takes these globals away.
export { TextDecoder, TextEncoder } from 'node:util';

// Small reads are served from one of the first size; the second keeps progress and aborts prompt.
const [READ_AHEAD, MAX_READ] = [2 ** 18, 2 ** 24];

function pathOf(place: string | URL): string | undefined {
  const text = String(place);
  if (/^(https?|blob|data):/i.test(text)) return undefined;
  return /^file:/i.test(text) ? fileURLToPath(text) : text;
}

/**
 * The real path of the file `name` in the folder of `place`, or undefined for a URL that has to be fetched.
 * If `place` is a link, its target's folder counts too: a Hugging Face cache keeps both files there.
 */
export async function pathBeside(place: string | URL, name: string): Promise<string | undefined> {
  const path = pathOf(place);
  if (path === undefined) return undefined;
  const folders = [await realpath(dirname(path)), dirname(await realpath(path))];
  const found = await realpath(join(folders[0], name));
  if (!folders.some((folder) => found.startsWith(join(folder, sep))))
    throw new Error('it is a link that leads out of the folder');
  if (!(await stat(found)).isFile()) throw new Error('it is not a file');
  return found;
}

/** Undefined for a URL that has to be fetched. */
export async function openFile(place: string | URL): Promise<ByteSource | undefined> {
  const path = pathOf(place);
  if (path === undefined) return undefined;
  const file = await open(path);
  const stats = await file.stat();
  const ahead = new Uint8Array(READ_AHEAD);
  return {
    size: stats.isFile() ? stats.size : undefined,
    async next(wanted) {
      const target = wanted.length < READ_AHEAD ? ahead : wanted;
      const { bytesRead } = await file.read(target, 0, Math.min(target.length, MAX_READ), null);
      return bytesRead ? target.subarray(0, bytesRead) : undefined;
    },
    close: () => file.close(),
  };
}
