export { conv1d, conv2d, convTranspose1d, convTranspose2d } from './convolutions.ts';
export * from './functions.ts';
/** @internal */
export * as internals from './internals.ts';
export {
  type BinaryLossOptions,
  binaryCrossEntropyWithLogits,
  type CrossEntropyOptions,
  crossEntropy,
  type LossOptions,
  mseLoss,
} from './losses.ts';
export { type BatchNormOptions, batchNormTraining, groupNorm } from './norms.ts';
export type * from './options.ts';
export * from './quantized.ts';
export { elu, hardSwish, leakyRelu, type SoftplusOptions, softplus } from './rectifiers.ts';
export * from './recurrent.ts';
export * from './selection.ts';
