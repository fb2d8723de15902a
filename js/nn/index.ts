export * from './functions.ts';
/** @internal */
export * as internals from './internals.ts';
export type * from './options.ts';
export * from './quantized.ts';
