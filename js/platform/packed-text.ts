// Reads the embedded binaries in browsers. The platform can decompress only asynchronously, and
// base64 of a binary gzips badly, so each text brings a small module that unpacks it. It is that
// module in base64, the binary's length, and the packed binary, with commas between them.

interface Unpacker {
  memory: WebAssembly.Memory;
  unpack(text: number, out: number, end: number): void;
}

const PAGE_BYTES = 65536;
// The unpacker reads and writes a little past the ends.
const SLACK = 16;

export function unpackText(text: string): Uint8Array<ArrayBuffer> {
  const [code, length, packed] = text.split(',');
  const module = new WebAssembly.Module(Uint8Array.from(atob(code), (byte) => byte.charCodeAt(0)));
  const { memory, unpack } = new WebAssembly.Instance(module).exports as unknown as Unpacker;
  const start = memory.buffer.byteLength;
  const out = start + packed.length + SLACK;
  const end = out + Number(length);
  memory.grow(Math.ceil((end + SLACK - start) / PAGE_BYTES));
  const bytes = new Uint8Array(memory.buffer);
  new TextEncoder().encodeInto(packed, bytes.subarray(start));
  unpack(start, out, end);
  return bytes.subarray(out, end);
}
