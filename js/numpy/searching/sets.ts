// Arrays as sets of their elements.
import { apply, computes, kind, read, Tensor } from '../../core.ts';
import { type ArrayInput, promote, together } from '../arrays.ts';
import { lazyOp, numpy } from '../call.ts';
import { isComplex } from '../dtypes/kinds.ts';
import { engine } from '../module.ts';
import { given, option } from '../parameters.ts';
import { comparable, isPlain } from './comparable.ts';
import { distinct } from './distinct.ts';
import { hasNan, keysOfColumns } from './ranks.ts';

export interface SetOptions {
  /** Promises that neither array repeats a value. */
  assumeUnique?: boolean;
}

export interface IsinOptions extends SetOptions {
  invert?: boolean;
  /** Has no effect: a table is used wherever it pays. */
  kind?: 'sort' | 'table' | null;
}

export interface IntersectOptions extends SetOptions {
  returnIndices?: boolean;
}

/** The common values, and where each first occurs in the flattened arrays. */
export interface Intersection {
  values: Tensor;
  indices1: Tensor;
  indices2: Tensor;
}

const find = () =>
  lazyOp('isin', () =>
    computes([kind.tensor('element'), kind.tensor('testElements')], (result, values, set) =>
      engine().syn_isin(read(values), read(set), result),
    ),
  );

const joined = (a: Tensor, b: Tensor) => Tensor.concat([a.flatten(), b.flatten()]);

function isAmong(values: Tensor, set: Tensor): Tensor {
  if (!isComplex(values.dtype) && !isComplex(set.dtype))
    return apply(find(), undefined, [values, set]);
  const keys = keysOfColumns(joined(values, set).unsqueeze(0));
  const [own, others] = keys.split([values.size, set.size]);
  return isAmong(own, others).reshape(values.shape).maskedFill(hasNan(values), 0);
}

/** Whether each of `element` equals one of `testElements`. NaN equals nothing. */
export function isin(
  element: ArrayInput,
  testElements: ArrayInput,
  assumeUnique?: boolean | IsinOptions,
  invert?: boolean | IsinOptions,
  options?: IsinOptions,
): Tensor;
export function isin(): Tensor {
  return numpy(
    'isin',
    arguments,
    () => [
      given('element'),
      given('testElements'),
      option('assumeUnique'),
      option('invert'),
      kind.key(kind.choice('kind', { sort: 0, table: 0 })),
    ],
    (element, testElements, _, invert) => {
      const [values, set] = comparable(element, testElements);
      const found = isAmong(values, set);
      return invert ? found.logicalNot() : found;
    },
  );
}

/** The sorted values that both arrays hold. With `returnIndices`, also where each first occurs. */
export function intersect1d(
  ar1: ArrayInput,
  ar2: ArrayInput,
  options: IntersectOptions & { returnIndices: true },
): Intersection;
export function intersect1d(
  ar1: ArrayInput,
  ar2: ArrayInput,
  assumeUnique?: boolean | (SetOptions & { returnIndices?: false }),
): Tensor;
export function intersect1d(
  ar1: ArrayInput,
  ar2: ArrayInput,
  assumeUnique?: boolean | IntersectOptions,
  returnIndices?: boolean | IntersectOptions,
): Tensor | Intersection;
export function intersect1d(): Tensor | Intersection {
  return numpy(
    'intersect1d',
    arguments,
    () => [given('ar1'), given('ar2'), option('assumeUnique'), option('returnIndices')],
    (ar1, ar2, _, returnIndices) => {
      const pair = together([ar1, ar2]);
      const dtype = promote(pair[0].dtype, pair[1].dtype);
      const [first, second] = pair.map((a) => distinct(a.to(dtype), true, returnIndices));
      const [own, others] = [first.values(), second.values()];
      const isShared = isAmong(own, others);
      const values = own.maskedSelect(isShared);
      if (!returnIndices) return values;
      const indices2 = second.indices().maskedSelect(isAmong(others, values));
      return { values, indices1: first.indices().maskedSelect(isShared), indices2 };
    },
  );
}

/** The sorted values that either array holds. */
export function union1d(ar1: ArrayInput, ar2: ArrayInput): Tensor;
export function union1d(): Tensor {
  return numpy(
    'union1d',
    arguments,
    () => [given('ar1'), given('ar2')],
    (ar1, ar2) => {
      const [a, b] = together([ar1, ar2]);
      return distinct(joined(a, b), true).values();
    },
  );
}

/** The sorted values of `ar1` that `ar2` lacks. With `assumeUnique`, they keep their order. */
export function setdiff1d(
  ar1: ArrayInput,
  ar2: ArrayInput,
  assumeUnique?: boolean | SetOptions,
): Tensor;
export function setdiff1d(): Tensor {
  return numpy(
    'setdiff1d',
    arguments,
    () => [given('ar1'), given('ar2'), option('assumeUnique')],
    (ar1, ar2, assumeUnique) => {
      const [a, set] = comparable(isPlain(ar1) ? together([ar1, ar2])[0] : ar1, ar2);
      const values = assumeUnique ? a : distinct(a, true).values();
      return values.maskedSelect(isAmong(values, set).logicalNot());
    },
  );
}
