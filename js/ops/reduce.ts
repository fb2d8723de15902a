// Reductions.
import { packReduceOptions, ReduceOp } from '../engine/abi.ts';
import { integers } from '../engine/frame.ts';
import { wasm } from '../engine/runtime.ts';
import { read } from '../engine/staging.ts';
import type { View } from '../engine/view.ts';
import { computes, defineEach } from '../op/definition.ts';
import { axes, flag, integer, key, optional, out, self } from '../op/parameters.ts';

const OVER_AXES = [self, optional(axes('axis')), key(flag('keepDims'), false)] as const;

function reduce(
  code: number,
  result: number,
  a: View,
  over: number[] | undefined,
  keepDims: boolean,
  ddof = 0,
): number {
  const how =
    over || keepDims || ddof
      ? integers(
          packReduceOptions({
            axes: over ? integers(over) : 0,
            axisCount: over?.length ?? 0,
            ddof,
            keepDims,
          }),
        )
      : 0;
  return wasm.syn_reduce(code, read(a), how, result);
}

export const reductions = defineEach(ReduceOp, (code, name) =>
  name === 'var' || name === 'std'
    ? computes([...OVER_AXES, key(integer('ddof'), 0), out], (result, a, over, keepDims, ddof) =>
        reduce(code, result, a, over, keepDims, ddof),
      )
    : computes([...OVER_AXES, out], (result, a, over, keepDims) =>
        reduce(code, result, a, over, keepDims),
      ),
);
