// Tensors from JavaScript's data: nested arrays, typed arrays and bytes.
import { isComplex, isList, shapeOf } from '../arguments.ts';
import { Dtype, MAX_RANK } from '../engine/abi.ts';
import { layoutOf } from '../engine/call.ts';
import {
  bytesOf,
  type Code,
  codeOfArray,
  holdsBigints,
  isComplexDtype,
  NAMES,
  newArray,
  PARTS,
  partOf,
  type Scalar,
  type TypedArray,
} from '../engine/dtypes.ts';
import { asReal } from '../engine/element.ts';
import { fail, show, TensorError } from '../engine/errors.ts';
import { alias, takeOver, upload } from '../engine/import.ts';
import type { Layout, View } from '../engine/view.ts';
import { define, definition } from '../op/definition.ts';
import * as kind from '../op/parameters.ts';
import { fromBytes } from './bytes.ts';
import { newDtype } from './create.ts';

function layoutFor(
  op: string,
  natural: number[],
  requested: number[] | undefined,
  dtype: Code,
): Layout {
  const layout = layoutOf(op, natural, dtype);
  if (requested === undefined) return layout;
  const shaped = layoutOf(op, requested, dtype);
  if (shaped.size !== layout.size) {
    const needs = `shape ${show(shaped.shape)} needs ${shaped.size} elements`;
    fail('shape', op, `${needs}, but the data has ${layout.size}`);
  }
  return shaped;
}

// Follows first elements; `flatten` checks that the others agree.
function nestedShape(op: string, data: unknown): number[] {
  const shape: number[] = [];
  for (let level = data; isList(level); level = level[0]) {
    if (shape.push(level.length) > MAX_RANK) {
      fail('shape', op, `the arrays nest past the limit of ${MAX_RANK} axes`);
    }
  }
  return shape;
}

function toBigint(op: string, value: Scalar, dtype: Code): bigint {
  if (typeof value === 'number' && !Number.isFinite(value)) return 0n;
  const whole = typeof value === 'number' ? BigInt(Math.trunc(value)) : value;
  if (whole !== (dtype === Dtype.int64 ? BigInt.asIntN : BigInt.asUintN)(64, whole)) {
    fail('dtype', op, `${whole} does not fit ${NAMES[dtype]}; use a float dtype`);
  }
  return whole;
}

function flatten(op: string, data: unknown, shape: number[], flat: TypedArray, dtype: Code): void {
  const path: number[] = [];
  const place = () => `data${path.map((i) => `[${i}]`).join('')}`;
  const ragged = (value: unknown, axis: number): never => {
    const found = isList(value) ? `has ${value.length} elements` : `is ${show(value)}`;
    const first = axis < shape.length ? `has ${shape[axis]} elements` : 'is a number';
    return fail(
      'shape',
      op,
      `ragged array: ${place()} ${found}, but the first at its depth ${first}`,
    );
  };
  const isBig = holdsBigints(dtype);
  const isPaired = isComplexDtype(dtype);
  const convert = (value: unknown): Scalar => {
    if (isList(value)) ragged(value, shape.length);
    if (isComplex(value)) return asReal(op, value, dtype);
    if (typeof value !== 'number' && typeof value !== 'bigint' && typeof value !== 'boolean') {
      fail(
        'argument',
        op,
        `${place()} is ${show(value)}; expected numbers, in arrays or a typed array`,
      );
    }
    return isBig ? toBigint(op, typeof value === 'boolean' ? +value : value, dtype) : Number(value);
  };
  let next = 0;
  const store = (value: unknown): void => {
    const isPair = isPaired && isComplex(value);
    flat[next++] = isPair ? value.re : convert(value);
    if (isPaired) flat[next++] = isPair ? value.im : 0;
  };
  const isPlain = !isBig && !isPaired;
  const visit = (row: unknown, axis: number): void => {
    if (!isList(row) || row.length !== shape[axis]) throw ragged(row, axis);
    if (isPaired && !Array.isArray(row))
      fail('argument', op, `${place()} is a typed array; pass complex parts in one, with a shape`);
    const isLast = axis === shape.length - 1;
    for (let i = 0; i < shape[axis]; i++) {
      const value = row[i];
      if (isLast && isPlain && typeof value === 'number') {
        flat[next++] = value;
        continue;
      }
      path.push(i);
      if (isLast) store(value);
      else visit(value, axis + 1);
      path.pop();
    }
  };
  if (shape.length) visit(data, 0);
  else store(data);
}

function fromNested(op: string, data: unknown, dtype: Code, requestedShape?: number[]): View {
  const shape = shapeOf(op, nestedShape(op, data));
  const layout = layoutFor(op, shape, requestedShape, dtype);
  const carrier =
    dtype === Dtype.fp32 || isComplexDtype(dtype) || holdsBigints(dtype) ? dtype : Dtype.fp64;
  const flat = newArray(op, carrier, layout.size);
  flatten(op, data, shape, flat, dtype);
  const bytes = bytesOf(flat);
  return carrier === dtype ? takeOver(bytes, layout) : upload(op, bytes, carrier, layout);
}

/** Without a dtype, numbers give fp32, which refuses only a complex one. */
function fromPlain(op: string, data: unknown, shape?: number[]): View {
  try {
    return fromNested(op, data, Dtype.fp32, shape);
  } catch (error) {
    if (!(error instanceof TensorError) || error.code !== 'dtype') throw error;
    return fromNested(op, data, Dtype.complex64, shape);
  }
}

export function from(
  op: string,
  data: unknown,
  dtype?: Code,
  shape?: number[],
  mustCopy = false,
): View {
  const own = codeOfArray(data);
  if (own === undefined)
    return dtype === undefined ? fromPlain(op, data, shape) : fromNested(op, data, dtype, shape);
  const code = dtype ?? own;
  const array = data as TypedArray;
  if (!array.length) requireAttached(op, array);
  if (array.length % PARTS[code])
    fail(
      'shape',
      op,
      `${NAMES[code]} needs pairs of re and im, but the array has ${array.length} numbers`,
    );
  const layout = layoutFor(op, shapeOf(op, [array.length / PARTS[code]]), shape, code);
  return partOf(code) === own && !mustCopy
    ? alias(array, layout)
    : upload(op, bytesOf(array), own, layout);
}

function requireAttached(op: string, array: TypedArray): void {
  try {
    bytesOf(array);
  } catch (cause) {
    fail('disposed', op, "the typed array's buffer was transferred away", cause);
  }
}

export const importing = define({
  from: definition(
    'imports',
    [
      kind.anything('data'),
      kind.positionOrKey(kind.dtype),
      kind.key(kind.shape()),
      kind.key(kind.flag('copy'), false),
    ],
    (op, args) => from(op, ...args),
  ),
  fromBytes: definition('imports', [kind.anything('bytes'), kind.shape(), newDtype], (op, args) =>
    fromBytes(op, ...args),
  ),
});
