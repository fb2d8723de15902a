export { customVjp, stopGradient } from './custom.ts';
export { grad, hessian, jacobian, valueAndGrad, vjp } from './derivatives.ts';
/** @internal */
export * as internals from './internals.ts';
export type { Derivatives } from './types.ts';
