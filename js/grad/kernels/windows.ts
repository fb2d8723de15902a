// The backward kernels of convolution and pooling.
import { computes, define, integers, kind, read } from '../../core.ts';
import { Activation, packConvOptions, packPoolOptions } from '../../engine/abi.ts';
import { engine } from '../module.ts';

const { integer, integerList, tensor } = kind;

const WINDOWS = [
  tensor('x'),
  tensor('gradient'),
  integerList('size'),
  integerList('stride'),
  integerList('padding'),
] as const;

export const windowKernels = define({
  convWeightBackward: computes(
    [...WINDOWS, integerList('dilation'), integer('groups')],
    (result, x, g, size, stride, padding, dilation, groups) => {
      const how = packConvOptions({
        stride,
        padding,
        dilation,
        groups,
        activation: Activation.none,
      });
      return engine().syn_conv2d_weight_gradient(
        read(x),
        read(g),
        integers(size),
        integers(how),
        result,
      );
    },
  ),
  maxPool2dBackward: computes(WINDOWS, (result, x, g, size, stride, padding) => {
    const how = integers(packPoolOptions({ size, stride, padding }));
    return engine().syn_max_pool2d_gradient(read(x), read(g), how, result);
  }),
});
