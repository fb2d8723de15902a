// The layers, as users call them.
import { apply } from '../core.ts';
import type { OutOptions, Tensor } from '../tensor.ts';
import { layers } from './layers.ts';
import type {
  AttentionOptions,
  GeluOptions,
  InterpolateOptions,
  LinearOptions,
  NormOptions,
  Pair,
  PoolOptions,
  RopeOptions,
} from './options.ts';
import type { QuantizedTensor } from './quantized.ts';

/** `max(x, 0)`. */
export function relu(x: Tensor, options?: OutOptions): Tensor;
/** The same, as the callback of `map`. */
export function relu(x: Tensor): Tensor;
export function relu(): Tensor {
  return apply(layers.relu, undefined, arguments);
}

/** `1 / (1 + exp(-x))`. */
export function sigmoid(x: Tensor, options?: OutOptions): Tensor;
/** The same, as the callback of `map`. */
export function sigmoid(x: Tensor): Tensor;
export function sigmoid(): Tensor {
  return apply(layers.sigmoid, undefined, arguments);
}

/** `x * sigmoid(x)`. */
export function silu(x: Tensor, options?: OutOptions): Tensor;
/** The same, as the callback of `map`. */
export function silu(x: Tensor): Tensor;
export function silu(): Tensor {
  return apply(layers.silu, undefined, arguments);
}

/** `x` times the chance that a standard normal value is below it. */
export function gelu(x: Tensor, options?: GeluOptions): Tensor {
  return apply(layers.gelu, undefined, arguments);
}

/** Exponentials that add up to 1 along `axis`. `-Infinity` gives 0, unless all are. */
export function softmax(x: Tensor, axis?: number | OutOptions, options?: OutOptions): Tensor {
  return apply(layers.softmax, undefined, arguments);
}

/** The logarithm of `softmax`, without its underflow. */
export function logSoftmax(x: Tensor, axis?: number | OutOptions, options?: OutOptions): Tensor {
  return apply(layers.logSoftmax, undefined, arguments);
}

/** Gives the last axis a mean of 0 and a variance of 1, then scales and shifts it. */
export function layerNorm(
  x: Tensor,
  weight?: Tensor | NormOptions | null,
  bias?: Tensor | NormOptions | null,
  options?: NormOptions,
): Tensor {
  return apply(layers.layerNorm, undefined, arguments);
}

/** Divides the last axis by its root mean square, then scales it. */
export function rmsNorm(
  x: Tensor,
  weight?: Tensor | NormOptions | null,
  options?: NormOptions,
): Tensor {
  return apply(layers.rmsNorm, undefined, arguments);
}

/** Normalises the channels, on axis 1, by their stored statistics, then scales and shifts them. */
export function batchNorm(
  x: Tensor,
  mean: Tensor,
  variance: Tensor,
  weight?: Tensor | NormOptions | null,
  bias?: Tensor | NormOptions | null,
  options?: NormOptions,
): Tensor {
  return apply(layers.batchNorm, undefined, arguments);
}

/** `x.matmul(weight.T).add(bias)`, for `weight` as [out, in]. Halves are read as they are. */
export function linear(
  x: Tensor,
  weight: Tensor | QuantizedTensor,
  bias?: Tensor | LinearOptions | null,
  options?: LinearOptions,
): Tensor {
  return apply(layers.linear, undefined, arguments);
}

/**
 * Scaled dot-product attention on [batch, heads, length, dim]. `k` and `v` may have fewer heads,
 * each shared by adjacent heads of `q`. A query that attends to nothing gives zeros.
 */
export function attention(q: Tensor, k: Tensor, v: Tensor, options?: AttentionOptions): Tensor {
  return apply(layers.attention, undefined, arguments);
}

/** Rotary positions on [..., length, dim]. Element `i` turns with `i + dim / 2`, as in Llama on the hub. */
export function rope(x: Tensor, options?: RopeOptions): Tensor {
  return apply(layers.rope, undefined, arguments);
}

/** The largest of each window of [batch, channels, height, width]. */
export function maxPool2d(x: Tensor, size: Pair, options?: PoolOptions): Tensor {
  return apply(layers.maxPool2d, undefined, arguments);
}

/** The mean of each window of [batch, channels, height, width]. Padding counts, as zeros. */
export function avgPool2d(x: Tensor, size: Pair, options?: PoolOptions): Tensor {
  return apply(layers.avgPool2d, undefined, arguments);
}

/** Resizes [batch, channels, height, width] as PyTorch does. */
export function interpolate(x: Tensor, size: Pair, options?: InterpolateOptions): Tensor {
  return apply(layers.interpolate, undefined, arguments);
}
