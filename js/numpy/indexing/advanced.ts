// NumPy's `a[…]`, to read and to write.
import { apply, fail, isTensor, kind, show, Tensor } from '../../core.ts';
import { type ArrayInput, toTensor } from '../arrays.ts';
import { numpy } from '../call.ts';
import { array, given } from '../parameters.ts';
import { isPlain } from '../searching/comparable.ts';
import { type IndexSpec, isMask, readSpecs, select } from './selection.ts';
import { getSelection, putSelection } from './selection-ops.ts';

/** NumPy's `a[…]`, with slice specs, integer arrays and masks mixed. Slice specs alone give a view, and anything else a copy. */
export function index(a: ArrayInput, ...specs: IndexSpec[]): Tensor;
export function index(): Tensor {
  return numpy(
    'index',
    arguments,
    () => [array('a'), kind.rest(kind.anything('specs'))],
    (a, specs) => {
      const { view, indices, axes, position } = select('index', a, readSpecs('index', specs));
      if (!indices.length) return view;
      if (indices.length === 1) return view.take(indices[0], position);
      return apply<Tensor>(getSelection(), undefined, [view, indices, axes, position]);
    },
  );
}

/** Plain numbers must fit the dtype. As in NumPy, leading axes of size 1 count for nothing. */
function sourceFor(a: Tensor, values: unknown): Tensor {
  let source = isPlain(values) ? Tensor.from(values as number, a.dtype) : toTensor(values);
  while (source.shape[0] === 1) source = source.slice(0);
  return source;
}

/** NumPy's `a[…] = values`, in place, with `index`'s specs in a list. The last of repeated indices wins. Returns `a`. */
export function indexPut(a: Tensor, specs: readonly IndexSpec[], values: ArrayInput): Tensor;
export function indexPut(): Tensor {
  const op = 'indexPut';
  return numpy(
    op,
    arguments,
    () => [given('a'), kind.anything('specs'), given('values')],
    (target, list, values) => {
      if (!isTensor(target))
        fail('argument', op, `writes in place, so a must be a tensor, not ${show(target)}`);
      if (!Array.isArray(list))
        fail(
          'argument',
          op,
          `specs must be a list, as in [mask] or [':', [0, 2]], not ${show(list)}`,
        );
      const a = target as Tensor;
      const [specs, source] = [readSpecs(op, list), sourceFor(a, values)];
      const [mask] = specs;
      // Filling needs no list of places, so `compile` can follow it.
      if (specs.length === 1 && isMask(mask) && !source.ndim && `${mask.shape}` === `${a.shape}`)
        return a.maskedFill(mask, source.to(a.dtype), { out: a });
      const { view, indices, axes, position } = select(op, a, specs);
      if (indices.length) apply(putSelection(), undefined, [view, indices, axes, position, source]);
      else view.assign(source);
      return a;
    },
  );
}
