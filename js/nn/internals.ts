// What other entries use of this one.
export { layers as ops } from './layers.ts';
export { binary } from './module.ts';
