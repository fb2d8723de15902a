// GGUF's blocks of coded weights.
import { Tensor } from '../../../core.ts';
import { dtypeOf } from '../../dtypes.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { choose, required } from '../../refuse.ts';
import { fieldsOf, splitWords } from './packing.ts';

/** The half at some byte of each block. */
const halfAt = (blocks: Tensor, start: number) =>
  Tensor.fromBytes(
    blocks.slice('...', { start, stop: start + 2 }).toBytes(),
    [blocks.shape[0], 1],
    'fp16',
  ).to('fp32');

/** The last 16 bytes of a block hold its first 16 codes in their low halves. */
const nibblesOf = (blocks: Tensor) =>
  Tensor.concat(fieldsOf(blocks.slice('...', { start: -16 }), 4, 2), -1);

/** The 4 bytes before those hold the fifth bits. */
const fiveBitsOf = (blocks: Tensor) =>
  splitWords(blocks.slice('...', { start: -20, stop: -16 }), 1, 8)
    .shiftLeft(4)
    .add(nibblesOf(blocks));

const bytesOf = (blocks: Tensor) => blocks.slice('...', { start: -32 }).to('int8');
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
  const powers = Array.from({ length: 256 }, (_, exponent) => 2 ** (exponent - 128));
  const scales = Tensor.from(powers, 'fp32').take(blocks.slice('...', { stop: 1 }));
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

export const gguf: Operators = { DequantizePacked };
