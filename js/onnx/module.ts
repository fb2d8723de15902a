// The C functions that only models need.
import { sideModule } from '../core.ts';
import type { OnnxFunctions } from '../engine/abi.ts';
import binary from '../wasm/onnx.wasm';

/** Inside a call: the module's functions. */
export const engine = (): OnnxFunctions => sideModule<OnnxFunctions>(binary)();
