// The backward kernels' C functions.
import { sideModule } from '../core.ts';
import type { GradFunctions } from '../engine/abi.ts';
import binary from '../wasm/grad.wasm';

/** Inside a call: the module's functions. */
export const engine = (): GradFunctions => sideModule<GradFunctions>(binary)();
