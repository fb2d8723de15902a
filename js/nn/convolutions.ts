// Convolutions of signals and images, and their transposes.
import { apply, computes, define, integers, kind, read, readOptional } from '../core.ts';
import { packConv1dOptions, packConvOptions } from '../engine/abi.ts';
import type { Tensor } from '../tensor.ts';
import { nn } from './module.ts';
import type {
  Conv1dOptions,
  ConvOptions,
  ConvTranspose1dOptions,
  ConvTranspose2dOptions,
} from './options.ts';
import { activation, bias, pair, x } from './parameters.ts';

const { integer, key, out, tensor } = kind;

const OPERANDS = [x, tensor('weight'), bias] as const;
const groups = key(integer('groups'), 1);
const OF_SIGNALS = [
  ...OPERANDS,
  key(integer('stride'), 1),
  key(integer('padding'), 0),
  key(integer('dilation'), 1),
  groups,
  activation,
] as const;
const OF_IMAGES = [
  ...OPERANDS,
  key(pair('stride'), [1, 1]),
  key(pair('padding'), [0, 0]),
  key(pair('dilation'), [1, 1]),
  groups,
  activation,
] as const;

/** @internal */
export const convolutions = define({
  conv1d: computes(
    [...OF_SIGNALS, out],
    (result, input, weight, shifts, stride, padding, dilation, groups, activation) => {
      const how = integers(packConv1dOptions({ stride, padding, dilation, groups, activation }));
      return nn().syn_conv1d(read(input), read(weight), readOptional(shifts), how, result);
    },
  ),
  conv2d: computes(
    [...OF_IMAGES, out],
    (result, input, weight, shifts, stride, padding, dilation, groups, activation) => {
      const how = integers(packConvOptions({ stride, padding, dilation, groups, activation }));
      return nn().syn_conv2d(read(input), read(weight), readOptional(shifts), how, result);
    },
  ),
  convTranspose1d: computes(
    [...OF_SIGNALS, key(integer('outputPadding'), 0), out],
    (result, input, weight, shifts, stride, padding, dilation, groups, activation, extra) => {
      const how = integers(packConv1dOptions({ stride, padding, dilation, groups, activation }));
      return nn().syn_conv_transpose1d(
        read(input),
        read(weight),
        readOptional(shifts),
        how,
        extra,
        result,
      );
    },
  ),
  convTranspose2d: computes(
    [...OF_IMAGES, key(pair('outputPadding'), [0, 0]), out],
    (result, input, weight, shifts, stride, padding, dilation, groups, activation, extra) => {
      const how = integers(packConvOptions({ stride, padding, dilation, groups, activation }));
      return nn().syn_conv_transpose2d(
        read(input),
        read(weight),
        readOptional(shifts),
        how,
        integers(extra),
        result,
      );
    },
  ),
});

/** Convolves [batch, in, length] with `weight` as [out, in / groups, length]. */
export function conv1d(
  x: Tensor,
  weight: Tensor,
  bias?: Tensor | Conv1dOptions | null,
  options?: Conv1dOptions,
): Tensor {
  return apply(convolutions.conv1d, undefined, arguments);
}

/** Convolves [batch, in, height, width] with `weight` as [out, in / groups, height, width]. */
export function conv2d(
  x: Tensor,
  weight: Tensor,
  bias?: Tensor | ConvOptions | null,
  options?: ConvOptions,
): Tensor {
  return apply(convolutions.conv2d, undefined, arguments);
}

/** The transpose of `conv1d`, in which a stride lengthens. `weight` is [in, out / groups, length]. */
export function convTranspose1d(
  x: Tensor,
  weight: Tensor,
  bias?: Tensor | ConvTranspose1dOptions | null,
  options?: ConvTranspose1dOptions,
): Tensor {
  return apply(convolutions.convTranspose1d, undefined, arguments);
}

/** The transpose of `conv2d`, in which a stride enlarges. `weight` is [in, out / groups, height, width]. */
export function convTranspose2d(
  x: Tensor,
  weight: Tensor,
  bias?: Tensor | ConvTranspose2dOptions | null,
  options?: ConvTranspose2dOptions,
): Tensor {
  return apply(convolutions.convTranspose2d, undefined, arguments);
}
