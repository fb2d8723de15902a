// The one rule for every function: NumPy's parameters in NumPy's order, of which the optional ones may
// be keys of a last object instead. Nothing here runs at import, so a bundler drops what is not used.
import { argumentsOf, definition, fail, scope, show, type Tensor, TensorError } from '../core.ts';
import type { Definition, Op, Values } from '../op/definition.ts';
import type { Parameter } from '../op/parameters.ts';

const ops = new Map<string, Op>();
const signatures = new Map<string, Op>();

function cached(known: Map<string, Op>, name: string, define: () => Definition): Op {
  if (!known.has(name)) known.set(name, define()(name));
  return known.get(name) as Op;
}

/** An op that calls C, defined on first use: `const select = () => lazyOp('select', () => computes(…))`. */
export const lazyOp = (name: string, define: () => Definition): Op => cached(ops, name, define);

/** The same fault in the name of the function that the user called. */
export function renamed(name: string, error: unknown): unknown {
  if (!(error instanceof TensorError) || error.message.startsWith(`${name}: `)) return error;
  const detail = error.message.replace(/^[\w.]+: /, '');
  return new TensorError(
    error.code,
    `${name}: ${detail}`,
    error.cause ? { cause: error.cause } : {},
  );
}

function deliver(name: string, result: Tensor, out: Tensor): Tensor {
  if (`${out.shape}` !== `${result.shape}`)
    fail(
      'shape',
      name,
      `out has shape ${show(out.shape)} but the result has shape ${show(result.shape)}`,
    );
  if (out.dtype !== result.dtype)
    fail('dtype', name, `out is ${out.dtype} but the result is ${result.dtype}`);
  return out.assign(result);
}

/**
 * Checks what the user gave against `parameters`, and runs `body` on the values, in a scope. If a
 * parameter is `out` and the body does not return that tensor, its result is copied there.
 */
export function numpy<const List extends readonly Parameter[], Result>(
  name: string,
  given: ArrayLike<unknown>,
  parameters: () => List,
  body: (...values: Values<List>) => Result,
): Result {
  const signature = cached(signatures, name, () => definition('computes', parameters(), () => {}));
  try {
    return scope(() => {
      const values = argumentsOf(signature, given);
      const result = body(...(values as unknown as Values<List>));
      const out = values[signature.parameters.findIndex(({ kind }) => kind === 'out')];
      return out && out !== result
        ? (deliver(name, result as Tensor, out as Tensor) as Result)
        : result;
    });
  } catch (error) {
    throw renamed(name, error);
  }
}
