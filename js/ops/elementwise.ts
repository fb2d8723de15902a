// Elementwise ops. The plain ones are defined by their rows in src/ops/elementwise_ops.def.
import { BinaryOp, UnaryOp } from '../engine/abi.ts';
import { askFlag, call } from '../engine/call.ts';
import { fail, show } from '../engine/errors.ts';
import { wasm } from '../engine/runtime.ts';
import { read, readOptional } from '../engine/staging.ts';
import { define, defineEach, definition, maps } from '../op/definition.ts';
import { key, operand, optional, out, parameter, self, tensor } from '../op/parameters.ts';

const other = operand('other');

export const unary = defineEach(UnaryOp, (code) =>
  maps([self, out], (result, a) => wasm.syn_unary(code, read(a), result)),
);

export const binary = defineEach(BinaryOp, (code) =>
  maps([self, other, out], (result, a, b) => wasm.syn_binary(code, read(a), read(b), result)),
);

const tolerance = (name: string) =>
  parameter(name, 'real', (op, _, value) =>
    typeof value === 'number' && value >= 0
      ? value
      : fail('argument', op, `${name} must be 0 or more, not ${show(value)}`),
  );

const ask = (op: string, invoke: (answer: number) => number) => call(op, askFlag, invoke);

export const selecting = define({
  clamp: maps(
    [self, optional(operand('min')), optional(operand('max')), out],
    (result, a, min, max) => wasm.syn_clamp(read(a), readOptional(min), readOptional(max), result),
  ),
  where: maps([tensor('mask'), operand('a'), operand('b'), out], (result, mask, a, b) =>
    wasm.syn_where(read(mask), read(a), read(b), result),
  ),
  maskedFill: maps([self, tensor('mask'), operand('value'), out], (result, a, mask, value) =>
    wasm.syn_masked_fill(read(a), read(mask), read(value), result),
  ),
  equals: definition('tests', [self, other], (op, [a, b]) =>
    ask(op, (answer) => wasm.syn_equals(read(a), read(b), answer)),
  ),
  allClose: definition(
    'tests',
    [self, other, key(tolerance('rtol'), 1e-5), key(tolerance('atol'), 1e-8)],
    (op, [a, b, rtol, atol]) =>
      ask(op, (answer) => wasm.syn_all_close(read(a), read(b), rtol, atol, answer)),
  ),
});
