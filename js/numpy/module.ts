// The entry's own C. A bundler drops it with the functions that call it.
import { sideModule } from '../core.ts';
import type { NumpyFunctions } from '../engine/abi.ts';
import binary from '../wasm/numpy.wasm';

/** Inside a call: the module's functions. */
export const engine = (): NumpyFunctions => sideModule<NumpyFunctions>(binary)();
