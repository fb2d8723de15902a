// The product with constant weights that are laid out once, in the order in which it reads them.
import { apply, computes, define, kind, read, readOptional, type Tensor } from '../../core.ts';
import { internals, type LinearOptions } from '../../nn/index.ts';

const { integer, optional, tensor } = kind;
const { activation, nn } = internals;

const ops = define({
  packWeight: computes([tensor('weight')], (result, weight) =>
    nn().syn_pack_weight(read(weight), result),
  ),
  packedLinear: computes(
    [
      tensor('x'),
      tensor('weight'),
      integer('outputs'),
      optional(tensor('bias')),
      optional(tensor('residual')),
      activation,
    ],
    (result, x, weight, outputs, bias, residual, code) =>
      nn().syn_packed_linear(
        read(x),
        read(weight),
        outputs,
        readOptional(bias),
        code,
        readOptional(residual),
        result,
      ),
  ),
});

/** `weight` is [out, in]. */
export const packWeight = (weight: Tensor): Tensor => apply(ops.packWeight, undefined, [weight]);

/** `residual` has the result's shape, and is added after the activation. */
export const packedLinear = (
  [x, weight, bias, residual]: Tensor[],
  outputs: number,
  options: LinearOptions,
): Tensor => apply(ops.packedLinear, undefined, [x, weight, outputs, bias, residual, options]);
