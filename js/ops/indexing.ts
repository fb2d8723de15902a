// Picking and placing elements by index or by mask.
import { integer as checkInteger, isList } from '../arguments.ts';
import { Dtype, MAX_RANK } from '../engine/abi.ts';
import { compute } from '../engine/call.ts';
import { codeOfArray } from '../engine/dtypes.ts';
import { fail } from '../engine/errors.ts';
import { toTypedArray } from '../engine/export.ts';
import { blank, describe, holdInFrame, integers } from '../engine/frame.ts';
import { check, settings, wasm } from '../engine/runtime.ts';
import { isReadInParts, read, readPlaces, readSlices } from '../engine/staging.ts';
import { consume, type View } from '../engine/view.ts';
import { findView } from '../handle.ts';
import { temporary } from '../op/apply.ts';
import { computes, define, definition } from '../op/definition.ts';
import { axis, integer, operand, optional, parameter, self, tensor } from '../op/parameters.ts';
import { from } from './from.ts';

// `from` would truncate a fraction in silence.
function requireWhole(op: string, value: unknown, depth: number): void {
  if (typeof value === 'boolean')
    fail(
      'argument',
      op,
      'an index must be a whole number, not a boolean; to pick rows by a mask, use take(mask.nonzero().flatten())',
    );
  if (!isList(value))
    checkInteger(op, 'index', typeof value === 'bigint' ? Number(value) : value, 'index');
  else if (depth) for (let i = 0; i < value.length; i++) requireWhole(op, value[i], depth - 1);
}

function readIndices(op: string, _: string, value: unknown): View {
  if (codeOfArray(value) !== undefined) return temporary(from(op, value));
  const view = findView(value);
  if (view) return view;
  requireWhole(op, value, MAX_RANK);
  return temporary(from(op, value, Dtype.int32));
}

/** An integer tensor, or whole numbers in arrays. */
export const indices = (name = 'indices') => parameter(name, 'indices', readIndices);

// About what starting on one slice costs JavaScript, in elements copied.
const SLICE_COST = 64;
// The same for one element by itself.
const ELEMENT_COST = 32;

/** Whether copying in what is picked, at about `cost` elements, beats copying in all of `a`. */
const picksInPlace = ({ storage, layout }: View, cost: number) =>
  isReadInParts(storage) && (cost < layout.size || storage.byteLength > settings.maxHeapBytes / 2);

/** `resolve` gives the places of single elements, in steps of `step`. */
const pickFew = (op: string, a: View, step: number, resolve: (places: number) => number) =>
  compute(op, (result) => {
    const places = blank();
    check(op, resolve(places));
    return wasm.syn_cast(readPlaces(a, holdInFrame(places), step), a.layout.dtype, result);
  });

function takeFew(a: View, indices: View, axis: number): View {
  const op = 'take';
  const { layout } = a;
  const resolve = (result: number) =>
    wasm.syn_resolve_indices(describe(layout), read(indices), axis, result);
  if (layout.shape.length === 1) return pickFew(op, a, layout.strides[0], resolve);
  const resolved = compute(op, resolve);
  const chosen = consume(resolved, (view) => toTypedArray(op, view) as Int32Array);
  const inOrder = Array.from(chosen, (_, i) => i);
  return compute(op, (result) => {
    const slices = readSlices(a, axis < 0 ? axis + a.layout.shape.length : axis, chosen);
    return wasm.syn_take(slices, describe(resolved.layout, integers(inOrder)), axis, result);
  });
}

function take(op: string, [a, list, along]: readonly [View, View, number]): View {
  const { shape, size } = a.layout;
  const cost = list.layout.size * (size / (shape.at(along) ?? 1) + SLICE_COST);
  if (picksInPlace(a, cost)) return takeFew(a, list, along);
  return compute(op, (result) => wasm.syn_take(read(a), read(list), along, result));
}

function gather(op: string, [a, list, along]: readonly [View, View, number]): View {
  if (picksInPlace(a, list.layout.size * ELEMENT_COST + SLICE_COST))
    return pickFew(op, a, 1, (places) =>
      wasm.syn_resolve_places(describe(a.layout), read(list), along, places),
    );
  return compute(op, (result) => wasm.syn_gather(read(a), read(list), along, result));
}

const BY_VALUES = { isShapedByValues: () => true };
const firstAxis = optional(axis(), 0);
const PICK = [self, indices(), firstAxis] as const;
const PLACE = [self, indices(), operand('source'), firstAxis] as const;

export const indexing = define({
  take: definition('computes', PICK, take),
  gather: definition('computes', PICK, gather),
  indexAdd: computes(PLACE, (result, a, list, source, along) =>
    wasm.syn_index_add(read(a), read(list), read(source), along, result),
  ),
  scatter: computes(PLACE, (result, a, list, source, along) =>
    wasm.syn_scatter(read(a), read(list), read(source), along, result),
  ),
  scatterAdd: computes(PLACE, (result, a, list, source, along) =>
    wasm.syn_scatter_add(read(a), read(list), read(source), along, result),
  ),
  nonzero: computes([self], (result, a) => wasm.syn_nonzero(read(a), result), BY_VALUES),
  maskedSelect: computes(
    [self, tensor('mask')],
    (result, a, mask) => wasm.syn_masked_select(read(a), read(mask), result),
    BY_VALUES,
  ),
  bincount: computes(
    [self, optional(integer('length', 'shape'), 0)],
    (result, a, length) => wasm.syn_bincount(read(a), length, result),
    { isShapedByValues: ([, length]) => !length },
  ),
});
