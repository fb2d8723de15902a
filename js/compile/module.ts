// The C that builds and runs fused groups.
import { sideModule } from '../core.ts';
import type { CompileFunctions } from '../engine/abi.ts';
import binary from '../wasm/compile.wasm';

export const fuser = sideModule<CompileFunctions>(binary);
