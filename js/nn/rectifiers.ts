// The activations that are ops of their own, and not among those that a product can apply.
import { apply, define, kind, maps, read } from '../core.ts';
import type { OutOptions, Tensor } from '../tensor.ts';
import { nn } from './module.ts';

const { out, positionOrKey, real, tensor } = kind;

const x = tensor('x');
const setting = (name: string, usual: number) => positionOrKey(real(name), usual);

/** @internal */
export const rectifiers = define({
  leakyRelu: maps([x, setting('negativeSlope', 0.01), out], (result, input, slope) =>
    nn().syn_leaky_relu(read(input), slope, result),
  ),
  elu: maps([x, setting('alpha', 1), out], (result, input, alpha) =>
    nn().syn_elu(read(input), alpha, result),
  ),
  softplus: maps(
    [x, setting('beta', 1), setting('threshold', 20), out],
    (result, input, beta, threshold) => nn().syn_softplus(read(input), beta, threshold, result),
  ),
  hardSwish: maps([x, out], (result, input) => nn().syn_hard_swish(read(input), result)),
});

/** `x` where it is positive, and else `negativeSlope * x`. */
export function leakyRelu(
  x: Tensor,
  negativeSlope?: number | (OutOptions & { negativeSlope?: number }),
  options?: OutOptions,
): Tensor {
  return apply(rectifiers.leakyRelu, undefined, arguments);
}

/** `x` where it is positive, and else `alpha * (exp(x) - 1)`. */
export function elu(
  x: Tensor,
  alpha?: number | (OutOptions & { alpha?: number }),
  options?: OutOptions,
): Tensor {
  return apply(rectifiers.elu, undefined, arguments);
}

export interface SoftplusOptions extends OutOptions {
  beta?: number;
  threshold?: number;
}

/** `log(1 + exp(beta * x)) / beta`, or `x` itself where `beta * x` is past `threshold`. */
export function softplus(
  x: Tensor,
  beta?: number | SoftplusOptions,
  threshold?: number | SoftplusOptions,
  options?: OutOptions,
): Tensor {
  return apply(rectifiers.softplus, undefined, arguments);
}

/** `x * clamp(x + 3, 0, 6) / 6`. */
export function hardSwish(x: Tensor, options?: OutOptions): Tensor;
/** The same, as the callback of `map`. */
export function hardSwish(x: Tensor): Tensor;
export function hardSwish(): Tensor {
  return apply(rectifiers.hardSwish, undefined, arguments);
}
