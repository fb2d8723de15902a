// Parameters that name dtypes, or kinds of them.
import { fail, isTensor, kind, show, type Tensor } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import { dtype } from '../parameters.ts';
import { isComplex, isInteger, isRealFloat, isSigned, isUnsigned } from './kinds.ts';

/** The standard's names for the kinds of dtype. */
export type DTypeKind =
  | 'bool'
  | 'signed integer'
  | 'unsigned integer'
  | 'integral'
  | 'real floating'
  | 'complex floating'
  | 'numeric';

type Test = (dtype: DType) => boolean;

const KINDS: Record<DTypeKind, Test> = {
  bool: (dtype) => dtype === 'bool',
  'signed integer': isSigned,
  'unsigned integer': isUnsigned,
  integral: isInteger,
  'real floating': isRealFloat,
  'complex floating': isComplex,
  numeric: (dtype) => dtype !== 'bool',
};

/** @internal A dtype, or a tensor for its dtype. */
export const dtypeOrTensor = (name: string) =>
  kind.parameter(name, 'dtype', (op, _, value) =>
    isTensor(value) ? (value as Tensor).dtype : dtype().read(op, name, value),
  );

function testOf(op: string, value: unknown): Test {
  if (typeof value === 'string' && Object.hasOwn(KINDS, value)) return KINDS[value as DTypeKind];
  try {
    const wanted = dtype().read(op, 'kind', value);
    return (each) => each === wanted;
  } catch {
    const kinds = Object.keys(KINDS).join(', ');
    return fail('argument', op, `kind must be a dtype or one of ${kinds}, not ${show(value)}`);
  }
}

/** @internal A kind, a dtype or a list of these, as a test of a dtype. */
export const kindTest = () =>
  kind.parameter<Test>('kind', 'choice', (op, _, value) => {
    const tests = [value].flat().map((each) => testOf(op, each));
    return (dtype) => tests.some((test) => test(dtype));
  });
