// What the entries besides the main one use of the core.
export {
  countOf,
  flag,
  integer,
  isComplex,
  isList,
  isOptions,
  limitArguments,
  optionsOf,
  refuseAsync,
  shapeOf,
  signalOf,
  synchronous,
} from './arguments.ts';
export { receiveModules } from './engine/binaries.ts';
export {
  adopt,
  adoptBlock,
  call,
  compute,
  layoutOf as contiguousLayout,
  releaseBlock,
  switchEngine,
  withSizeLimit,
} from './engine/call.ts';
export { isComplexDtype, NAMES as DTYPE_NAMES, WIDTHS } from './engine/dtypes.ts';
export { fail, show } from './engine/errors.ts';
export { withBytes } from './engine/export.ts';
export {
  blank,
  describe,
  double,
  field,
  holdInFrame,
  integers,
  readLayout,
  reserve,
  room,
  wordsOf,
} from './engine/frame.ts';
export { takeOver } from './engine/import.ts';
export { linkSide } from './engine/linking.ts';
export { modulesFor, start } from './engine/loader.ts';
export { beginStep, endStep, parkEarly, pin } from './engine/residency.ts';
export {
  check,
  enter,
  heapBytes,
  instance,
  modulesOfCore,
  settings,
  wasm,
} from './engine/runtime.ts';
export { modulesOfSide, sideModule } from './engine/sides.ts';
export {
  elementsOutside,
  isReadInParts,
  outside,
  reachStretch,
  read,
  readOptional,
  readPlaces,
} from './engine/staging.ts';
export { Storage } from './engine/storage.ts';
export { checkAlive, isView, release, View } from './engine/view.ts';
export { anyViewOf, findView, isTensor, viewOf, wrap } from './handle.ts';
export { apply, argumentsOf } from './op/apply.ts';
export { computes, define, definition, maps, views } from './op/definition.ts';
export * as kind from './op/parameters.ts';
export { isWatched, perform, watching } from './op/watch.ts';
export { adoptBytes, byteSizeOf, bytesIn, newBytes } from './ops/bytes.ts';
export { ops } from './ops/index.ts';
export { indices } from './ops/indexing.ts';
