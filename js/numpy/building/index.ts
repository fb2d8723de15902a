export * from './data.ts';
export * from './filled.ts';
export * from './matrices.ts';
export * from './padding.ts';
export * from './ranges.ts';
export * from './spacings.ts';
