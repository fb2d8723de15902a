// Turns settings into a running instance of the engine.
import core from '../wasm/core.wasm';
import sourcesHash from '../wasm/sources.sha256';
import { type Binary, compile, compileRelaxed } from './binaries.ts';
import { fail } from './errors.ts';
import { type Exports, installRelaxedKernels, type Placement } from './linking.ts';

/** What `syn_wasm_build_id` gives in a module built from the same sources. */
const BUILD_ID = sourcesHash.slice(0, 8);
const PAGE_BYTES = 65536;
const MAX_PAGES = 65536;
/** The stack and static data; INITIAL_MEMORY in scripts/lib/engine-build.mjs. */
export const MIN_HEAP_BYTES = 2 ** 20;

export interface Settings {
  readonly deterministic: boolean;
  readonly maxHeapBytes: number;
  readonly module?: WebAssembly.Module;
  /** Stands in for `load` while threads are in use. */
  readonly loadThreaded?: typeof load;
}

/** The workers of an instance. */
export interface Pool {
  readonly threads: number;
  /** Set once a worker is given up in the middle of an op: the instance is then of no more use. */
  readonly isLost: boolean;
  /** Keeps ops on the calling thread, or lets them go again. */
  hold(isHeld: boolean): void;
  /** Has every worker link a side module that the calling thread just has. */
  link(side: Placement): void;
}

export interface Instance {
  readonly exports: Exports;
  readonly memory: WebAssembly.Memory;
  readonly relaxedSimd: boolean;
  readonly pool?: Pool;
  /** The exports of the side modules linked so far, by name. */
  readonly sides: Record<string, object>;
}

export interface Modules {
  engine: WebAssembly.Module;
  relaxed: WebAssembly.Module | null;
}

// iOS and 32-bit hosts refuse to reserve a large maximum, so step down until one is granted.
function createMemory(op: string, maxBytes: number, shared: boolean): WebAssembly.Memory {
  const initial = MIN_HEAP_BYTES / PAGE_BYTES;
  const wanted = Math.min(Math.floor(maxBytes / PAGE_BYTES), MAX_PAGES);
  // Threads are not worth a heap that is much smaller.
  const least = shared ? Math.min(wanted, MAX_PAGES / 4) : initial;
  for (let maximum = wanted; ; maximum >>= 1) {
    try {
      return new WebAssembly.Memory({ initial, maximum, shared });
    } catch (cause) {
      if (maximum >> 1 < least) fail('memory', op, 'the host refused a WebAssembly memory', cause);
    }
  }
}

export function compileOrExplain(op: string, binary: Binary, isShared = false): WebAssembly.Module {
  try {
    return compile(binary, isShared);
  } catch (cause) {
    const needs =
      'the host must support WebAssembly with SIMD (Node 20, Chrome 115, Firefox 97, Safari 16.4), ' +
      "and a Content Security Policy must allow 'wasm-unsafe-eval' in script-src";
    return fail(
      'engine',
      op,
      `cannot compile the engine: ${needs}. The host said: ${cause}`,
      cause,
    );
  }
}

function instantiate(op: string, module: WebAssembly.Module, env: WebAssembly.ModuleImports) {
  let exports: Partial<Exports>;
  try {
    exports = new WebAssembly.Instance(module, { env }).exports;
  } catch (cause) {
    return fail('engine', op, `cannot start the module as engine ${BUILD_ID}: ${cause}`, cause);
  }
  const id = exports.syn_wasm_build_id?.();
  const build = id === undefined ? 'not an engine' : (id >>> 0).toString(16).padStart(8, '0');
  if (build !== BUILD_ID) {
    const remedy = 'use the engine.wasm of the same synor-tensor version';
    fail(
      'engine',
      op,
      `this package needs engine ${BUILD_ID}, but the module is ${build}; ${remedy}`,
    );
  }
  return exports as Exports;
}

/** `threaded` is the core for a shared memory, in place of the usual one. */
export function modulesFor(op: string, settings: Settings, threaded?: Binary): Modules {
  return {
    engine: threaded ? compile(threaded) : (settings.module ?? compileOrExplain(op, core)),
    relaxed: settings.deterministic ? null : compileRelaxed(core, !!threaded),
  };
}

/** Only the threaded engine, whose memory is shared, has `abandon`. */
export function start(
  op: string,
  { engine, relaxed }: Modules,
  maxHeapBytes: number,
  onGrowth: () => void,
  abandon?: () => never,
): Instance {
  const memory = createMemory(op, maxHeapBytes, abandon !== undefined);
  const env = { memory, emscripten_notify_memory_growth: onGrowth, ...(abandon && { abandon }) };
  const exports = instantiate(op, engine, env);
  exports._initialize();
  if (relaxed) installRelaxedKernels(exports, memory, relaxed);
  exports.syn_use_tile_family(exports.syn_host_tile_family(Number(relaxed !== null)));
  return { exports, memory, relaxedSimd: relaxed !== null, sides: {} };
}

export function load(op: string, settings: Settings, onGrowth: () => void): Instance {
  return start(op, modulesFor(op, settings), settings.maxHeapBytes, onGrowth);
}
