// Packs the constant weights of MatMulInteger, and gives it the scale and the bias that follow it.
import type { Tensor } from '../../core.ts';
import type { Node, Operator, Value } from '../graph/graph.ts';
import { integerLinear, packIntegers } from '../kernels/integers.ts';
import { isPackable } from '../operators/quantized/integers.ts';
import { constant, eitherWay, onlyFrom, producerOf, sourceOfFp32 } from './match.ts';
import type { Readers, Replacement, Rewrites } from './rewrite.ts';

const operator: Operator = ([a, packed, zero, scale, scales, bias]) =>
  integerLinear(a, packed, zero, scale, scales, bias);

const linear = (inputs: (Value | undefined)[]): Replacement => ({
  op: 'IntegerLinear',
  operator,
  inputs,
});

/** Whether a value is sure to have one element: output `index` of DynamicQuantizeLinear has. */
const isDynamic = (value: Value, index: number): boolean =>
  value.producer?.op === 'DynamicQuantizeLinear' && value.producer.outputs[index] === value;

/** The weights of a MatMulInteger, if they can be packed and its input has one zero point. */
function weightsIn(product: Node | undefined): Tensor | undefined {
  const [, b, aZero, bZeros] = product?.inputs ?? [];
  if (!b?.constant || (bZeros && !bZeros.constant)) return undefined;
  if (aZero && aZero.constant?.size !== 1 && !isDynamic(aZero, 2)) return undefined;
  return isPackable(b.constant, bZeros?.constant) ? b.constant : undefined;
}

// Layers and branches may share weights, and so share their packed form.
const packings = new WeakMap<Value, Map<Value | undefined, Value>>();

function operandsOf(product: Node, readersOf: Readers): (Value | undefined)[] {
  const [a, b, aZero, bZeros] = product.inputs as Value[];
  const byZeros = packings.get(b) ?? new Map<Value | undefined, Value>();
  packings.set(b, byZeros);
  if (!byZeros.has(bZeros))
    byZeros.set(bZeros, constant(packIntegers(b.constant as Tensor, bZeros?.constant)));
  const isAlike = (reader: Node | undefined) =>
    reader?.op === 'MatMulInteger' &&
    reader.inputs.every((value, i) => (value === b) === (i === 1)) &&
    reader.inputs[3] === bZeros &&
    weightsIn(reader);
  // Such readers need only its shape now, and may be a whole branch away.
  if (readersOf(b).every(isAlike)) b.constant?.dispose();
  return [a, byZeros.get(bZeros), aZero];
}

/** An `fp32` constant with one element, or one for each column, as the latter. */
function byColumn({ constant: values }: Value, cols: number): Value | undefined {
  if (values?.dtype !== 'fp32' || values.shape.length > 1) return undefined;
  if (values.size !== 1 && values.size !== cols) return undefined;
  return constant(values.expand([cols]).clone());
}

/** A factor as the input's dynamic scale, if it has one, and the weights' scales. */
function scalesOf(factor: Value, cols: number): (Value | undefined)[] | undefined {
  const fixed = byColumn(factor, cols);
  if (fixed) return [undefined, fixed];
  return eitherWay(producerOf(factor, 'Mul'), (scale, other) => {
    const scales = isDynamic(scale, 1) ? byColumn(other, cols) : undefined;
    return scales && [scale, scales];
  });
}

export const scaledIntegerProducts: Rewrites = {
  Mul: (node, readersOf) =>
    eitherWay(node, (sums, factor) => {
      const integers = sourceOfFp32(onlyFrom(sums, 'Cast', readersOf));
      const product = onlyFrom(integers, 'MatMulInteger', readersOf);
      const weights = weightsIn(product);
      const scales = weights && scalesOf(factor, weights.shape[1]);
      return product && scales && linear([...operandsOf(product, readersOf), ...scales]);
    }),
  Add: (node, readersOf) =>
    eitherWay(node, (scaled, term) => {
      const inputs = onlyFrom(scaled, 'IntegerLinear', readersOf)?.inputs ?? [];
      const [scales, earlier] = inputs.slice(4);
      const bias = scales?.constant && !earlier && byColumn(term, scales.constant.size);
      return bias ? linear([...inputs, bias]) : undefined;
    }),
};

export const integerProducts: Rewrites = {
  MatMulInteger: (node, readersOf) => weightsIn(node) && linear(operandsOf(node, readersOf)),
};
