// Running sums and products.

import { fail, kind, show, Tensor } from '../../core.ts';
import type { DType, DTypeName } from '../../engine/dtypes.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { array, dtype, out } from '../parameters.ts';
import { resolveAxis } from '../shapes/axis.ts';
import { withLength } from './along.ts';

export interface RunningOptions {
  axis?: number | null;
  /** The dtype that the elements are converted to, and that of the result. */
  dtype?: DTypeName;
  out?: Tensor;
}

export interface CumulativeOptions extends RunningOptions {
  /** Starts the result with the total of no elements. */
  includeInitial?: boolean;
}

type Scan = 'cumsum' | 'cumprod';

const parameters = () =>
  [array('a'), kind.positionOrKey(kind.axis()), kind.positionOrKey(dtype()), out()] as const;

function scan(by: Scan, a: Tensor, axis: number | undefined, as: DType | undefined): Tensor {
  const source = axis === undefined || !a.ndim ? a.flatten() : a;
  return as ? source.to(as)[by](axis).to(as) : source[by](axis);
}

function cumulative(name: string, by: Scan, given: IArguments): Tensor {
  return numpy(
    name,
    given,
    () => [...parameters(), kind.key(kind.flag('includeInitial'), false)],
    (a, axis, as, _, includeInitial) => {
      if (axis === undefined && a.ndim > 1)
        fail('argument', name, `shape ${show(a.shape)} has several axes; give the axis`);
      const totals = scan(by, a, axis, as);
      if (!includeInitial) return totals;
      const at = resolveAxis(name, axis ?? 0, totals.ndim);
      const initial = Tensor.full(withLength(totals, at, 1), +(by === 'cumprod'), totals.dtype);
      return Tensor.concat([initial, totals], at);
    },
  );
}

/** The running sum along an axis, or of all the elements in row-major order. */
export function cumsum(
  a: ArrayInput,
  axis?: number | null | RunningOptions,
  dtype?: DTypeName | null | RunningOptions,
  out?: Tensor | RunningOptions,
): Tensor;
export function cumsum(): Tensor {
  return numpy('cumsum', arguments, parameters, (a, axis, as) => scan('cumsum', a, axis, as));
}

/** The running product along an axis, or of all the elements in row-major order. */
export function cumprod(
  a: ArrayInput,
  axis?: number | null | RunningOptions,
  dtype?: DTypeName | null | RunningOptions,
  out?: Tensor | RunningOptions,
): Tensor;
export function cumprod(): Tensor {
  return numpy('cumprod', arguments, parameters, (a, axis, as) => scan('cumprod', a, axis, as));
}

/** The standard's running sum, which needs the axis if there are several. */
export function cumulativeSum(a: ArrayInput, options?: CumulativeOptions): Tensor;
export function cumulativeSum(): Tensor {
  return cumulative('cumulativeSum', 'cumsum', arguments);
}

/** The standard's running product, which needs the axis if there are several. */
export function cumulativeProd(a: ArrayInput, options?: CumulativeOptions): Tensor;
export function cumulativeProd(): Tensor {
  return cumulative('cumulativeProd', 'cumprod', arguments);
}
