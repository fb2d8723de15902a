// The ops that read and write a selection. Storage that stays outside the heap is not brought in for a
// few of its elements.
import {
  blank,
  call,
  check,
  compute,
  definition,
  describe,
  elementsOutside,
  field,
  heapBytes,
  holdInFrame,
  integers,
  isReadInParts,
  kind,
  reachStretch,
  read,
  readLayout,
  readPlaces,
  room,
  type View,
  WIDTHS,
  wasm,
} from '../../core.ts';
import { Field } from '../../engine/abi.ts';
import { lazyOp } from '../call.ts';
import { engine } from '../module.ts';

/** About what copying one element by itself costs JavaScript, in elements copied in bulk. */
const ELEMENT_COST = 32;

type Picks = readonly [indices: View[], axes: readonly number[], position: number];

const selection = () =>
  [
    kind.tensor('a'),
    kind.tensors('indices'),
    kind.integerList('axes'),
    kind.integer('position'),
  ] as const;

const marshal = ([indices, axes, position]: Picks) =>
  [integers(indices.map((view) => read(view))), integers(axes), axes.length, position] as const;

/** Inside a call: a descriptor of the place of each selected element. */
function placesOf(op: string, a: View, picks: Picks): number {
  const places = blank();
  check(op, engine().syn_index_places(describe(a.layout), ...marshal(picks), places));
  return holdInFrame(places);
}

function picksFew({ layout }: View, [indices, axes]: Picks): boolean {
  const points = Math.max(...indices.map((view) => view.layout.size));
  return points * ELEMENT_COST < axes.reduce((size, axis) => size * layout.shape[axis], 1);
}

export const getSelection = () =>
  lazyOp('index', () =>
    definition('computes', selection(), (op, [a, ...picks]) =>
      compute(op, (result) =>
        isReadInParts(a.storage) && picksFew(a, picks)
          ? wasm.syn_cast(readPlaces(a, placesOf(op, a, picks), 1), a.layout.dtype, result)
          : engine().syn_index_get(read(a), ...marshal(picks), result),
      ),
    ),
  );

/** The engine cannot reach these bytes, so it finds the places and the values, and they are copied here. */
function putOutside(op: string, a: View, picks: Picks, source: View): void {
  const { bytes, dtype } = elementsOutside(a);
  check(op, wasm.syn_check_writable(describe(a.layout)));
  const places = placesOf(op, a, picks);
  const layout = { ...readLayout(places), dtype: a.layout.dtype };
  const [values, stored] = [describe(layout, room(layout.size * WIDTHS[layout.dtype])), blank()];
  check(op, wasm.syn_assign(values, read(source)));
  // Halves are held outside as fp32.
  check(op, wasm.syn_cast(values, dtype, stored));
  const [width, heap] = [WIDTHS[dtype], heapBytes];
  const list = new Int32Array(heap.buffer, field(places, Field.base), layout.size);
  let from = field(holdInFrame(stored), Field.base);
  for (let i = 0; i < list.length; i++) {
    const to = (a.layout.offset + list[i]) * width;
    for (let byte = 0; byte < width; byte++) bytes[to + byte] = heap[from++];
  }
}

export const putSelection = () =>
  lazyOp('indexPut', () =>
    definition(
      'writes',
      [...selection(), kind.tensor('values')],
      (op, [a, indices, axes, position, source]) =>
        call(op, () => {
          const picks = [indices, axes, position] as const;
          if (isReadInParts(a.storage)) putOutside(op, a, picks, source);
          else {
            const target = describe(a.layout, reachStretch(a, 0, a.storage.byteLength, true));
            check(op, engine().syn_index_put(target, ...marshal(picks), read(source)));
          }
          return a;
        }),
    ),
  );
