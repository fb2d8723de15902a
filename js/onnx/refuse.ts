// The faults of a model. Whoever catches one on its way out adds the call's name and the node's.
import { TensorError } from '../core.ts';
import type { Node } from './graph/graph.ts';

/** The model breaks the standard's rules. */
export function invalid(detail: string): never {
  throw new TensorError('format', detail);
}

/** The standard allows `what`, and this engine lacks it. */
export const refuse = (what: string): never => invalid(`${what} is not supported`);

/** `value`, which the standard requires. */
export const required = <T>(value: T | undefined, name: string): T =>
  value ?? invalid(`${name} is missing`);

/** The entry of a table for an attribute's value. */
export const choose = <T>(
  table: Readonly<Record<string, T>>,
  name: string,
  key: string | number,
): T => (Object.hasOwn(table, key) ? table[key] : refuse(`${name} '${key}'`));

export const nameOfNode = ({ op, name, outputs }: Node): string =>
  name ? `node '${name}' (${op})` : `the ${op} node that gives '${outputs.find(Boolean)?.name}'`;

/** The same error, with `place` in front. One that is not ours comes of a malformed file. */
export function placed(place: string, cause: unknown): TensorError {
  return cause instanceof TensorError
    ? new TensorError(cause.code, `${place}: ${cause.message}`, { cause })
    : new TensorError('format', `${place}: the model is malformed here: ${cause}`, { cause });
}
