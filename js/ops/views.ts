// Views on the same storage.
import { integer as checkInteger, integersOf, isList, shapeOf } from '../arguments.ts';
import { Status } from '../engine/abi.ts';
import { askFlag, call } from '../engine/call.ts';
import { deriveLayout, NO_VIEW } from '../engine/derive.ts';
import { PARTS } from '../engine/dtypes.ts';
import { fail, show } from '../engine/errors.ts';
import { cast } from '../engine/export.ts';
import {
  DESCRIPTOR_BYTES,
  describe,
  frameOp,
  integers,
  readLayout,
  room,
} from '../engine/frame.ts';
import { check, wasm } from '../engine/runtime.ts';
import { consume, type Layout, View } from '../engine/view.ts';
import { define, definition, views } from '../op/definition.ts';
import {
  axes,
  axis,
  integer,
  integerList,
  optional,
  parameter,
  rest,
  self,
  shape,
} from '../op/parameters.ts';
import { encodeSpec } from './slice-specs.ts';

/** Another handle on the same elements in the same order, which therefore share `.data`. */
function sameElements(view: View, layout: Layout): View {
  const twin = new View(view.storage, layout, view.anchor);
  if (layout.size !== view.storage.length) twin.window = view.window ??= {};
  return twin;
}

function reshapeInPlace(result: number, { layout }: View, shape: number[]): number {
  const needsCopy = askFlag((answer) =>
    wasm.syn_reshape_view(describe(layout), integers(shape), shape.length, result, answer),
  );
  return needsCopy ? NO_VIEW : Status.ok;
}

function reshape(op: string, view: View, shape: number[]): View {
  const layout = deriveLayout(op, reshapeInPlace, [view, shape]);
  if (layout) return sameElements(view, layout);
  return consume(cast(op, view), (copy) => reshape(op, copy, shape));
}

function flatten(op: string, [view, start, end]: readonly [View, number, number]): View {
  const { shape } = view.layout;
  const rank = shape.length || 1;
  const [first, last] = [start, end].map((at) => (at < 0 ? at + rank : at));
  if (Math.min(first, last) < 0 || Math.max(first, last) >= rank)
    fail('index', op, `axes ${start} to ${end} are out of range for shape ${show(shape)}`);
  if (first > last)
    fail('argument', op, `start ${start} comes after end ${end} in shape ${show(shape)}`);
  // Beside an empty axis, the product may be past the limit.
  const size = shapeOf(op, [shape.slice(first, last + 1).reduce((a, b) => a * b, 1)]);
  return reshape(op, view, [...shape.slice(0, first), ...size, ...shape.slice(last + 1)]);
}

// Each part is an object, and running out of JavaScript's heap ends the process.
const MAX_PARTS = 2 ** 21;

const countOrSizes = parameter('countOrSizes', 'integers', (op, _, value) =>
  isList(value) ? integersOf(op, 'sizes', value) : checkInteger(op, 'the count', value, 'argument'),
);

function split(
  op: string,
  [view, parts, along]: readonly [View, number | number[], number],
): View[] {
  const count = typeof parts === 'number' ? parts : parts.length;
  return call(op, () => {
    const [source, list] = [describe(view.layout), typeof parts === 'number' ? 0 : integers(parts)];
    check(op, wasm.syn_split(source, list, count, along, 0));
    if (count > MAX_PARTS)
      fail('argument', op, `${count} parts are past the limit of ${MAX_PARTS}; use slice`);
    const layouts = room(count * DESCRIPTOR_BYTES);
    check(op, wasm.syn_split(source, list, count, along, layouts));
    const part = (i: number) =>
      new View(view.storage, readLayout(layouts + i * DESCRIPTOR_BYTES), view.anchor);
    return Array.from({ length: count }, (_, i) => part(i));
  });
}

function transpose(result: number, { layout }: View, first?: number, second?: number): number {
  if (first === undefined && second === undefined)
    return wasm.syn_permute(describe(layout), 0, 0, result);
  if (first === undefined || second === undefined)
    fail('argument', frameOp, 'takes two axes to swap, or none to reverse them all');
  return wasm.syn_transpose(describe(layout), first, second, result);
}

function slice(result: number, { layout }: View, specs: number[][]): number {
  const words: number[] = [];
  for (const spec of specs) words.push(...spec);
  return wasm.syn_slice(describe(layout), integers(words), specs.length, result);
}

function asStrided(
  result: number,
  a: View,
  sizes: number[],
  steps: number[],
  offset: number,
): number {
  if (sizes.length !== steps.length)
    fail('argument', frameOp, `shape ${show(sizes)} needs one stride per axis, not ${show(steps)}`);
  return wasm.syn_as_strided_within(
    describe(a.layout),
    a.storage.length / PARTS[a.layout.dtype],
    integers(sizes),
    integers(steps),
    sizes.length,
    offset,
    result,
  );
}

const listOrNull = (list: number[] | undefined) => (list ? integers(list) : 0);

export const viewing = define({
  reshape: definition('views', [self, shape()], (op, [a, sizes]) => reshape(op, a, sizes)),
  flatten: definition(
    'views',
    [self, optional(axis('start'), 0), optional(axis('end'), -1)],
    flatten,
  ),
  contiguous: definition('views', [self], (op, [a]) =>
    a.layout.isContiguous ? sameElements(a, a.layout) : cast(op, a),
  ),
  permute: views([self, axes('axes')], (result, a, order) =>
    wasm.syn_permute(describe(a.layout), integers(order), order.length, result),
  ),
  transpose: views([self, optional(axis('first')), optional(axis('second'))], transpose),
  slice: views(
    [self, rest(parameter('specs', 'slice', (_op, _name, spec) => encodeSpec(spec)))],
    slice,
  ),
  squeeze: views([self, optional(axes('axis'))], (result, a, list) =>
    wasm.syn_squeeze(describe(a.layout), listOrNull(list), list?.length ?? 0, result),
  ),
  unsqueeze: views([self, axis()], (result, a, at) =>
    wasm.syn_unsqueeze(describe(a.layout), at, result),
  ),
  flip: views([self, optional(axes('axes'))], (result, a, list) =>
    wasm.syn_flip(describe(a.layout), listOrNull(list), list?.length ?? 0, result),
  ),
  expand: views([self, shape()], (result, a, sizes) =>
    wasm.syn_expand(describe(a.layout), integers(sizes), sizes.length, result),
  ),
  unfold: views(
    [self, axis(), integer('size', 'shape'), optional(integer('step'), 1)],
    (result, a, along, size, step) =>
      wasm.syn_unfold(describe(a.layout), along, size, step, result),
  ),
  split: definition('views', [self, countOrSizes, optional(axis(), 0)], split),
  asStrided: views(
    [self, shape(), integerList('strides'), optional(integer('offset', 'index'), 0)],
    asStrided,
  ),
});
