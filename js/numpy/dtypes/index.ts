export { astype, type Casting, canCast, isdtype, resultType } from './casting.ts';
export * from './constants.ts';
export * from './inspection.ts';
export * from './limits.ts';
export type { DTypeKind } from './parameters.ts';
