export type { ValueType } from './graph/graph.ts';
/** @internal */
export * as internals from './internals.ts';
export { type Feeds, Model, type NodeTime, type RunOptions, type ValueInfo } from './model.ts';
export { ort } from './ort/index.ts';
export { type LoadModelOptions, loadModel, type ReadOptions, readModel } from './read.ts';
