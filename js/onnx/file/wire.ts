// Protobuf's fields, for bytes that are not trusted: pbf itself checks neither bounds nor wire types.
import { PbfReader } from 'pbf';
import type { Reading } from '../../io/reading.ts';
import { invalid } from '../refuse.ts';
import type { Input } from './input.ts';

export interface Field<T> {
  (into: T, reader: Reader): unknown;
  /** Reads a long value as it arrives, with no need to hold all of it. */
  stream?(into: T, input: Input, length: number): Reading<unknown>;
}

export interface Message<T> {
  blank(): T;
  /** By number. The others are skipped. */
  readonly fields: Readonly<Record<number, Field<T>>>;
  /** Whether short ones with the same bytes may be one object. */
  readonly isShared?: true;
}

export const [VARINT, FIXED64, BYTES, FIXED32] = [0, 1, 2, 5];

const MOST_DEPTH = 200;
/** Two bytes of a file can cost hundreds as an object. A model of 6,000 nodes has about 70,000. */
const MOST_FIELDS = 2 ** 22;
const MOST_SHARED_BYTES = 64;

export const truncated = (): never => invalid('the file is truncated; download or copy it again');

export const corrupt = (detail: string): never =>
  invalid(`the file is damaged, or is no ONNX model: ${detail}`);

/** What is spent so far of a file's limits. */
export class Budget {
  #depth = 0;
  #fields = 0;

  nest(change: 1 | -1): void {
    this.#depth += change;
    if (this.#depth > MOST_DEPTH) invalid(`the file nests more than ${MOST_DEPTH} levels deep`);
  }

  spend(count: number): void {
    this.#fields += count;
    if (this.#fields > MOST_FIELDS) invalid(`the file has more than ${MOST_FIELDS} fields`);
  }
}

export class Reader extends PbfReader {
  /** Where the current field ends, by its own claim. */
  end = 0;

  constructor(
    bytes: Uint8Array,
    readonly budget = new Budget(),
    /** The shared messages so far, by their bytes. Only one kind may be shared. */
    readonly shared = new Map<string, unknown>(),
  ) {
    super(bytes);
  }

  override readVarint(isSigned?: boolean): number {
    try {
      return super.readVarint(isSigned);
    } catch {
      return this.pos > this.length ? truncated() : corrupt('a number does not end');
    }
  }

  /** Reads a field's number, and measures its value. */
  head(): number {
    const tag = this.readVarint();
    const start = this.pos;
    this.type = tag & 7;
    if (tag < 8 || tag >= 2 ** 32) corrupt('a field has no valid number');
    if (this.type === VARINT) this.readVarint();
    else if (this.type === BYTES) this.pos = this.readVarint() + this.pos;
    else if (this.type === FIXED32) this.pos += 4;
    else if (this.type === FIXED64) this.pos += 8;
    else corrupt(`a field has the wire type ${this.type}`);
    this.end = this.pos;
    this.pos = start;
    return tag >>> 3;
  }

  /** Reads the next field of a message that ends at `limit`. */
  field<T>({ fields }: Message<T>, into: T, limit: number): void {
    const read = fields[this.head()];
    const { end } = this;
    if (end > limit) corrupt('a field is longer than what holds it');
    this.budget.spend(1);
    read?.(into, this);
    this.pos = end;
  }

  expect(type: number): this {
    return this.type === type
      ? this
      : corrupt(`a field has the wire type ${this.type}, not ${type}`);
  }

  message<T>(message: Message<T>): T {
    const length = this.expect(BYTES).readVarint();
    if (!message.isShared || length > MOST_SHARED_BYTES) return this.#fieldsOf(message);
    const { shared } = this;
    const key = Reflect.apply(String.fromCharCode, null, this.buf.subarray(this.pos, this.end));
    if (!shared.has(key)) shared.set(key, this.#fieldsOf(message));
    return shared.get(key) as T;
  }

  #fieldsOf<T>(message: Message<T>): T {
    const { end } = this;
    const into = message.blank();
    this.budget.nest(1);
    while (this.pos < end) this.field(message, into, end);
    this.budget.nest(-1);
    return into;
  }

  /** One past 2⁵³ is rounded. */
  integer(): number {
    return this.expect(VARINT).readVarint(true);
  }

  text(): string {
    return this.expect(BYTES).readString();
  }

  /** The bytes of repeated numbers of one wire type: many if they are packed, or else one. */
  repeated(type: number): Uint8Array {
    if (this.type === BYTES) return this.readBytes();
    return this.expect(type).buf.subarray(this.pos, this.end);
  }

  /** Adds repeated integers or floats to a list. */
  numbers(into: (number | bigint)[], type: number): void {
    if (this.type === BYTES) this.budget.spend(this.readVarint());
    else this.expect(type);
    if (type === FIXED32 && (this.end - this.pos) % 4) corrupt('a list ends inside a number');
    while (this.pos < this.end) into.push(type === VARINT ? this.readExact() : this.readFloat());
    if (this.pos > this.end) corrupt('a list ends inside a number');
  }

  /** An int64, which is a bigint only if a number would round it. */
  readExact(): number | bigint {
    const start = this.pos;
    const near = this.readVarint(true);
    if (Number.isSafeInteger(near)) return near;
    const groups = this.buf.subarray(start, this.pos);
    const bits = groups.reduceRight((sum, byte) => (sum << 7n) | BigInt(byte & 127), 0n);
    return BigInt.asIntN(64, bits);
  }
}

/** A field that is a message. It is given late, as messages hold each other. */
export const nested = <T, Inner>(
  message: () => Message<Inner>,
  put: (into: T, value: Inner) => unknown,
): Field<T> =>
  Object.assign((into: T, reader: Reader) => put(into, reader.message(message())), {
    *stream(into: T, input: Input, length: number) {
      put(into, yield* input.message(message(), length));
    },
  });
