import { countOf, fail, limitArguments, show, synchronous, type Tensor } from '../core.ts';
import { Traces } from './traces.ts';

const tracesOf = new WeakMap<object, Traces>();

/**
 * A function that gives the same results as `fn`, faster. It runs `fn` once for each combination of
 * shapes, dtypes and other arguments, and then replays the ops, fused into loops. Arguments and results
 * are tensors and plain values, in arrays, plain objects and Maps.
 */
export function compile<Args extends unknown[] = Tensor[], Result = unknown>(
  fn: (...args: Args) => Result,
): (...args: Args) => Result {
  limitArguments('compile', 1, arguments);
  const traces = new Traces(synchronous('compile', fn) as unknown as Traces['fn']);
  function compiled(this: unknown, ...args: Args): Result {
    // As a callback of `map`, a function of one parameter would be traced for each index.
    if (args.length > 2 && fn.length === 1 && countOf(args, 1, true) === 1) args.length = 1;
    return traces.call(this, args) as Result;
  }
  tracesOf.set(compiled, traces);
  return compiled;
}

/** The plan of the latest call, as text: the fused groups, the bytes they need and the count of traces. */
export function explain(compiled: (...args: never[]) => unknown): string {
  limitArguments('explain', 1, arguments);
  return (
    tracesOf.get(compiled)?.explain() ??
    fail(
      'argument',
      'explain',
      `got ${show(compiled)} that compile did not make; pass the result of compile(fn)`,
    )
  );
}
