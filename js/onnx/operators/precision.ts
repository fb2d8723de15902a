// Which dtype an operator computes in, where that is not its input's.
import type { Tensor } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import type { Operator } from '../graph/graph.ts';

/** Whether nn's layers take it. */
export const suitsLayers = ({ dtype }: Tensor): boolean =>
  dtype === 'fp32' || dtype === 'fp16' || dtype === 'bf16';

export const isFloat = (x: Tensor): boolean => suitsLayers(x) || x.dtype === 'fp64';

export const workingDtype = (x: Tensor): DType => (suitsLayers(x) ? 'fp32' : 'fp64');

export type Formula = (...given: Parameters<Operator>) => Tensor;

/** A formula of several steps, which sees its inputs as `fp32` or `fp64`, and is rounded once. */
export const widened =
  (formula: Formula): Formula =>
  (inputs, attributes, context) => {
    const wide = inputs.map((x) => x?.to(workingDtype(x)));
    return formula(wide, attributes, context).to(inputs[0].dtype);
  };
