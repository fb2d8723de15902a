// What the entries besides the main one use of the core.
export {
  flag,
  integer,
  isList,
  isOptions,
  limitArguments,
  optionsOf,
  shapeOf,
  signalOf,
} from './arguments.ts';
export { receiveModules } from './engine/binaries.ts';
export { adopt, call, compute, switchEngine, withSizeLimit } from './engine/call.ts';
export { NAMES as DTYPE_NAMES } from './engine/dtypes.ts';
export { fail, show } from './engine/errors.ts';
export { withBytes } from './engine/export.ts';
export { blank, double, integers, wordsOf } from './engine/frame.ts';
export { modulesFor, start } from './engine/loader.ts';
export { check, modulesOfCore } from './engine/runtime.ts';
export { modulesOfSide, sideModule } from './engine/sides.ts';
export { read, readOptional } from './engine/staging.ts';
export { anyViewOf, isTensor, viewOf, wrap } from './handle.ts';
export { apply } from './op/apply.ts';
export { computes, define, definition } from './op/definition.ts';
export * as kind from './op/parameters.ts';
export { perform, watching } from './op/watch.ts';
export { adoptBytes, byteSizeOf, bytesIn, newBytes } from './ops/bytes.ts';
export { ops } from './ops/index.ts';
export { indices } from './ops/indexing.ts';
