// Conversions, and the rules for them.
import { fail, isTensor, kind, Tensor } from '../../core.ts';
import type { DType, DTypeName } from '../../engine/dtypes.ts';
import { type ArrayInput, promote, together } from '../arrays.ts';
import { numpy } from '../call.ts';
import { converted } from '../converted.ts';
import { dtype, given } from '../parameters.ts';
import { device, oneOf } from '../shapes/parameters.ts';
import { digitsOf, isComplex, isInexact, isRealFloat, isSigned, isUnsigned } from './kinds.ts';
import { type DTypeKind, dtypeOrTensor, kindTest } from './parameters.ts';

/** A copy in another dtype. With `copy: false`, a tensor that has the dtype comes back itself. */
export function astype(
  x: ArrayInput,
  dtype: DTypeName,
  options?: { copy?: boolean; device?: 'cpu' },
): Tensor;
export function astype(): Tensor {
  return numpy(
    'astype',
    arguments,
    () => [given('x'), dtype(), kind.key(kind.flag('copy'), true), device()],
    (x, dtype, copy) => converted(x, dtype, copy),
  );
}

/** NumPy's rules for which conversions are allowed. */
export type Casting = 'no' | 'equiv' | 'safe' | 'same_kind' | 'unsafe';

const rankOfKind = (dtype: DType) =>
  [isUnsigned, isSigned, isRealFloat, isComplex].findIndex((isOfKind) => isOfKind(dtype));

// NumPy counts every integer as safe in a double.
const hasRoom = (from: DType, to: DType) =>
  isInexact(from)
    ? promote(from, to) === to
    : digitsOf(from) <= digitsOf(to) || (isInexact(to) && digitsOf(to) === 53);

/** Whether `casting` allows a conversion. The default, `'safe'`, allows those that keep every value. */
export function canCast(
  from: DTypeName | Tensor,
  to: DTypeName,
  casting?: Casting | { casting?: Casting },
): boolean;
export function canCast(): boolean {
  return numpy(
    'canCast',
    arguments,
    () => [
      dtypeOrTensor('from'),
      dtype('to'),
      kind.positionOrKey(oneOf('casting', ['no', 'equiv', 'safe', 'same_kind', 'unsafe']), 'safe'),
    ],
    (from, to, casting) => {
      if (from === to || casting === 'unsafe') return true;
      if (rankOfKind(from) > rankOfKind(to)) return false;
      return casting === 'same_kind' || (casting === 'safe' && hasRoom(from, to));
    },
  );
}

/** Floats go first, as one settles what `uint64` and a signed integer cannot. */
export const commonDtype = (dtypes: readonly DType[]): DType =>
  dtypes.reduce(
    (common, each) => (common === each ? each : promote(common, each)),
    dtypes.find(isInexact) ?? dtypes[0],
  );

// Only whether a number is whole decides the dtype, so one that does not fit is no error here.
const standIn = (value: unknown) =>
  typeof value === 'bigint' ? 0n : Number.isInteger(value) ? 0 : value;

/** The dtype that arithmetic on these arrays, dtypes and numbers gives. */
export function resultType(...arraysAndDtypes: (ArrayInput | DTypeName)[]): DType;
export function resultType(): DType {
  return numpy(
    'resultType',
    arguments,
    () => [kind.rest(given('an array or dtype'))],
    (values) => {
      if (!values.length) fail('argument', 'resultType', 'needs at least one array or dtype');
      const isTyped = (value: unknown) => typeof value === 'string' || isTensor(value);
      const dtypes = values
        .filter(isTyped)
        .map((value) => dtypeOrTensor('dtype').read('resultType', 'dtype', value));
      const typed = dtypes.length ? [Tensor.zeros([], commonDtype(dtypes))] : [];
      const plain = values.filter((value) => !isTyped(value)).map(standIn);
      return commonDtype(together([...typed, ...plain]).map((tensor) => tensor.dtype));
    },
  );
}

/** Whether a dtype is of a kind, is a given dtype, or matches any of a list of these. */
export function isdtype(
  dtype: DTypeName,
  kind: DTypeKind | DTypeName | readonly (DTypeKind | DTypeName)[],
): boolean;
export function isdtype(): boolean {
  return numpy(
    'isdtype',
    arguments,
    () => [dtype(), kindTest()],
    (dtype, matches) => matches(dtype),
  );
}
