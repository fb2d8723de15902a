export * from './arithmetic.ts';
export * from './bits.ts';
export * from './choosing.ts';
export * from './comparisons.ts';
export { angle, complex, conj, conjugate, imag, real } from './complex.ts';
export * from './exponentials.ts';
export type { Out } from './run.ts';
export * from './trigonometry.ts';
