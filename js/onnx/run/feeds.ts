// Checks what a user feeds to a model, and makes what it gives safe to hand out.
import { fail, isTensor, show, type Tensor, viewOf } from '../../core.ts';
import type { Datum, Value } from '../graph/graph.ts';
import { twinOf } from '../values.ts';

const isInteger = (dtype: string) => dtype.includes('int');

function describe({ type }: Value): string {
  const shape = type?.shape ? ` of shape [${type.shape.join(', ')}]` : '';
  const dtype = type?.dtype ? `${type.dtype} ` : '';
  return type?.isSequence
    ? `an array of ${dtype}tensors`
    : `${dtype ? `a tensor of ${dtype}`.trim() : 'a tensor'}${shape && ','}${shape}`;
}

function tensorFor(op: string, input: Value, given: unknown): Tensor {
  const { dtype, shape } = input.type ?? {};
  const expected = () => `input '${input.name}' must be ${describe(input)}`;
  if (!isTensor(given))
    fail('argument', op, `${expected()}, not ${show(given)}; make one with Tensor.from`);
  viewOf(`${op}: input '${input.name}'`, given);
  const tensor = given as Tensor;
  const fits = (size: number | string, axis: number) =>
    typeof size === 'string' || size === tensor.shape[axis];
  if (shape && (shape.length !== tensor.ndim || !shape.every(fits)))
    fail('shape', op, `${expected()}, not shape ${show(tensor.shape)}`);
  if (!dtype || dtype === tensor.dtype) return twinOf(tensor);
  if (!isInteger(dtype) || !isInteger(tensor.dtype))
    fail('dtype', op, `${expected()}, not ${tensor.dtype}; convert it with to('${dtype}')`);
  const converted = tensor.to(dtype);
  if (converted.to(tensor.dtype).equals(tensor) && converted.lt(0).equals(tensor.lt(0)))
    return converted;
  return fail('dtype', op, `${expected()}, and some of these ${tensor.dtype} values do not fit`);
}

/** For each of a model's inputs, its feed. Those that are not `needed` may be left out. */
export function argumentsFor(
  op: string,
  inputs: readonly Value[],
  needed: ReadonlySet<Value>,
  feeds: unknown,
): Datum[] {
  const names = inputs.map(({ name }) => name);
  const all = () => `the inputs are ${names.map((name) => `'${name}'`).join(', ') || 'none'}`;
  if (typeof feeds !== 'object' || !feeds || Array.isArray(feeds) || isTensor(feeds))
    fail('argument', op, `expected an object of tensors by name, not ${show(feeds)}; ${all()}`);
  const given = new Map(feeds instanceof Map ? feeds : Object.entries(feeds));
  for (const name of given.keys())
    if (!names.includes(name))
      fail('argument', op, `the model has no input ${show(name)}; ${all()}`);
  return inputs.map((input) => {
    const feed: unknown = given.get(input.name) ?? null;
    if (feed === null && (input.type?.isOptional || !needed.has(input))) return null;
    if (feed === null)
      fail('argument', op, `input '${input.name}' is missing; it must be ${describe(input)}`);
    if (!input.type?.isSequence) return tensorFor(op, input, feed);
    if (!Array.isArray(feed))
      fail('argument', op, `input '${input.name}' must be ${describe(input)}, not ${show(feed)}`);
    return feed.map((item) => tensorFor(op, input, item));
  });
}

/** Contiguous, and on a storage of its own, so that writing to it changes nothing else. */
export function detached(datum: Datum): Datum {
  if (!datum) return datum;
  if (Array.isArray(datum)) return datum.map(detached) as Tensor[];
  const { storage } = viewOf('run', datum);
  const isAlone = storage.references === 1 && storage.byteLength === datum.byteSize;
  return isAlone && datum.isContiguous ? datum : datum.clone();
}
