// Convolutions of long signals, by Winograd's method.
import {
  adopt,
  apply,
  blank,
  call,
  check,
  define,
  definition,
  kind,
  read,
  readOptional,
  type Tensor,
} from '../../core.ts';
import { engine } from '../module.ts';

const { integer, optional, real, tensor } = kind;

const ops = define({
  vocoderConv: definition(
    'computes',
    [
      tensor('x'),
      tensor('weight'),
      integer('dilation'),
      real('slope'),
      optional(tensor('bias')),
      optional(tensor('residual')),
    ],
    (op, [x, weight, dilation, slope, bias, residual]) =>
      call(op, () => {
        const [y, isClean] = [blank(), blank()];
        const status = engine().syn_vocoder_conv(
          read(x),
          read(weight),
          readOptional(bias),
          readOptional(residual),
          dilation,
          slope,
          y,
          isClean,
        );
        check(op, status);
        return { y: adopt(y), isClean: adopt(isClean) };
      }),
  ),
});

/** Gives nothing if a result is not finite, as that would have spread to its neighbours. */
export function vocoderConv(
  [x, weight, bias, residual]: (Tensor | undefined)[],
  dilation: number,
  slope: number,
): Tensor | undefined {
  const args = [x, weight, dilation, slope, bias, residual];
  const { y, isClean } = apply<{ y: Tensor; isClean: Tensor }>(ops.vocoderConv, undefined, args);
  return isClean.item() ? y : undefined;
}
