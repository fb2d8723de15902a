export { customVjp, stopGradient } from './custom.ts';
export { grad, hessian, jacobian, valueAndGrad, vjp } from './derivatives.ts';
/** @internal */
export * as internals from './internals.ts';
export { flattenTree, unflattenTree } from './names.ts';
export { type AdamOptions, adam, adamW } from './optimizers/adam.ts';
export { clipByGlobalNorm } from './optimizers/clip.ts';
export type { Optimizer, OptimizerState, Schedule } from './optimizers/optimizer.ts';
export { cosineSchedule } from './optimizers/schedule.ts';
export { type SgdOptions, sgd } from './optimizers/sgd.ts';
export type { Derivatives } from './types.ts';
