// Finds or installs the pinned tools. Each is installed when it is first asked for, in
// ~/.cache/synor-tensor or in the folder that SYNOR_CACHE names.
export {
  emscriptenEnv,
  emscriptenTools,
  isReferenceToolchain,
  nativeEnv,
  simdeInclude,
} from './toolchain/c.mjs';
export { cacheFolder } from './toolchain/cache.mjs';
export { chromiumPath } from './toolchain/chromium.mjs';
export { hostTools, hostToolsEnv, transformersJs } from './toolchain/hosts.mjs';
export { node20, node26 } from './toolchain/node.mjs';
export {
  clangFormat,
  clangTidy,
  exporterPackages,
  gcovr,
  modelPython,
  onnxPython,
  python,
  ruff,
} from './toolchain/python.mjs';
export { recordings } from './toolchain/speech.mjs';
