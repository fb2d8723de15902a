export * from './signals/index.ts';
export * from './transforms/index.ts';
