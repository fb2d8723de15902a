// The layers' C functions.
import { sideModule } from '../core.ts';
import type { NnFunctions } from '../engine/abi.ts';
import binary from '../wasm/nn.wasm';

export { binary };
export const nn = sideModule<NnFunctions>(binary);
