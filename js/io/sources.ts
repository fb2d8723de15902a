// Opens what `load` or `loadModel` is given.
import { openFile } from '#files';
import { fail, show } from '../core.ts';
import type { ByteSource } from '../platform/files.ts';
import { tagOf } from './tag.ts';

function streamSource(stream: ReadableStream<Uint8Array> | null): ByteSource {
  const reader = stream?.getReader();
  return {
    next: async () => (await reader?.read())?.value,
    // Not awaited: one branch of a cloned response is cancelled only once the other is.
    close: async () => void reader?.cancel().catch(() => {}),
  };
}

function responseSource(op: string, response: Response, url = response.url): ByteSource {
  const source = streamSource(response.body);
  if (!response.ok) {
    void source.close();
    fail(
      'argument',
      op,
      `the request${url && ` for ${url}`} failed with status ${`${response.status} ${response.statusText}`.trim()}`,
    );
  }
  const length = Number(response.headers.get('content-length')) || undefined;
  if (response.headers.has('content-encoding')) return source;
  // The length may be that of a compressed body: another origin's encoding is hidden, and a
  // response that was not fetched, which has no URL, has whatever headers it was given.
  return response.type === 'cors' || !response.url
    ? { ...source, expectedSize: length }
    : { ...source, size: length };
}

/** How messages name a source. */
export function nameOf(source: unknown): string {
  if (typeof source === 'string' || tagOf(source) === 'URL') return String(source).slice(0, 500);
  return (source as Response).url || (source as File).name || `the ${tagOf(source)}`;
}

export async function openSource(
  op: string,
  source: unknown,
  signal?: AbortSignal,
): Promise<ByteSource> {
  const tag = tagOf(source);
  if (tag === 'Response') return responseSource(op, source as Response);
  if (tag === 'Blob' || tag === 'File')
    return { ...streamSource((source as Blob).stream()), size: (source as Blob).size };
  if (tag !== 'String' && tag !== 'URL') {
    const remedy =
      tag === 'Promise' ? 'await it first' : 'put bytes in a Blob, or a stream in a Response';
    fail(
      'argument',
      op,
      `expected a URL, a Response, a Blob or a path, not ${show(source)}; ${remedy}`,
    );
  }
  const place = source as string | URL;
  return (
    (await openFile(place)) ?? responseSource(op, await fetch(place, { signal }), nameOf(place))
  );
}
