// What the readers give: the tensors of a file, and what they left out.
import { byteSizeOf, fail, show, type Tensor, TensorError } from '../core.ts';
import type { DType } from '../engine/dtypes.ts';

/** What a file holds. */
export interface TensorFile {
  tensors: Map<string, Tensor>;
  /** Empty where the file has none. */
  metadata: Record<string, string>;
  /** The readers always give it: see `Skipped`. */
  readonly skipped?: Map<string, string>;
}

/** What a reader left out. */
export interface Skipped {
  /** Why each entry that is no tensor of ours was left out, by name. It is not enumerable. */
  readonly skipped: Map<string, string>;
}

/** @internal Why no tensor can have this shape, if none can. */
export function whyUnfit(shape: number[], dtype: DType): string | undefined {
  try {
    byteSizeOf(`shape ${show(shape)}`, shape, dtype);
  } catch (error) {
    if (error instanceof TensorError && error.code === 'shape') return error.message;
    throw error;
  }
}

/** @internal */
export function refuseSkipped(op: string, skipped: Map<string, string>, name: string): void {
  const reason = skipped.get(name);
  if (reason) fail('format', `${op}: ${show(name)}`, reason);
}

// Hidden properties, and no subclass, so that a result stays deeply equal to a plain one.
const withHidden = <T, Key extends string, Value>(target: T, key: Key, value: Value) =>
  Object.defineProperty(target, key, { value, writable: true, configurable: true }) as T &
    Record<Key, Value>;

/** @internal Gives `tensors` its `skipped`, and makes it an error to `get` one of those. */
export function withSkipped(
  op: string,
  tensors: Map<string, Tensor>,
  skipped: Map<string, string>,
): Map<string, Tensor> & Skipped {
  const get = (name: string) => {
    if (!tensors.has(name)) refuseSkipped(op, skipped, name);
    return Map.prototype.get.call(tensors, name);
  };
  return withHidden(withHidden(tensors, 'get', get), 'skipped', skipped);
}

/** @internal */
export const fileOf = (
  tensors: Map<string, Tensor> & Skipped,
  metadata: Record<string, string> = {},
): TensorFile & Skipped => withHidden({ tensors, metadata }, 'skipped', tensors.skipped);
