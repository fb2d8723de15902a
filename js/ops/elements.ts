// Reading and writing elements: by index, as nested arrays, and all at once.
import { synchronous } from '../arguments.ts';
import { borrow } from '../engine/borrow.ts';
import { type Code, type Element, isComplexDtype, type TypedArray } from '../engine/dtypes.ts';
import { readElement, writeElement } from '../engine/element.ts';
import { fail, show, TensorError } from '../engine/errors.ts';
import { cast, liveData, toBytes, toTypedArray } from '../engine/export.ts';
import { consume, type Layout, type View } from '../engine/view.ts';
import { define, definition } from '../op/definition.ts';
import { dtype, element, parameter, positionOrKey, self } from '../op/parameters.ts';
import { isWatched, perform } from '../op/watch.ts';

type Nested = Element | Nested[];

// JavaScript's heap cannot hold many more values than this in plain arrays, and running out of it
// ends the process.
const MAX_NESTED = 2 ** 26;
// V8 makes a longer `new Array` a slow dictionary.
const MAX_PRESIZED = 2 ** 25;

// The texts are the SDK's.
function position({ shape, strides, offset }: Layout, index: readonly number[]): number {
  if (index.length !== shape.length) {
    throw new TensorError('index', `Expected ${shape.length} indices, got ${index.length}`);
  }
  let at = offset;
  for (let axis = 0; axis < shape.length; axis++) {
    const i = index[axis];
    if (!Number.isInteger(i) || i < 0 || i >= shape[axis]) {
      const text = `Index ${show(i)} out of bounds for axis ${axis} with size ${shape[axis]}`;
      throw new TensorError('index', text);
    }
    at += i * strides[axis];
  }
  return at;
}

function item(view: View): Element {
  const { layout } = view;
  if (layout.size !== 1) {
    const has = `shape ${show(layout.shape)} has ${layout.size}`;
    fail('shape', 'item', `needs exactly one element, but ${has}; use get() or toArray()`);
  }
  return readElement('item', view, layout.offset);
}

const get = (view: View, at: number[]) => readElement('get', view, position(view.layout, at));

const set = (view: View, value: Element, at: number[]) =>
  writeElement('set', view, position(view.layout, at), value);

function toArray(view: View): Nested {
  const { shape } = view.layout;
  const rows = shape.slice(0, shape.includes(0) ? shape.indexOf(0) : -1);
  const isComplex = isComplexDtype(view.layout.dtype);
  // Each innermost array costs about as much as eight numbers, and so does a complex element.
  if (view.layout.size * (isComplex ? 8 : 1) + 8 * rows.reduce((a, b) => a * b, 1) > MAX_NESTED) {
    fail('memory', 'toArray', `shape ${show(shape)} is too large for arrays; use toTypedArray()`);
  }
  const flat = toTypedArray('toArray', view);
  let next = 0;
  const pair = () => ({ re: flat[next++] as number, im: flat[next++] as number });
  const build = (axis: number, length = shape[axis]): Nested[] => {
    if (length > MAX_PRESIZED)
      return build(axis, length >> 1).concat(build(axis, length - (length >> 1)));
    const row = new Array<Nested>(length);
    if (axis < shape.length - 1) for (let i = 0; i < length; i++) row[i] = build(axis + 1);
    else if (isComplex) for (let i = 0; i < length; i++) row[i] = pair();
    else for (let i = 0; i < length; i++) row[i] = flat[next++];
    return row;
  };
  return shape.length ? build(0) : isComplex ? pair() : flat[0];
}

function toArrayOf(op: string, view: View, code: Code = view.layout.dtype): TypedArray {
  if (code === view.layout.dtype) return toTypedArray(op, view);
  return consume(cast(op, view, code), (converted) => toTypedArray(op, converted));
}

// `position` checks each, in the SDK's words.
const index = parameter('index', 'index', (_op, _name, value) => value as number[], 'rest');
const use = parameter('use', 'function', (op, _, value) =>
  synchronous(op, value as (elements: TypedArray) => unknown),
);

export const accessing = define({
  get: definition('reads', [self, index], (_, [a, at]) => get(a, at)),
  set: definition('writes', [self, element('value'), index], (_, [a, value, at]) =>
    set(a, value, at),
  ),
  item: definition('reads', [self], (_, [a]) => item(a)),
  toArray: definition('reads', [self], (_, [a]) => toArray(a)),
  toTypedArray: definition('reads', [self, positionOrKey(dtype)], (op, [a, code]) =>
    toArrayOf(op, a, code),
  ),
  toBytes: definition('reads', [self], (op, [a]) => toBytes(op, a)),
  data: definition('reads', [self], (_, [a]) => liveData(a)),
  borrow: definition('reads', [self, use], (_, [a, callback]) => borrow(a, callback)),
});

// These three stand in users' own loops, where `apply` would take several times their work.
export const getElement = (a: View, at: number[]): Element =>
  isWatched() ? (perform(accessing.get, [a, at]) as Element) : get(a, at);

export const setElement = (a: View, value: Element, at: number[]): unknown =>
  isWatched() ? perform(accessing.set, [a, value, at]) : set(a, value, at);

export const getItem = (a: View): Element =>
  isWatched() ? (perform(accessing.item, [a]) as Element) : item(a);
