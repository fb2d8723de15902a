// From an elementwise function's arguments to its op, which writes to any `out` itself.
import { apply, isTensor, kind, maps, type Tensor } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import type { Op } from '../../op/definition.ts';
import { hasDtype, operands, toIntegers, toTensor } from '../arrays.ts';
import { lazyOp, numpy, renamed } from '../call.ts';
import { given, out } from '../parameters.ts';

/** A tensor of exactly the result's shape and dtype to write to, by position or by key. */
export type Out = Tensor | { out?: Tensor };

const isNumber = (value: unknown) => typeof value === 'number';

/** As `operands`, but where none has a dtype, plain numbers give `plain`. */
function operandsAs(name: string, values: unknown[], plain?: DType): unknown[] {
  if (!plain || values.some(hasDtype)) return operands(values);
  const convert = (value: unknown) =>
    plain === 'int32' ? toIntegers(name, 'an operand', value) : toTensor(value, plain);
  const hasList = values.some(Array.isArray);
  return values.map((value) => (hasList && isNumber(value) ? value : convert(value)));
}

/** The core's op with a plain number in the place of the tensor that a method needs. */
const withNumberFirst = (op: Op): Op =>
  lazyOp(`${op.name}OfNumber`, () =>
    maps([kind.operand('x1'), kind.operand('x2'), kind.out], op.map as NonNullable<Op['map']>),
  );

function run(op: Op, args: unknown[]): Tensor {
  if (!op.isMethod) return apply(op, undefined, args);
  if (!isTensor(args[0])) return apply(withNumberFirst(op), undefined, args);
  return apply(op, args[0], args.slice(1));
}

/** Tensors and numbers need no conversion, and so no scope. */
function runDirectly(name: string, op: Op, args: unknown[]): Tensor {
  try {
    return run(op, args);
  } catch (error) {
    throw renamed(name, error);
  }
}

/** @internal Runs `op` on `(x, out)`. `plain` is the dtype of plain data, if that is not `fp32`. */
export function unary(name: string, op: Op, args: IArguments, plain?: DType): Tensor {
  if (args.length === 1 && isTensor(args[0])) return runDirectly(name, op, [args[0]]);
  return numpy(
    name,
    args,
    () => [given('x'), out()],
    (x, out) => run(op, [...operandsAs(name, [x], plain), { out }]),
  );
}

/** @internal The same for `(x1, x2, out)`. */
export function binary(name: string, op: Op, args: IArguments, plain?: DType): Tensor {
  const a = args[0];
  const b = args[1];
  if (args.length === 2 && (isTensor(a) ? isNumber(b) || isTensor(b) : isNumber(a) && isTensor(b)))
    return runDirectly(name, op, [a, b]);
  return numpy(
    name,
    args,
    () => [given('x1'), given('x2'), out()],
    (x1, x2, out) => run(op, [...operandsAs(name, [x1, x2], plain), { out }]),
  );
}
