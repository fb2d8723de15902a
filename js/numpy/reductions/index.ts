export * from './extremes.ts';
export type { AxisOptions, OneAxisOptions, SpreadOptions, TotalOptions } from './options.ts';
export { mean, prod, std, sum, var } from './totals.ts';
export * from './truth.ts';
