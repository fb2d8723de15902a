// A job's arguments, from JSON.
import { fail, show, type Tensor } from '../core.ts';

import { BLOCK_BYTES } from '../nn/formats.ts';
import { type QuantizedFormat, QuantizedTensor } from '../nn/index.ts';

const MAX_DEPTH = 10;
const SPECIAL_NUMBERS = new Map<unknown, number>([
  ['NaN', NaN],
  ['Infinity', Infinity],
  ['-Infinity', -Infinity],
  ['-0', -0],
]);

function quantizedFrom(bytes: Tensor, format: QuantizedFormat): QuantizedTensor {
  const blocks = bytes.shape[1] / BLOCK_BYTES[format];
  if (bytes.dtype !== 'uint8' || bytes.ndim !== 2 || !Number.isInteger(blocks)) {
    const form = `uint8 rows of whole blocks of ${BLOCK_BYTES[format]} bytes`;
    fail('shape', 'job', `${format} weights are ${form}, not ${bytes.dtype} ${show(bytes.shape)}`);
  }
  return QuantizedTensor.fromBytes(bytes.toBytes(), [bytes.shape[0], blocks * 32], format);
}

/** The inputs that no argument refers to, and then the arguments. */
export function readArguments(inputs: Tensor[], args: readonly unknown[]): unknown[] {
  const referred = new Set<unknown>();
  const matrices: Record<string, QuantizedTensor> = {};

  function readTagged(tag: string, value: unknown): unknown {
    if (tag === '$number' && SPECIAL_NUMBERS.has(value)) return SPECIAL_NUMBERS.get(value);
    if (tag === '$bigint' && typeof value === 'string' && /^-?\d{1,20}$/.test(value))
      return BigInt(value);
    if (/^\$(input|q[48]_0)$/.test(tag) && typeof value === 'number' && value in inputs) {
      referred.add(value);
      if (tag === '$input') return inputs[value];
      // Made once, however often a job names it.
      matrices[tag + value] ??= quantizedFrom(inputs[value], tag.slice(1) as QuantizedFormat);
      return matrices[tag + value];
    }
    const forms =
      '{ $number: "NaN" }, { $bigint: "123" }, or { $input: i }, { $q8_0: i } or { $q4_0: i } for one of the inputs';
    return fail(
      'argument',
      'job',
      `cannot read ${show(tag)} of ${show(value)}; the forms are ${forms}`,
    );
  }

  function read(value: unknown, depth: number): unknown {
    if (typeof value !== 'object' || value === null) return value;
    if (depth > MAX_DEPTH)
      fail('argument', 'job', `args nest past the limit of ${MAX_DEPTH} levels`);
    if (Array.isArray(value)) return value.map((item) => read(item, depth + 1));
    if (ArrayBuffer.isView(value)) return value;
    if ('dtype' in value && 'data' in value) {
      fail('argument', 'job', 'a tensor belongs in inputs; refer to it in args as { $input: i }');
    }
    const entries = Object.entries(value);
    if (entries.length === 1 && entries[0][0].startsWith('$')) return readTagged(...entries[0]);
    if (Object.hasOwn(value, 'out'))
      fail('argument', 'job', "a job cannot take 'out'; it returns its outputs");
    return Object.fromEntries(entries.map(([key, item]) => [key, read(item, depth + 1)]));
  }

  const rest = args.map((arg) => read(arg, 0));
  return [...inputs.filter((_, i) => !referred.has(i)), ...rest];
}
