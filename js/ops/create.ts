// Tensors from a shape.
import { Dtype } from '../engine/abi.ts';
import type { Code, Element } from '../engine/dtypes.ts';
import { integers, number } from '../engine/frame.ts';
import { wasm } from '../engine/runtime.ts';
import { computes, define } from '../op/definition.ts';
import {
  dtype,
  element,
  integer,
  optional,
  positionOrKey,
  real,
  scalar,
  shape,
} from '../op/parameters.ts';

/** Every function that creates a tensor gives fp32, unless told. */
export const newDtype = positionOrKey(dtype, Dtype.fp32);

function full(result: number, sizes: number[], value: Element, given: Code | undefined): number {
  const code = given ?? (typeof value === 'object' ? Dtype.complex64 : Dtype.fp32);
  return wasm.syn_full(integers(sizes), sizes.length, number(value), code, result);
}

const fullOf = (value: number) =>
  computes([shape(), newDtype], (result, sizes, code) => full(result, sizes, value, code));

/** A dtype's name may come in the place of `stop` or `step`. */
function withDtypeLast(given: ArrayLike<unknown>): unknown[] {
  const args = Array.from(given, (arg, i) => (i === 3 ? (arg ?? undefined) : arg));
  const early = [1, 2].find((i) => typeof args[i] === 'string');
  if (early) args.splice(early, 0, ...Array(3 - early));
  return args;
}

export const creating = define({
  zeros: fullOf(0),
  ones: fullOf(1),
  empty: fullOf(0),
  full: computes([shape(), element('value'), positionOrKey(dtype)], full),
  scalar: computes([element('value'), positionOrKey(dtype)], (result, value, code) =>
    full(result, [], value, code),
  ),
  arange: computes(
    [scalar('start'), optional(scalar('stop')), optional(scalar('step'), 1), newDtype],
    (result, first, second, step, code) =>
      wasm.syn_arange(
        number(second === undefined ? 0 : first),
        number(second ?? first),
        number(step),
        code,
        result,
      ),
    { arrange: withDtypeLast },
  ),
  linspace: computes(
    [real('start'), real('stop'), optional(integer('count', 'shape'), 50), newDtype],
    (result, start, stop, count, code) => wasm.syn_linspace(start, stop, count, code, result),
  ),
  eye: computes([integer('n', 'shape'), newDtype], (result, n, code) =>
    wasm.syn_eye(n, code, result),
  ),
});
