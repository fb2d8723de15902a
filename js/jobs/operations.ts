// The operations that a job may name. Nothing else can be reached from one.
import { apply, fail, limitArguments, ops, show, Tensor } from '../core.ts';
import * as nn from '../nn/index.ts';
import type { Effect, Op } from '../op/definition.ts';

const { QuantizedTensor, quantize, ...others } = nn;
// Besides `internals`, the namespace has a `default` where the bundle is CommonJS.
const layers = Object.entries(others).filter(([, value]) => typeof value === 'function');

type Operation = (...args: unknown[]) => unknown;

/** Those that take and give only tensors, and write to none. */
const EFFECTS: readonly Effect[] = ['computes', 'views', 'draws', 'tests'];

/** Quantized weights travel as `uint8` tensors with GGUF's bytes, a row for each row. */
function quantizeToBytes(weight: unknown, format: unknown): Tensor {
  limitArguments('quantize', 2, arguments);
  const matrix = quantize(weight as Tensor, format as nn.QuantizedFormat);
  return Tensor.from(matrix.toBytes(), {
    shape: [matrix.shape[0], matrix.byteSize / matrix.shape[0] || 0],
  });
}

function dequantize(weight: unknown): Tensor {
  limitArguments('dequantize', 1, arguments);
  if (weight instanceof QuantizedTensor) return weight.dequantize();
  return fail('argument', 'dequantize', 'name the input in args, as { $q8_0: i } or { $q4_0: i }');
}

function operationFor(op: Op): Operation {
  if (op.isMethod) return (first, ...rest) => apply(op, first, rest);
  if (op.parameters[0].kind !== 'tensors') return (...args) => apply(op, undefined, args);
  // The leading tensors are the list.
  return (...args) => {
    const tensors = args.filter((arg) => arg instanceof Tensor);
    return apply(op, undefined, [tensors, ...args.slice(tensors.length)]);
  };
}

const OPERATIONS = new Map<string, Operation>([
  ...Object.values(ops)
    .filter(({ effect }) => EFFECTS.includes(effect))
    .map((op): [string, Operation] => [op.name, operationFor(op)]),
  ...(layers as [string, Operation][]),
  ['quantize', quantizeToBytes],
  ['dequantize', dequantize],
]);

/** The name of every operation that a job can run. */
export const operations: readonly string[] = Object.freeze([...OPERATIONS.keys()]);

/** @internal */
export function operationOf(name: unknown): Operation {
  return (
    OPERATIONS.get(name as string) ??
    fail(
      'argument',
      'job',
      `${show(name)} is not an operation; the export \`operations\` lists them`,
    )
  );
}
