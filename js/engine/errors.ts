/** The kind of fault behind a {@link TensorError}. */
export type ErrorCode =
  'shape' | 'dtype' | 'index' | 'argument' | 'format' | 'memory' | 'disposed' | 'engine' | 'linalg';

/** Every error that this package throws. The failed call has changed nothing. */
export class TensorError extends Error {
  override readonly name = 'TensorError';
  /** The kind of fault, for programs to branch on. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

export function fail(code: ErrorCode, op: string, detail: string, cause?: unknown): never {
  throw new TensorError(code, `${op}: ${detail}`, cause === undefined ? undefined : { cause });
}

/** A short account of any value for a message. It runs none of the value's own conversions. */
export function show(value: unknown, depth = 0): string {
  if (typeof value === 'string') return `'${value.length > 40 ? `${value.slice(0, 40)}…` : value}'`;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) {
    if (depth > 1) return '[…]';
    const items = Array.from(value.slice(0, 10), (item) => show(item, depth + 1));
    return `[${items.join(',')}${value.length > 10 ? ',…' : ''}]`;
  }
  const kind: string = Object.getPrototypeOf(value)?.constructor?.name || 'Object';
  return kind === 'Object' ? 'an object' : `${/^[AEIO]/.test(kind) ? 'an' : 'a'} ${kind}`;
}
