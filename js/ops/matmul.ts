// The matrix product.
import { wasm } from '../engine/runtime.ts';
import { read } from '../engine/staging.ts';
import { computes, define } from '../op/definition.ts';
import { out, self, tensor } from '../op/parameters.ts';

export const products = define({
  matmul: computes([self, tensor('other'), out], (result, a, b) =>
    wasm.syn_matmul(read(a), read(b), result),
  ),
});
