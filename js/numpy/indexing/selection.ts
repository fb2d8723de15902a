// What NumPy's `a[…]` selects: a view, and the index tensors that pick from it.
import { fail, isList, isTensor, show, type Tensor } from '../../core.ts';
import type { SliceSpec } from '../../types.ts';
import { type ArrayInput, toIntegers } from '../arrays.ts';
import { indicesOf, positionsOf } from '../searching/nonzero.ts';

/** What `slice` takes for one axis, or integers to pick by, or a `bool` mask for as many axes as it has. */
export type IndexSpec = SliceSpec | ArrayInput;

/** As the arguments of `syn_index_get`. With no indices, it is all of the view. */
export interface Selection {
  view: Tensor;
  indices: Tensor[];
  axes: number[];
  position: number;
}

type Spec = SliceSpec | Tensor;

const isPicker = (spec: unknown): spec is Tensor => isTensor(spec);
export const isMask = (spec: unknown): spec is Tensor => isPicker(spec) && spec.dtype === 'bool';

/** Arrays become tensors. Beside one, integers do too, as they count in the rule for the axes' order. */
export function readSpecs(op: string, specs: readonly unknown[]): Spec[] {
  const picks = (spec: unknown) => isTensor(spec) || isList(spec) || typeof spec === 'boolean';
  const isAdvanced = specs.some(picks);
  return Array.from(specs, (given) => {
    const spec = typeof given === 'bigint' ? Number(given) : given;
    if (!picks(spec) && !(isAdvanced && typeof spec === 'number')) return spec as SliceSpec;
    const picker = toIntegers(op, 'an index', spec);
    if (picker.size && !/int|bool/.test(picker.dtype))
      fail(
        'dtype',
        op,
        `an index must hold integers or bools, not ${picker.dtype}; convert with to('int32')`,
      );
    return picker;
  });
}

function checkMask(op: string, mask: Tensor, view: Tensor, axis: number): void {
  const sizes = Array.from(view.shape).slice(axis, axis + mask.ndim);
  if (`${sizes}` !== `${Array.from(mask.shape)}`)
    fail(
      'shape',
      op,
      `a mask of shape ${show(mask.shape)} does not match the axes that it covers, of sizes ${show(sizes)}`,
    );
}

/** A mask's axes become one where strides allow that, which saves unravelling its positions. */
function joinAxes(view: Tensor, axis: number, count: number): Tensor | undefined {
  const [shape, { strides }] = [Array.from(view.shape), view];
  for (let i = axis + 1; i < axis + count; i++)
    if (strides[i - 1] !== strides[i] * shape[i]) return undefined;
  const size = shape.splice(axis, count).reduce((product, each) => product * each, 1);
  shape.splice(axis, 0, size);
  return view.reshape(shape);
}

export function select(op: string, a: Tensor, specs: readonly Spec[]): Selection {
  // Picked axes stay whole in the view, and a 0-d mask picks from a new one.
  const slicesOf = (spec: Spec): SliceSpec[] => {
    if (!isPicker(spec)) return [spec];
    return isMask(spec) && !spec.ndim ? [null] : Array(isMask(spec) ? spec.ndim : 1).fill(':');
  };
  const slices = specs.flatMap(slicesOf);
  let view = a.slice(...slices);
  const skipped = view.ndim - slices.length + 1;
  const [indices, axes]: [Tensor[], number[]] = [[], []];
  let axis = 0;
  for (const spec of specs) {
    if (!isPicker(spec)) {
      axis += spec === '...' ? skipped : 1;
      continue;
    }
    let pickers = [spec];
    if (isMask(spec)) {
      checkMask(op, spec, view, axis);
      const joined = spec.ndim > 1 ? joinAxes(view, axis, spec.ndim) : view;
      pickers = joined ? [positionsOf(spec)] : indicesOf(spec);
      view = joined ?? view;
    }
    for (const picker of pickers) {
      indices.push(picker);
      axes.push(axis++);
    }
  }
  // Picked axes stay in their place if nothing stands between them, and else go first.
  const places = specs.flatMap((spec, i) => (isPicker(spec) ? [i] : []));
  const areAdjacent = places.every((place, i) => place === places[0] + i);
  return { view, indices, axes, position: areAdjacent ? axes[0] : 0 };
}
