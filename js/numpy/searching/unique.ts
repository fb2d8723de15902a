// NumPy's `unique`, and the standard's four forms of it.
import { kind, type Tensor } from '../../core.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { array, option } from '../parameters.ts';
import { resolveAxis } from '../shapes/axis.ts';
import { type Distinct, distinct, distinctSlices } from './distinct.ts';

export interface UniqueOptions {
  returnIndex?: boolean;
  returnInverse?: boolean;
  returnCounts?: boolean;
  axis?: number | null;
  /** Whether all NaNs count as one value, as they do by default. */
  equalNan?: boolean;
  /** The values are sorted either way. */
  sorted?: boolean;
}

export interface UniqueResult {
  values: Tensor;
  /** Where each value first occurs. */
  indices: Tensor;
  /** For each element, the position of its value. */
  inverseIndices: Tensor;
  counts: Tensor;
}

type Field = keyof UniqueResult;
type FieldIf<Flag, Name extends Field> = [Flag] extends [true] ? Name : never;
type AskedFields<Options extends UniqueOptions> =
  | FieldIf<Options['returnIndex'], 'indices'>
  | FieldIf<Options['returnInverse'], 'inverseIndices'>
  | FieldIf<Options['returnCounts'], 'counts'>;
type SomeFields = Pick<UniqueResult, 'values'> & Partial<UniqueResult>;

/** What `unique` gives with these options. */
export type UniqueOf<Options extends UniqueOptions> = [AskedFields<Options>] extends [never]
  ? true extends Options[keyof Options & `return${string}`]
    ? Tensor | SomeFields
    : Tensor
  : Pick<UniqueResult, 'values' | AskedFields<Options>> & SomeFields;

function collect<Name extends Field>(found: Distinct, names: Name[], shape: readonly number[]) {
  const result = { values: found.values() } as UniqueResult;
  for (const name of names)
    result[name] = name === 'inverseIndices' ? found[name]().reshape(shape) : found[name]();
  return result as Pick<UniqueResult, 'values' | Name>;
}

function alongAxis(a: Tensor, axis: number): Distinct {
  const others = Array.from(a.shape.keys()).filter((each) => each !== axis);
  const length = others.reduce((size, each) => size * a.shape[each], 1);
  return distinctSlices(a, axis, a.permute([...others, axis]).reshape([length, a.shape[axis]]));
}

/** The sorted distinct elements, or slices along `axis`. With a `return…` option, an object of `values` and what was asked for. */
export function unique(ar: ArrayInput): Tensor;
export function unique<Options extends UniqueOptions>(
  ar: ArrayInput,
  options: Options & Record<Exclude<keyof Options, keyof UniqueOptions>, never>,
): UniqueOf<Options>;
export function unique(
  ar: ArrayInput,
  returnIndex: boolean,
  returnInverse?: boolean | UniqueOptions,
  returnCounts?: boolean | UniqueOptions,
  axis?: number | null | UniqueOptions,
  options?: UniqueOptions,
): Tensor | SomeFields;
export function unique(): Tensor | SomeFields {
  return numpy(
    'unique',
    arguments,
    () => [
      array('ar'),
      option('returnIndex'),
      option('returnInverse'),
      option('returnCounts'),
      kind.positionOrKey(kind.axis()),
      kind.key(kind.flag('equalNan'), true),
      kind.key(kind.flag('sorted')),
    ],
    (a, index, inverse, counts, axis, equalNan) => {
      const along = axis === undefined ? 0 : resolveAxis('unique', axis, a.ndim);
      const isFlat = axis === undefined || a.ndim === 1;
      const found = isFlat ? distinct(a, equalNan, index || inverse) : alongAxis(a, along);
      const names = (['indices', 'inverseIndices', 'counts'] as const).filter(
        (_, i) => [index, inverse, counts][i],
      );
      return names.length ? collect(found, names, isFlat ? a.shape : [-1]) : found.values();
    },
  );
}

const standard = <Name extends Field>(name: string, given: IArguments, names: Name[]) =>
  numpy(
    name,
    given,
    () => [array('x')],
    (x) => collect(distinct(x, false, names.includes('inverseIndices' as Name)), names, x.shape),
  );

/** The sorted distinct elements with their first indices, the inverse and the counts. Each NaN is distinct. */
export function uniqueAll(x: ArrayInput): UniqueResult;
export function uniqueAll(): UniqueResult {
  return standard('uniqueAll', arguments, ['indices', 'inverseIndices', 'counts']);
}

/** The sorted distinct elements, and how often each occurs. Each NaN is distinct. */
export function uniqueCounts(x: ArrayInput): Pick<UniqueResult, 'values' | 'counts'>;
export function uniqueCounts(): Pick<UniqueResult, 'values' | 'counts'> {
  return standard('uniqueCounts', arguments, ['counts']);
}

/** The sorted distinct elements, and each element's position among them. Each NaN is distinct. */
export function uniqueInverse(x: ArrayInput): Pick<UniqueResult, 'values' | 'inverseIndices'>;
export function uniqueInverse(): Pick<UniqueResult, 'values' | 'inverseIndices'> {
  return standard('uniqueInverse', arguments, ['inverseIndices']);
}

/** The sorted distinct elements. Each NaN is distinct. */
export function uniqueValues(x: ArrayInput): Tensor;
export function uniqueValues(): Tensor {
  return standard('uniqueValues', arguments, []).values;
}
