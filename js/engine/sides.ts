// Links an entry's own module to the running engine, when one of its ops first needs it.
import { Field } from './abi.ts';
import { type Binary, type CompiledModules, compileRelaxed } from './binaries.ts';
import { field, frameOp, reserve } from './frame.ts';
import { installRelaxedKernels, linkSide } from './linking.ts';
import { compileOrExplain } from './loader.ts';
import { heapBytes, instance, settings } from './runtime.ts';

// The section holds two words, and then the static data: see scripts/lib/side-module.mjs.
const HEADER_BYTES = 8;

function link(binary: Binary): object {
  const { exports: core, memory, pool } = instance;
  const { name } = binary;
  const relaxed = instance.relaxedSimd ? compileRelaxed(binary, !!pool) : null;
  if (!core.__stack_pointer) {
    if (relaxed) installRelaxedKernels(core, memory, relaxed, name);
    return core;
  }
  const module = compileOrExplain(frameOp, binary, !!pool);
  const [section] = WebAssembly.Module.customSections(module, 'side');
  const [bytes, slots] = new Uint32Array(section, 0, 2);
  // It lasts as long as the memory.
  const address = field(reserve(bytes), Field.base);
  heapBytes.fill(0, address, address + bytes).set(new Uint8Array(section, HEADER_BYTES), address);
  const placement = {
    name,
    module,
    relaxed,
    address,
    firstSlot: core.__indirect_function_table.length,
    slots,
  };
  const exports = linkSide(core, memory, placement, true);
  pool?.link(placement);
  return exports;
}

/** Gives a function that, inside a call, gives the module's functions. */
export function sideModule<Functions>(binary: Binary): () => Functions {
  return () => {
    instance.sides[binary.name] ??= link(binary);
    return instance.sides[binary.name] as Functions;
  };
}

/** What another engine with our settings needs for this module, compiled. */
export function modulesOfSide(op: string, binary: Binary): CompiledModules {
  return {
    [binary.name]: settings.module ? null : compileOrExplain(op, binary),
    [`${binary.name}-relaxed`]: settings.deterministic ? null : compileRelaxed(binary),
  };
}
