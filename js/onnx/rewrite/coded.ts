// Weights that are stored narrow stay so: a product reads them as they are, with no wide copy.
import { Tensor } from '../../core.ts';
import type { Node, Operator, Value } from '../graph/graph.ts';
import { codedLinear, SEGMENT } from '../kernels/coded.ts';
import { checkDepth, laidOut } from '../operators/quantized/coded.ts';
import { joinDigits, padLast } from '../operators/quantized/packing.ts';
import { areSame } from '../values.ts';
import { constant, constantsOf, producerOf, sourceOfFp32 } from './match.ts';
import type { Replacement, Rewrite, Rewrites } from './rewrite.ts';

/** The bits of a code, and what makes it unsigned. */
const CODINGS: Partial<Record<string, readonly [number, number]>> = {
  uint8: [8, 0],
  int8: [8, 128],
  int4: [4, 8],
};

const asValues = (tensors: Tensor[]) => tensors.map((tensor) => constant(tensor.slice()));

/** The product with the result of a DequantizeLinear, whose axis `outer` gives the columns. */
function withCodes(x: Value, { inputs, attributes }: Node, outer: number): Replacement | undefined {
  const [weight, scale, zero] = constantsOf(inputs) ?? [];
  const coding = scale && CODINGS[weight?.dtype];
  if (!coding || weight.shape.length !== 2 || !weight.size) return undefined;
  const [bits, offset] = coding;
  const { axis = 1, block_size = 0 } = attributes;
  const [columns, depth] = [weight.shape[outer], weight.shape[1 - outer]];
  const isAlong = (wanted: number) => axis === wanted || axis === wanted - 2;
  const byColumns = (tensor: Tensor) => (outer ? tensor.transpose() : tensor);
  const block = scale.size > 1 && block_size ? block_size : undefined;
  if (block && (block % SEGMENT || block > depth || !isAlong(1 - outer))) return undefined;
  const shape = [columns, Math.ceil(depth / (block ?? depth))];
  function ofBlocks(given: Tensor): Tensor | undefined {
    if (given.size === 1) return given.reshape([]).expand(shape);
    if (!block)
      return isAlong(outer) && areSame(given.shape, [columns]) ? given.unsqueeze(1) : undefined;
    const turned = given.shape.length === 2 && byColumns(given);
    return turned && areSame(turned.shape, shape) ? turned.contiguous() : undefined;
  }
  const scales = ofBlocks(scale.to('fp32'));
  const zeros = ofBlocks((zero?.to('fp32') ?? Tensor.scalar(0, 'fp32')).add(offset));
  if (!scales || !zeros) return undefined;
  const bytes = byColumns(weight).to('uint8');
  const rows = padLast(offset ? bytes.add(offset) : bytes, block ?? SEGMENT);
  const codes = (bits === 4 ? joinDigits(rows, 16, 2) : rows).contiguous();
  const operator: Operator = (tensors) => {
    checkDepth(tensors[0], depth);
    return codedLinear(tensors, bits);
  };
  return { op: 'CodedMatMul', operator, inputs: [x, ...asValues([codes, scales, zeros])] };
}

/** The product widens halves a block at a time. */
function withHalves(x: Value, cast: Node, outer: number): Replacement | undefined {
  const halves = sourceOfFp32(cast);
  if (halves?.constant?.ndim !== 2 || !/^(fp|bf)16$/.test(halves.constant.dtype)) return undefined;
  const operator: Operator = ([a, b]) => a.matmul(outer ? b : b.transpose());
  return { op: 'HalfMatMul', operator, inputs: [x, halves] };
}

/** Only the rows that are picked from a table are widened. */
const gatherFirst: Rewrite = ({ operator: gather, attributes, inputs: [table, indices] }) => {
  const widening = producerOf(table, 'DequantizeLinear', 'Cast');
  const [narrow, ...rest] = widening?.inputs ?? [];
  if (!widening || !narrow?.constant || rest.some((value) => value && value.constant?.size !== 1))
    return undefined;
  const operator: Operator = ([codes, places, ...others], _, context) => {
    const picked = gather([codes, places] as never, attributes, context);
    return widening.operator([picked, ...others] as never, widening.attributes, context);
  };
  return { op: 'NarrowGather', operator, inputs: [narrow, indices, ...rest] };
};

export const narrowWeights: Rewrites = {
  Gather: gatherFirst,
  MatMul({ inputs: [x, weight] }) {
    const turn = producerOf(weight, 'Transpose');
    if (!x || !areSame(turn?.attributes.perm ?? [1, 0], [1, 0])) return undefined;
    const widening = producerOf(turn ? turn.inputs[0] : weight, 'DequantizeLinear', 'Cast');
    const withNarrow = widening?.op === 'Cast' ? withHalves : withCodes;
    return widening && withNarrow(x, widening, turn ? 0 : 1);
  },
  'com.microsoft.MatMulNBits'({ op, operator, attributes, inputs }) {
    const weights = constantsOf(inputs.slice(1, 4));
    if (!weights) return undefined;
    const laid = asValues(laidOut(weights, attributes));
    return { op, operator, attributes, inputs: [inputs[0], ...laid, ...inputs.slice(4)] };
  },
};
