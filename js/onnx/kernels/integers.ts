// The ops on 8-bit integers that have zero points.
import {
  adopt,
  apply,
  blank,
  call,
  check,
  computes,
  define,
  definition,
  kind,
  read,
  readOptional,
  type Tensor,
} from '../../core.ts';
import { engine } from '../module.ts';

const { tensor } = kind;
const optional = (name: string) => kind.optional(tensor(name));

const ops = define({
  quantizeDynamically: definition('computes', [tensor('x')], (op, [x]) =>
    call(op, () => {
      const results = [blank(), blank(), blank()] as const;
      check(op, engine().syn_quantize_dynamically(read(x), ...results));
      return results.map((result) => adopt(result));
    }),
  ),
  packIntegers: computes([tensor('weights'), optional('zeros')], (result, weights, zeros) =>
    engine().syn_pack_integers(read(weights), readOptional(zeros), result),
  ),
  integerLinear: computes(
    [tensor('a'), tensor('packed'), ...['zero', 'scale', 'scales', 'bias'].map(optional)],
    (result, a, packed, zero, scale, scales, bias) =>
      engine().syn_integer_linear(
        read(a),
        readOptional(zero),
        read(packed),
        readOptional(scale),
        readOptional(scales),
        readOptional(bias),
        result,
      ),
  ),
});

export const quantizeDynamically = (x: Tensor): [codes: Tensor, scale: Tensor, zero: Tensor] =>
  apply(ops.quantizeDynamically, undefined, [x]);

/** `weights` is [depth, cols] or [taps, depth, cols], with one zero point or one for each column. */
export const packIntegers = (weights: Tensor, zeros?: Tensor): Tensor =>
  apply(ops.packIntegers, undefined, [weights, zeros]);

/** The `int32` sums of `(a - zero) · weights`; with `scales`, `sums · (scale · scales) + bias`. */
export const integerLinear = (
  a: Tensor,
  packed: Tensor,
  ...rest: [zero?: Tensor, scale?: Tensor, scales?: Tensor, bias?: Tensor]
): Tensor => apply(ops.integerLinear, undefined, [a, packed, ...rest]);
