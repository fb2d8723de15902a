// Codes of a few bits, packed into words.
import { Tensor } from '../../../core.ts';
import { dtypeOf } from '../../dtypes.ts';
import type { Attributes } from '../../graph/attributes.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { choose, invalid, required } from '../../refuse.ts';
import { numberOf } from '../../values.ts';

const range = (count: number) => [...Array(count).keys()];
const gcd = (a: number, b: number): number => (b ? gcd(b, a % b) : a);
const lengthOf = (x: Tensor) => x.shape[x.shape.length - 1];

/** Pads the last axis with zeros, to a multiple of `unit`. */
export const padLast = (x: Tensor, unit: number): Tensor =>
  lengthOf(x) % unit
    ? x.pad([...x.shape.slice(1).map(() => [0, 0] as const), [0, unit - (lengthOf(x) % unit)]])
    : x;

/** The `count` lowest fields of each word, as one tensor for each. */
export const fieldsOf = (words: Tensor, bits: number, count: number): Tensor[] =>
  range(count).map((i) => words.shiftRight(i * bits).bitwiseAnd((1n << BigInt(bits)) - 1n));

/** Each word along the last axis as `count` fields, the lowest first. */
export const splitWords = (words: Tensor, bits: number, count: number): Tensor =>
  Tensor.stack(fieldsOf(words, bits, count), -1).flatten(-2);

/** Each `count` digits along the last axis as one number, the lowest first. */
export function joinDigits(digits: Tensor, radix: number, count: number): Tensor {
  const padded = padLast(digits, count);
  return range(count)
    .map((start) => padded.slice('...', { start, step: count }))
    .reduceRight((higher, digit) => higher.mul(radix).add(digit));
}

/** A group of codes is a number of `width` bits, which goes into words in parts of `bits`. */
function groupingOf(attributes: Attributes, wordBits: number) {
  const { radix = 2 ** required(attributes.bits, 'bits'), group_size: group = 1 } = attributes;
  const isValid = radix >= 2 && radix <= 256 && group >= 1 && group < 63;
  const values = isValid ? BigInt(radix) ** BigInt(group) : 1n << 63n;
  if (values >> 63n) invalid(`groups of ${group} codes of radix ${radix} are out of range`);
  const width = (values - 1n).toString(2).length;
  return { radix, group, width, bits: gcd(width, wordBits) };
}

const Pack: Operator = ([x], attributes) => {
  const { axis = -1, output_type = 2 } = attributes;
  const wordBits = choose({ 2: 8, 12: 32 }, 'output_type', output_type);
  const { radix, group, width, bits } = groupingOf(attributes, wordBits);
  const numbers = joinDigits(x.transpose(axis, -1).to(group > 1 ? 'int64' : 'uint8'), radix, group);
  const parts = splitWords(numbers, bits, width / bits).to(dtypeOf(output_type));
  return joinDigits(parts, 2 ** bits, wordBits / bits).transpose(axis, -1);
};

const Unpack: Operator = ([x, count], attributes) => {
  const { axis = -1 } = attributes;
  const wordBits = choose({ uint8: 8, uint32: 32 }, 'the dtype', x.dtype);
  const { radix, group, width, bits } = groupingOf(attributes, wordBits);
  const words = x.transpose(axis, -1);
  const stop = numberOf(count);
  if (stop < 0 || Math.ceil((Math.ceil(stop / group) * width) / wordBits) !== lengthOf(words))
    invalid(`${lengthOf(words)} words cannot be ${stop} codes`);
  const parts = splitWords(words, bits, wordBits / bits).to(group > 1 ? 'int64' : 'uint8');
  const numbers = joinDigits(parts, 2 ** bits, width / bits);
  const digits = range(group).map((i) => numbers.floorDiv(BigInt(radix) ** BigInt(i)).mod(radix));
  const codes = group > 1 ? Tensor.stack(digits, -1).flatten(-2) : numbers;
  return codes.slice('...', { stop }).to('uint8').transpose(axis, -1);
};

export const packing: Operators = { Pack, Unpack };
