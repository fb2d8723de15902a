// MatMulNBits: the product with weights that are coded in blocks along each row.
import { Tensor } from '../../../core.ts';
import type { Attributes } from '../../graph/attributes.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { codedLinear, SEGMENT } from '../../kernels/coded.ts';
import { invalid, refuse, required } from '../../refuse.ts';
import { splitWords } from './packing.ts';

/** The weights as `codedLinear` takes them. Doing it again to its results costs nothing. */
export function laidOut([b, scales, zeros]: Tensor[], attributes: Attributes): Tensor[] {
  const { bits = 4, block_size: block = 0 } = attributes;
  if (bits !== 2 && bits !== 4 && bits !== 8) refuse(`bits ${bits}`);
  const [K, N] = [required(attributes.K, 'K'), required(attributes.N, 'N')];
  const shape = [N, Math.ceil(K / block)];
  const zeroOf = (given: Tensor) =>
    given.dtype === 'uint8'
      ? splitWords(given.reshape([N, -1]), bits, 8 / bits).slice({}, { stop: shape[1] })
      : given.reshape(shape);
  return [
    b.reshape([N, (shape[1] * block * bits) / 8]),
    scales.reshape(shape).to('fp32'),
    zeros ? zeroOf(zeros).to('fp32') : Tensor.scalar(2 ** (bits - 1), 'fp32').expand(shape),
  ];
}

export function checkDepth(x: Tensor, depth: number): void {
  if (x.shape.at(-1) !== depth) invalid(`the input [${x.shape}] must end with ${depth}`);
}

const MatMulNBits: Operator = ([x, b, givenScales, givenZeros, groups, bias], attributes) => {
  const { bits = 4, block_size: block = 0, K = 0 } = attributes;
  const [codes, scales, zeros] = laidOut([b, givenScales, givenZeros], attributes);
  checkDepth(x, K);
  function withDecoded(): Tensor {
    const blocks = (groups ?? Tensor.arange(0, K, 1, 'int32').floorDiv(block)).slice({ stop: K });
    const steps = splitWords(codes, bits, 8 / bits).slice({}, { stop: K });
    const weight = steps.to('fp32').sub(zeros.take(blocks, 1)).mul(scales.take(blocks, 1));
    return x.matmul(weight.transpose()).to(x.dtype);
  }
  const hasKernel = bits > 2 && block % SEGMENT === 0 && !groups;
  const y = hasKernel ? codedLinear([x, codes, scales, zeros], bits) : withDecoded();
  return bias ? y.add(bias, { out: y }) : y;
};

export const coded: Operators = { 'com.microsoft.MatMulNBits': MatMulNBits };
