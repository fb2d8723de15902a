export * from './transforms/index.ts';
