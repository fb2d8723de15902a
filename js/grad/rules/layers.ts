// The rules of the layers.
import { scope, Tensor } from '../../core.ts';
import type { weights } from '../../nn/weights.ts';
import { again, relativesOf } from '../again.ts';
import { productOf, widened } from '../axes.ts';
import { chain } from '../chain.ts';
import { layerKernels } from '../kernels/layers.ts';
import type { Call, Rules } from '../rule.ts';

// A slice of dequantised weights stays in the second-level cache, unless it is too thin to multiply well.
const [SLICE_WEIGHTS, FEWEST_SLICE_ROWS] = [2 ** 17, 128];

const asMatrix = (x: Tensor) =>
  x.ndim === 2 ? x : x.reshape([productOf(x.shape.slice(0, -1)), x.shape[x.ndim - 1]]);

/** `g` times a quantized weight, which is dequantised a few rows at a time. */
function throughBlocks(g: Tensor, call: Call): Tensor | undefined {
  const { take } = relativesOf<typeof weights>(call);
  const [outputs, inputs] = [g.shape[g.ndim - 1], call.formOf(0).shape.at(-1) as number];
  const step = Math.max(FEWEST_SLICE_ROWS, Math.ceil(SLICE_WEIGHTS / inputs));
  let sum: Tensor | undefined;
  for (let start = 0; start < outputs; start += step) {
    const [before, stop] = [sum, Math.min(start + step, outputs)];
    sum = scope(() => {
      const rows = again(take, call.at(1), Tensor.arange(start, stop, 1, 'int32'));
      const product = g.slice('...', { start, stop }).matmul(rows);
      return before?.add(product) ?? product;
    });
    before?.dispose();
  }
  return sum;
}

const totalAlong = (x: Tensor, call: Call) =>
  x.ndim ? x.sum(call.at<number>(1), { keepDims: true }) : x;

export const layers: Rules = {
  linear(given, call) {
    const g = widened(given);
    const isQuantized = call.formOf(1).shape.length !== 2;
    return [
      () => (isQuantized ? throughBlocks(g, call) : g.matmul(call.at(1))),
      () => asMatrix(g).T.matmul(asMatrix(call.at(0))),
      g,
    ];
  },
  softmax(given, call) {
    const [g, y] = [widened(given), widened(call.result())];
    return [chain(g.sub(totalAlong(chain(g, y), call)), y)];
  },
  logSoftmax(given, call) {
    const g = widened(given);
    return [g.sub(widened(call.result()).exp().mul(totalAlong(g, call)))];
  },
  attention(g, call) {
    const args = Array.from({ length: 6 }, (_, i) => call.at(i));
    const by = again<Record<string, Tensor>>(
      layerKernels.attentionBackward,
      g,
      ...args,
      call.wants(3),
    );
    return [by.q, by.k, by.v, by.mask];
  },
  attentionBackward:
    'second derivatives do not pass through attention; write it with matmul and softmax',
  rope(g, call) {
    // A turn between two reflections is the opposite turn.
    const half = [g.shape[g.ndim - 1] / 2];
    const signs = Tensor.concat([Tensor.ones(half, g.dtype), Tensor.full(half, -1, g.dtype)]);
    return [again(call.op, g.mul(signs), call.at(1), call.at(2)).mul(signs)];
  },
};
