// The convolution of 8-bit integers that have zero points.
import {
  apply,
  computes,
  define,
  integers,
  kind,
  read,
  readOptional,
  type Tensor,
} from '../../core.ts';
import { packSliding } from '../../engine/abi.ts';
import { engine } from '../module.ts';
import type { Window } from '../operators/vision/windows.ts';

const { integerList, optional, tensor } = kind;
const VECTORS = ['zero', 'offsets', 'scales', 'bias'].map((name) => optional(tensor(name)));

const ops = define({
  integerConv: computes(
    [tensor('x'), tensor('packed'), integerList('slidings'), ...VECTORS],
    (result, x, packed, slidings, zero, offsets, scales, bias) =>
      engine().syn_integer_conv(
        read(x),
        readOptional(zero),
        read(packed),
        integers(slidings),
        readOptional(offsets),
        readOptional(scales),
        readOptional(bias),
        result,
      ),
  ),
});

/** The `int32` sums plus `offsets`; with `scales`, those times `scales` plus `bias`. */
export const integerConv = (
  x: Tensor,
  packed: Tensor,
  windows: readonly Window[],
  ...rest: [zero?: Tensor, offsets?: Tensor, scales?: Tensor, bias?: Tensor]
): Tensor => apply(ops.integerConv, undefined, [x, packed, windows.flatMap(packSliding), ...rest]);
