import type { Tensor } from '../../../core.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { CELLS, type Cell, inOurOrder, weightsInOurOrder } from './cells.ts';
import { type Product, runCell } from './sequence.ts';

const operatorOf =
  (cell: Cell): Operator =>
  ([x, w, r, b, ...rest], attributes) =>
    runCell(cell, [x, ...weightsInOurOrder(cell, [w, r, b]), ...rest], attributes);

/** The nearest of 256 levels that span the values and zero, counted from zero's, and their step. */
function levelsOf(values: Tensor): Tensor[] {
  const low = values.min().minimum(0);
  const step = values.max().maximum(0).sub(low).div(255);
  const scale = step.maskedFill(step.eq(0), 1);
  const first = low.div(scale).round();
  return [values.div(scale).round().clamp(first, first.add(255)), scale];
}

/** As onnxruntime, it rounds the input and each hidden state to 8 bits before their products. */
const DynamicQuantizeLSTM: Operator = ([x, w, r, b, ...rest], attributes) => {
  const cell = CELLS.LSTM;
  // There is one scale and zero point for each direction, or for each of its columns.
  const [wScale, wZero, rScale, rZero] = rest
    .slice(4)
    .map((each) => (each.ndim > 1 ? inOurOrder(cell, each) : each.unsqueeze(1)));
  const centred = (weight: Tensor, zero: Tensor) =>
    inOurOrder(cell, weight, 2).sub(zero.unsqueeze(1).to('fp32')).mT;
  const product: Product = (values, weight, input, direction) => {
    const [levels, scale] = levelsOf(values);
    const scales = (input === 1 ? wScale : rScale).slice(direction).mul(scale);
    return levels.matmul(weight.T).mul(scales);
  };
  const weights = [centred(w, wZero), centred(r, rZero), b && inOurOrder(cell, b, 1, 2)];
  return runCell(cell, [x, ...weights, ...rest.slice(0, 4)], attributes, product);
};

export const recurrent: Operators = {
  RNN: operatorOf(CELLS.RNN),
  GRU: operatorOf(CELLS.GRU),
  LSTM: operatorOf(CELLS.LSTM),
  'com.microsoft.DynamicQuantizeLSTM': DynamicQuantizeLSTM,
};
