// The relaxed kernels run in the engine's memory without being linked with it, so a C stack or
// static data of their own would overwrite the engine's. This reads the binary to rule both out.

import { IMPORT, readImports, readSections, SECTION } from './wasm-sections.mjs';

/**
 * Why a module cannot share the engine's memory; empty if it can. The linker declares a stack
 * pointer even when nothing uses it, so pass the module with unused globals removed.
 */
export function relaxedModuleFaults(bytes) {
  const sections = new Map(readSections(bytes));
  const kinds = readImports(bytes).map(({ kind }) => kind);
  const has = (name) => sections.has(SECTION[name]);
  return [
    String(kinds) !== String(IMPORT.memory) && 'it must import the memory and no more',
    has('global') && 'it uses a global, so some kernel keeps values on the C stack',
    (has('data') || has('start')) && 'it has static data',
  ].filter(Boolean);
}
