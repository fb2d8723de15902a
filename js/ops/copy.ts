// Copies, conversions and writes in place.
import { Dtype } from '../engine/abi.ts';
import { compute } from '../engine/call.ts';
import type { Code, Element } from '../engine/dtypes.ts';
import { cast } from '../engine/export.ts';
import { wasm } from '../engine/runtime.ts';
import { read } from '../engine/staging.ts';
import type { View } from '../engine/view.ts';
import { define, definition, type Op } from '../op/definition.ts';
import { dtype, element, flag, key, operand, self } from '../op/parameters.ts';

const assign = (op: string, [target, source]: readonly [View, View | Element]) =>
  compute(op, (written) => wasm.syn_assign(written, read(source)), [], target);

const saturate = (result: number, a: View, code: Code) =>
  wasm.syn_cast_saturating(read(a), code, result);

function to(
  op: string,
  [a, code, copies, saturates]: readonly [View, Code, boolean, boolean],
): View {
  const isSame = code === a.layout.dtype && !copies;
  if (!saturates) return isSame ? a : cast(op, a, code);
  // The engine refuses the dtypes that have no limits to stop at.
  return isSame && code >= Dtype.int4 && code <= Dtype.uint64
    ? a
    : compute(op, saturate, [a, code]);
}

export const copying = define({
  to: definition(
    'computes',
    [self, dtype, key(flag('copy'), false), key(flag('saturate'), false)],
    to,
    { map: saturate as Op['map'] },
  ),
  clone: definition('computes', [self], (op, [a]) => cast(op, a)),
  assign: definition('writes', [self, operand('source')], assign),
  fill: definition('writes', [self, element('value')], assign),
});
