import { Buffer } from 'node:buffer';

export { fromSnapshot, toSnapshot } from './snapshots.node.ts';

export function encodeBase64(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('base64');
}

/** Throws on what `atob` refuses. The result is the whole of its own buffer. */
export function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  let decoded = Buffer.from(text, 'base64');
  // Buffer is several times faster than atob, but skips or misreads characters that are not base64.
  const isPlain =
    text.length % 4 === 0 &&
    decoded.length === Buffer.byteLength(text, 'base64') &&
    !text.includes('-') &&
    !text.includes('_') &&
    !/[\u0100-\uffff]/.test(text);
  if (!isPlain) decoded = Buffer.from(atob(text), 'latin1');
  const isPooled = decoded.length !== decoded.buffer.byteLength;
  return isPooled ? new Uint8Array(decoded) : new Uint8Array(decoded.buffer);
}

export function decodeBinary(text: string): Uint8Array<ArrayBuffer> {
  return Buffer.from(text, 'base64');
}
