// What the writers share.
import {
  definition,
  fail,
  isOptions,
  kind,
  perform,
  show,
  type Tensor,
  viewOf,
  withBytes,
} from '../core.ts';
import type { DType } from '../engine/dtypes.ts';
import { tagOf } from './tag.ts';

/** Tensors by name. */
export type NamedTensors = ReadonlyMap<string, Tensor> | Readonly<Record<string, Tensor>>;

/** @internal */
export function textOf(op: string, what: string, value: unknown): string {
  if (typeof value !== 'string')
    fail('argument', op, `${what} must be a string, not ${show(value)}`);
  if (/\p{Surrogate}/u.test(value))
    fail(
      'argument',
      op,
      `${what} has half of a surrogate pair, which UTF-8 cannot hold: ${JSON.stringify(value)}`,
    );
  return value;
}

/** @internal */
export function entriesOf(op: string, what: string, value: unknown): [string, unknown][] {
  const tag = tagOf(value);
  // A promise, a set or an iterator has no properties, and would give an empty file.
  if (!isOptions(value) || !['Map', 'Object', 'Module'].includes(tag)) {
    const given = isOptions(value) ? `this ${tag}` : show(value);
    fail('argument', op, `${what} must be a Map or an object, by name, not ${given}`);
  }
  const entries = tag === 'Map' ? [...(value as Map<unknown, unknown>)] : Object.entries(value);
  return entries.map(([name, item]) => [textOf(op, 'a name', name), item]);
}

const NEAREST: Partial<Record<DType, DType>> = { int4: 'int8', complex128: 'complex64' };

/** @internal The format's name for a tensor's dtype. */
export function labelOf(
  op: string,
  tensor: unknown,
  format: string,
  labels: Map<string, DType>,
): string {
  viewOf(op, tensor);
  const { dtype } = tensor as Tensor;
  for (const [label, known] of labels) if (known === dtype) return label;
  return fail(
    'dtype',
    op,
    `${format} has no ${dtype}; convert with to('${NEAREST[dtype] ?? 'fp32'}')`,
  );
}

/** @internal The engine's own record of the shape, as users can change `tensor.shape`. */
export const shapeIn = (op: string, tensor: Tensor): readonly number[] =>
  viewOf(op, tensor).layout.shape;

// An op, so that a watcher sees the values being read.
const copyTo = (file: Uint8Array, at: number) =>
  definition('reads', [kind.self], (op, [view]) =>
    withBytes(op, view, (bytes) => file.set(bytes, at)),
  );

/** @internal */
export function writeElements(op: string, file: Uint8Array, at: number, tensor: Tensor): void {
  perform(copyTo(file, at)(op), [viewOf(op, tensor)]);
}
