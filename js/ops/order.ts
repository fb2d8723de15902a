// Scans and sorts along one axis.
import { adopt, call } from '../engine/call.ts';
import { blank } from '../engine/frame.ts';
import { check, wasm } from '../engine/runtime.ts';
import { read } from '../engine/staging.ts';
import { computes, define, definition } from '../op/definition.ts';
import { axis, integer, optional, self } from '../op/parameters.ts';

const lastAxis = optional(axis(), -1);
const ALONG = [self, lastAxis] as const;

export const ordering = define({
  cumsum: computes(ALONG, (result, a, along) => wasm.syn_cumsum(read(a), along, result)),
  cumprod: computes(ALONG, (result, a, along) => wasm.syn_cumprod(read(a), along, result)),
  cummin: computes(ALONG, (result, a, along) => wasm.syn_cummin(read(a), along, result)),
  cummax: computes(ALONG, (result, a, along) => wasm.syn_cummax(read(a), along, result)),
  sort: computes(ALONG, (result, a, along) => wasm.syn_sort(read(a), along, result)),
  argsort: computes(ALONG, (result, a, along) => wasm.syn_argsort(read(a), along, result)),
  topk: definition('computes', [self, integer('k'), lastAxis], (op, [a, k, along]) =>
    call(op, () => {
      const [values, indices] = [blank(), blank()];
      check(op, wasm.syn_topk(read(a), k, along, values, indices));
      return { values: adopt(values), indices: adopt(indices) };
    }),
  ),
});
