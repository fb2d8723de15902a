// onnxruntime's LSTM on weights of 8 bits, which rounds the input and each hidden state to 8 bits too.
import type { Tensor } from '../../../core.ts';
import type { Operator } from '../../graph/graph.ts';
import { integerLinear, packIntegers, quantizeDynamically } from '../../kernels/integers.ts';
import { required } from '../../refuse.ts';
import { CELLS, inOurOrder } from './cells.ts';
import { type Product, runCell } from './sequence.ts';

const cell = CELLS.LSTM;

/** The first direction's packed weights, the scale of each column, and any second direction's weights. */
function packed(weights: Tensor, scales: Tensor, zeros: Tensor) {
  const [directions, , width] = weights.shape;
  const byColumn = (values: Tensor) =>
    inOurOrder(cell, values.reshape([directions, -1]).expand([directions, width]));
  const points = byColumn(zeros);
  const [first, second] = [...inOurOrder(cell, weights, 2)].map((each, i) =>
    packIntegers(each, points.slice(i)),
  );
  return [first, byColumn(scales), second];
}

/** The zero points are packed with the weights, and a second direction's weights take their places. */
export function packLstm([w, r, b, wScales, wZeros, rScales, rZeros]: Tensor[]) {
  const [firstW, ...restOfW] = packed(w, wScales, wZeros);
  const [firstR, ...restOfR] = packed(r, rScales, rZeros);
  return [firstW, firstR, b && inOurOrder(cell, b, 1, 2), ...restOfW, ...restOfR];
}

const productWith =
  (first: Tensor, [scales, second]: Tensor[]): Product =>
  (direction, _, bias) => {
    const [weights, columnScales] = [direction ? second : first, scales.slice(direction)];
    return (values) => {
      const [codes, scale, zero] = quantizeDynamically(values);
      return integerLinear(codes, weights, zero, scale, columnScales, bias);
    };
  };

export const packedLstm: Operator = (inputs, attributes) => {
  required(attributes.hidden_size, 'hidden_size');
  const products = [
    productWith(inputs[1], inputs.slice(8)),
    productWith(inputs[2], inputs.slice(10)),
  ];
  return runCell(cell, inputs, attributes, products);
};
