export * from './differences.ts';
export * from './running.ts';
export * from './series.ts';
