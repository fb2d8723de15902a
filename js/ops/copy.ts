// Copies, conversions and writes in place.
import { compute } from '../engine/call.ts';
import type { Element } from '../engine/dtypes.ts';
import { cast } from '../engine/export.ts';
import { wasm } from '../engine/runtime.ts';
import { read } from '../engine/staging.ts';
import type { View } from '../engine/view.ts';
import { define, definition } from '../op/definition.ts';
import { dtype, element, flag, key, operand, self } from '../op/parameters.ts';

const assign = (op: string, [target, source]: readonly [View, View | Element]) =>
  compute(op, (written) => wasm.syn_assign(written, read(source)), [], target);

export const copying = define({
  to: definition('computes', [self, dtype, key(flag('copy'), false)], (op, [a, code, copy]) =>
    code === a.layout.dtype && !copy ? a : cast(op, a, code),
  ),
  clone: definition('computes', [self], (op, [a]) => cast(op, a)),
  assign: definition('writes', [self, operand('source')], assign),
  fill: definition('writes', [self, element('value')], assign),
});
