export { matmul, tensordot } from '../../numpy/products/dots.ts';
export { matrixTranspose } from '../../numpy/shapes/axes.ts';
export * from './condition.ts';
export * from './exponential.ts';
export { matrixNorm, type NormOptions, type NormOrder, norm, vectorNorm } from './norms.ts';
export * from './polyfit.ts';
export * from './power.ts';
export * from './products.ts';
