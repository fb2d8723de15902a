// Tensors put together from parts of others.
import { integersOf, isList } from '../arguments.ts';
import { fail, show } from '../engine/errors.ts';
import { integers, number } from '../engine/frame.ts';
import { wasm } from '../engine/runtime.ts';
import { read } from '../engine/staging.ts';
import { computes, define } from '../op/definition.ts';
import { axis, element, integer, optional, parameter, self, tensors } from '../op/parameters.ts';

const oneOrMore = (op: string, name: string, value: unknown) =>
  integersOf(op, name, isList(value) ? value : [value]);

function widthPair(widths: unknown): number[] {
  const pair = oneOrMore('pad', 'widths', widths);
  if (pair.length !== 1 && pair.length !== 2) {
    const forms = 'a number, [before, after], or one such pair per axis';
    fail('argument', 'pad', `widths must be ${forms}, not ${show(widths)}`);
  }
  return [pair[0], pair[1] ?? pair[0]];
}

const widths = parameter('widths', 'integers', (_op, _name, value) => {
  const isPerAxis = Array.isArray(value) && (!value.length || isList(value[0]));
  return isPerAxis ? value.flatMap(widthPair) : widthPair(value);
});

const JOIN = [tensors('tensors'), optional(axis(), 0)] as const;
const TRIANGLE = [self, optional(integer('k'), 0)] as const;

export const assembling = define({
  concat: computes(JOIN, (result, parts, along) =>
    wasm.syn_concat(integers(parts.map(read)), parts.length, along, result),
  ),
  stack: computes(JOIN, (result, parts, along) =>
    wasm.syn_stack(integers(parts.map(read)), parts.length, along, result),
  ),
  tile: computes([self, parameter('reps', 'integers', oneOrMore)], (result, a, reps) =>
    wasm.syn_tile(read(a), integers(reps), reps.length, result),
  ),
  pad: computes([self, widths, optional(element('value'), 0)], (result, a, pairs, value) =>
    wasm.syn_pad(read(a), integers(pairs), pairs.length / 2, number(value), result),
  ),
  tril: computes(TRIANGLE, (result, a, k) => wasm.syn_tril(read(a), k, result)),
  triu: computes(TRIANGLE, (result, a, k) => wasm.syn_triu(read(a), k, result)),
});
