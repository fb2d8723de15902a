// Reads and writes the sections of a WebAssembly binary. WebAssembly.Module cannot help: it hides
// most of them, and Node 20 rejects relaxed SIMD.

export const SECTION = { custom: 0, import: 2, global: 6, start: 8, data: 11, dataCount: 12 };
export const IMPORT = { function: 0, table: 1, memory: 2, global: 3 };
const HEADER_BYTES = 8;

export class Reader {
  offset = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  get isDone() {
    return this.offset >= this.bytes.length;
  }

  /** An unsigned LEB128 number. */
  number() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.offset++];
      value += (byte & 127) * scale;
      if (!(byte & 128)) return value;
    }
  }

  /** A run of bytes that starts with its length. */
  block() {
    const length = this.number();
    this.offset += length;
    return this.bytes.subarray(this.offset - length, this.offset);
  }

  name() {
    return Buffer.from(this.block()).toString();
  }
}

const numberBytes = (value) =>
  value < 128 ? [value] : [(value & 127) | 128, ...numberBytes(value >>> 7)];

export const asBlock = (bytes) => Buffer.concat([Buffer.from(numberBytes(bytes.length)), bytes]);

/** The sections in order, as `[id, bytes]`. */
export function readSections(bytes) {
  const sections = [];
  const reader = new Reader(bytes.subarray(HEADER_BYTES));
  while (!reader.isDone) sections.push([reader.number(), reader.block()]);
  return sections;
}

/** The binary `bytes`, with `sections` in place of its own. */
export const withSections = (bytes, sections) =>
  Buffer.concat([
    bytes.subarray(0, HEADER_BYTES),
    ...sections.flatMap(([id, content]) => [Buffer.of(id), asBlock(content)]),
  ]);

/** Each import, as `{ from, name, kind }`. */
export function readImports(bytes) {
  const section = new Map(readSections(bytes)).get(SECTION.import);
  if (!section) return [];
  const reader = new Reader(section);
  return Array.from({ length: reader.number() }, () => {
    const [from, name, kind] = [reader.name(), reader.name(), reader.number()];
    // What follows is a type, a type and limits, limits, or a type and whether it is mutable.
    if (kind !== IMPORT.memory) reader.number();
    const flags = kind === IMPORT.function ? 0 : reader.number();
    if (kind === IMPORT.table || kind === IMPORT.memory)
      for (let limits = 1 + (flags & 1); limits; limits--) reader.number();
    return { from, name, kind };
  });
}
