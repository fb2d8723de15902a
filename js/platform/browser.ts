export { unpackText as decodeBinary } from './packed-text.ts';

// Browsers have no quick way from bytes to a string, so they make no snapshots.
export const toSnapshot = (): undefined => undefined;
export const fromSnapshot = (): Uint8Array => new Uint8Array();

// A multiple of 3, so that the pieces need no padding, and few enough to pass as arguments.
const PIECE = 3 * 4096;

export function encodeBase64(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += PIECE) {
    text += btoa(Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + PIECE)));
  }
  return text;
}

/** Throws on what `atob` refuses. The result is the whole of its own buffer. */
export function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}
