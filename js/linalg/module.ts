// The entry's own C. A bundler drops it with the functions that call it.
import { sideModule } from '../core.ts';
import type { LinalgFunctions } from '../engine/abi.ts';
import binary from '../wasm/linalg.wasm';

/** Inside a call: the module's functions. */
export const engine = (): LinalgFunctions => sideModule<LinalgFunctions>(binary)();
