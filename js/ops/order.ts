// Scans and sorts along one axis.
import { adopt, call } from '../engine/call.ts';
import { blank } from '../engine/frame.ts';
import { check, wasm } from '../engine/runtime.ts';
import { read } from '../engine/staging.ts';
import { computes, define, definition } from '../op/definition.ts';
import { axis, flag, integer, key, optional, self } from '../op/parameters.ts';

const lastAxis = optional(axis(), -1);
const ALONG = [self, lastAxis] as const;
const SORT = [...ALONG, key(flag('descending'), false)] as const;
const TOP = [self, integer('k'), lastAxis, key(flag('largest'), true)] as const;

export const ordering = define({
  cumsum: computes(ALONG, (result, a, along) => wasm.syn_cumsum(read(a), along, result)),
  cumprod: computes(ALONG, (result, a, along) => wasm.syn_cumprod(read(a), along, result)),
  cummin: computes(ALONG, (result, a, along) => wasm.syn_cummin(read(a), along, result)),
  cummax: computes(ALONG, (result, a, along) => wasm.syn_cummax(read(a), along, result)),
  sort: computes(SORT, (result, a, along, descends) =>
    (descends ? wasm.syn_sort_descending : wasm.syn_sort)(read(a), along, result),
  ),
  argsort: computes(SORT, (result, a, along, descends) =>
    (descends ? wasm.syn_argsort_descending : wasm.syn_argsort)(read(a), along, result),
  ),
  topk: definition('computes', TOP, (op, [a, k, along, isLargest]) =>
    call(op, () => {
      const [values, indices] = [blank(), blank()];
      check(op, (isLargest ? wasm.syn_topk : wasm.syn_bottomk)(read(a), k, along, values, indices));
      return { values: adopt(values), indices: adopt(indices) };
    }),
  ),
});
