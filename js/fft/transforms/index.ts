export * from './frequencies.ts';
export * from './grids.ts';
export * from './lines.ts';
