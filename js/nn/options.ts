// The layers' options.
import type { OutOptions, Tensor } from '../tensor.ts';

/** What `linear` and the convolutions can apply as they write. `geluTanh` is GELU's tanh approximation. */
export type ActivationName = 'none' | 'relu' | 'sigmoid' | 'silu' | 'gelu' | 'geluTanh' | 'tanh';

export interface GeluOptions extends OutOptions {
  /** `true` or `'tanh'` for the approximation that GPT-2 uses. */
  approximate?: boolean | 'none' | 'tanh';
}

export interface NormOptions extends OutOptions {
  /** Added to the variance. The default is 1e-5, and 2⁻²³ for `rmsNorm`, as in PyTorch. */
  eps?: number;
}

export interface LinearOptions extends OutOptions {
  /** Applied after the bias, as each tile is written. */
  activation?: ActivationName;
}

export interface AttentionOptions extends OutOptions {
  /** Broadcasts to [batch, heads, queries, keys]. A `bool` is true where it attends; floats are added. */
  mask?: Tensor | null;
  /** Hides later keys. The last query lines up with the last key, as a cache needs. */
  causal?: boolean;
  /** Multiplies the scores. The default is `1 / sqrt(dim)`. */
  scale?: number;
}

export interface RopeOptions extends OutOptions {
  /** The position of the first row. The default is 0. */
  offset?: number;
  /** The default is 10,000. */
  base?: number;
}

/** One number for both the height and the width, or one for each. */
export type Pair = number | readonly [number, number];

export interface ConvOptions extends OutOptions {
  /** The default is 1. */
  stride?: Pair;
  /** Zeros on each side. The default is 0. */
  padding?: Pair;
  /** The step between a filter's taps. The default is 1. */
  dilation?: Pair;
  /** How many sets the channels are split into. The default is 1. */
  groups?: number;
  /** Applied after the bias, as each tile is written. */
  activation?: ActivationName;
}

export interface Conv1dOptions extends ConvOptions {
  /** The default is 1. */
  stride?: number;
  /** Zeros on each side. The default is 0. */
  padding?: number;
  /** The step between a filter's taps. The default is 1. */
  dilation?: number;
}

export interface ConvTranspose1dOptions extends Conv1dOptions {
  /** Cropped from each side of the result. The default is 0. */
  padding?: number;
  /** Lengthens the result at its end, by less than the stride or the dilation. The default is 0. */
  outputPadding?: number;
}

export interface ConvTranspose2dOptions extends ConvOptions {
  /** Cropped from each side of the result. The default is 0. */
  padding?: Pair;
  /** More rows and columns at the end, fewer than the stride or the dilation. The default is 0. */
  outputPadding?: Pair;
}

export interface PoolOptions extends OutOptions {
  /** The default is the window's size. */
  stride?: Pair;
  /** On each side, and at most half of the window. The default is 0. */
  padding?: Pair;
}

export interface InterpolateOptions extends OutOptions {
  /** The default is `'nearest'`. */
  mode?: 'nearest' | 'bilinear' | 'bicubic';
  /** Widens the filter when shrinking, as PIL does, so that every pixel counts. */
  antialias?: boolean;
  /** Lines up the centres of the corner pixels, and not their outer edges. */
  alignCorners?: boolean;
}
