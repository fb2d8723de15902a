import { integer, integersOf, limitArguments, shapeOf } from './arguments.ts';
import { MAX_RANK, Status } from './engine/abi.ts';
import { askIntegers as ask, call } from './engine/call.ts';
import { fail, show } from './engine/errors.ts';
import { integers, room } from './engine/frame.ts';
import { wasm } from './engine/runtime.ts';

type Sizes = readonly number[];

const broadcastInto = (a: Sizes, b: Sizes, answer: number) =>
  wasm.syn_shape_broadcast(integers(a), a.length, integers(b), b.length, answer);

function broadcasts(op: string, first: Sizes, second: Sizes): boolean {
  const [a, b] = [shapeOf(op, first), shapeOf(op, second)];
  // A bad shape is an error, not a "no".
  for (const s of [a, b]) ask(op, 1, (size) => wasm.syn_shape_size(integers(s), s.length, size));
  return call(op, () => broadcastInto(a, b, room(4 * MAX_RANK)) === Status.ok);
}

/** Functions on shapes as plain arrays. */
export const Shape = {
  /** The number of elements: 1 for `[]`. */
  size(shape: Sizes): number {
    limitArguments('Shape.size', 1, arguments);
    const s = shapeOf('Shape.size', shape);
    return ask('Shape.size', 1, (size) => wasm.syn_shape_size(integers(s), s.length, size))[0];
  },

  /** Whether ranks and sizes are the same. */
  equal(a: Sizes, b: Sizes): boolean {
    limitArguments('Shape.equal', 2, arguments);
    return String(shapeOf('Shape.equal', a)) === String(shapeOf('Shape.equal', b));
  },

  /** Whether the shape has no axes. */
  isScalar(shape: Sizes): boolean {
    limitArguments('Shape.isScalar', 1, arguments);
    return shapeOf('Shape.isScalar', shape).length === 0;
  },

  /** Row-major strides, in elements. */
  strides(shape: Sizes): number[] {
    limitArguments('Shape.strides', 1, arguments);
    const op = 'Shape.strides';
    const s = shapeOf(op, shape);
    return ask(op, s.length, (strides) => wasm.syn_shape_strides(integers(s), s.length, strides));
  },

  /** The position of an index: the sum of index times stride. */
  ravel(index: Sizes, strides: Sizes): number {
    limitArguments('Shape.ravel', 2, arguments);
    const op = 'Shape.ravel';
    const [at, steps] = [integersOf(op, 'index', index), integersOf(op, 'strides', strides)];
    if (at.length !== steps.length) {
      fail('index', op, `index ${show(at)} and strides ${show(steps)} differ in length`);
    }
    return ask(op, 1, (sum) =>
      wasm.syn_shape_ravel(integers(at), integers(steps), at.length, sum),
    )[0];
  },

  /** The index of row-major element number `position`. */
  unravel(position: number, shape: Sizes): number[] {
    limitArguments('Shape.unravel', 2, arguments);
    const op = 'Shape.unravel';
    const [k, s] = [integer(op, 'position', position, 'index'), shapeOf(op, shape)];
    return ask(op, s.length, (index) => wasm.syn_shape_unravel(k, integers(s), s.length, index));
  },

  /** `spec` with its -1 replaced so that it has the size of `current`. Beside a zero size, -1 is 0. */
  resolve(current: Sizes, spec: Sizes): number[] {
    limitArguments('Shape.resolve', 2, arguments);
    const op = 'Shape.resolve';
    const [from, to] = [shapeOf(op, current), shapeOf(op, spec)];
    return ask(op, to.length, (resolved) =>
      wasm.syn_shape_resolve(integers(from), from.length, integers(to), to.length, resolved),
    );
  },

  /** The shape that both broadcast to. Throws if there is none. */
  broadcast(a: Sizes, b: Sizes): number[] {
    limitArguments('Shape.broadcast', 2, arguments);
    const op = 'Shape.broadcast';
    const [first, second] = [shapeOf(op, a), shapeOf(op, b)];
    const rank = Math.max(first.length, second.length);
    return ask(op, rank, (answer) => broadcastInto(first, second, answer));
  },

  /** Whether the two broadcast together. */
  canBroadcast(a: Sizes, b: Sizes): boolean {
    limitArguments('Shape.canBroadcast', 2, arguments);
    return broadcasts('Shape.canBroadcast', a, b);
  },

  /** Whether the two broadcast together and have the same rank. */
  isCompatible(a: Sizes, b: Sizes): boolean {
    limitArguments('Shape.isCompatible', 2, arguments);
    return broadcasts('Shape.isCompatible', a, b) && a.length === b.length;
  },

  /** Which element of shape `source` lies at `index` of a shape that it was broadcast to. */
  broadcastIndex(index: Sizes, source: Sizes): number[] {
    limitArguments('Shape.broadcastIndex', 2, arguments);
    const op = 'Shape.broadcastIndex';
    const [at, s] = [integersOf(op, 'index', index), shapeOf(op, source)];
    return ask(op, s.length, (answer) =>
      wasm.syn_shape_broadcast_index(integers(at), at.length, integers(s), s.length, answer),
    );
  },

  /** As messages show it: `[2,3]`. */
  format(shape: Sizes): string {
    limitArguments('Shape.format', 1, arguments);
    return `[${shapeOf('Shape.format', shape)}]`;
  },
};
