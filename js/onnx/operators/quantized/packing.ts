// Codes of a few bits, packed into words, and GGUF's blocks of them.
import { Tensor } from '../../../core.ts';
import { dtypeOf } from '../../dtypes.ts';
import type { Attributes } from '../../graph/attributes.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { choose, invalid, required } from '../../refuse.ts';
import { numberOf } from '../../values.ts';

const range = (count: number) => [...Array(count).keys()];
const gcd = (a: number, b: number): number => (b ? gcd(b, a % b) : a);
const lengthOf = (x: Tensor) => x.shape[x.shape.length - 1];
const sliceLast = (x: Tensor, spec: { start?: number; stop?: number; step?: number }) =>
  x.slice(...x.shape.slice(1).map(() => ({})), spec);

/** Pads the last axis with zeros, to a multiple of `unit`. */
export const padLast = (x: Tensor, unit: number): Tensor =>
  lengthOf(x) % unit
    ? x.pad([...x.shape.slice(1).map(() => [0, 0] as const), [0, unit - (lengthOf(x) % unit)]])
    : x;

/** The `count` lowest fields of each word, as one tensor for each. */
const fieldsOf = (words: Tensor, bits: number, count: number) =>
  range(count).map((i) => words.shiftRight(i * bits).bitwiseAnd((1n << BigInt(bits)) - 1n));

/** Each word along the last axis as `count` fields, the lowest first. */
export const splitWords = (words: Tensor, bits: number, count: number): Tensor =>
  Tensor.stack(fieldsOf(words, bits, count), -1).flatten(-2);

/** Each `count` digits along the last axis as one number, the lowest first. */
export function joinDigits(digits: Tensor, radix: number, count: number): Tensor {
  const padded = padLast(digits, count);
  return range(count)
    .map((start) => sliceLast(padded, { start, step: count }))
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
  return sliceLast(codes, { stop }).to('uint8').transpose(axis, -1);
};

/** The half at some byte of each block. */
const halfAt = (blocks: Tensor, start: number) =>
  Tensor.fromBytes(
    sliceLast(blocks, { start, stop: start + 2 }).toBytes(),
    [blocks.shape[0], 1],
    'fp16',
  ).to('fp32');

/** The last 16 bytes of a block hold its first 16 codes in their low halves. */
const nibblesOf = (blocks: Tensor) =>
  Tensor.concat(fieldsOf(sliceLast(blocks, { start: -16 }), 4, 2), -1);

/** The 4 bytes before those hold the fifth bits. */
const fiveBitsOf = (blocks: Tensor) =>
  splitWords(sliceLast(blocks, { start: -20, stop: -16 }), 1, 8)
    .shiftLeft(4)
    .add(nibblesOf(blocks));

const bytesOf = (blocks: Tensor) => sliceLast(blocks, { start: -32 }).to('int8');
const lookUp = (levels: number[]) => (blocks: Tensor) =>
  Tensor.from(levels, 'fp32').take(nibblesOf(blocks));

type Decoder = (blocks: Tensor) => Tensor;

const centred =
  (codesOf: Decoder, zero = 0): Decoder =>
  (blocks) =>
    codesOf(blocks).to('fp32').sub(zero).mul(halfAt(blocks, 0));

const shifted =
  (codesOf: Decoder): Decoder =>
  (blocks) =>
    centred(codesOf)(blocks).add(halfAt(blocks, 2));

const IQ4_LEVELS = [-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113];
const FP4_LEVELS = [0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12];

function decodeMxfp4(blocks: Tensor): Tensor {
  const powers = range(256).map((exponent) => 2 ** (exponent - 128));
  const scales = Tensor.from(powers, 'fp32').take(sliceLast(blocks, { stop: 1 }));
  return lookUp(FP4_LEVELS)(blocks).mul(scales);
}

/** The formats whose blocks hold 32 weights, with the bytes of a block. */
const FORMATS: Record<string, [number, Decoder]> = {
  'gguf:q4_0': [18, centred(nibblesOf, 8)],
  'gguf:q4_1': [20, shifted(nibblesOf)],
  'gguf:q5_0': [22, centred(fiveBitsOf, 16)],
  'gguf:q5_1': [24, shifted(fiveBitsOf)],
  'gguf:q8_0': [34, centred(bytesOf)],
  'gguf:q8_1': [36, centred(bytesOf)],
  'gguf:iq4_nl': [18, centred(lookUp(IQ4_LEVELS))],
  'gguf:mxfp4': [17, decodeMxfp4],
};

const DequantizePacked: Operator = ([x], { format, shape, output_dtype = 1 }) => {
  const [bytes, decode] = choose(FORMATS, 'format', required(format, 'format'));
  return decode(x.reshape([-1, bytes]))
    .reshape(required(shape, 'shape'))
    .to(dtypeOf(output_dtype));
};

export const packing: Operators = { DequantizePacked, Pack, Unpack };
