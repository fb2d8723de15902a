export * from './axes.ts';
export * from './broadcasting.ts';
export * from './cycling.ts';
export * from './joining.ts';
export type { ShapeInput } from './parameters.ts';
export * from './reshaping.ts';
export * from './splitting.ts';
