export * from './composed/index.ts';
export * from './eigen/index.ts';
export * from './factors/index.ts';
export * from './orthogonal/index.ts';
