// The backward kernel of cross-entropy.
import { computes, define, kind, read, readOptional } from '../../core.ts';
import { engine } from '../module.ts';

const { integer, optional, real, tensor } = kind;

export const lossKernels = define({
  crossEntropyBackward: computes(
    [
      tensor('gradient'),
      tensor('softmax'),
      tensor('targets'),
      optional(tensor('weight')),
      integer('ignoreIndex'),
      real('labelSmoothing'),
      integer('reduction'),
    ],
    (result, g, softmax, targets, weight, ignored, smoothing, reduction) =>
      engine().syn_cross_entropy_backward(
        read(g),
        read(softmax),
        read(targets),
        readOptional(weight),
        ignored,
        smoothing,
        reduction,
        result,
      ),
  ),
});
