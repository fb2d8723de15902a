// The functions that differentiate.
import {
  fail,
  findView,
  flag,
  limitArguments,
  optionsOf,
  scope,
  show,
  synchronous,
  Tensor,
  viewOf,
} from '../core.ts';
import { isRealFloat } from '../numpy/dtypes/kinds.ts';
import { matching, rebuilt, tensorsIn } from './leaves.ts';
import { Recording } from './tape/recording.ts';
import type { Derivatives } from './types.ts';

type Fn = (params: unknown, ...rest: unknown[]) => unknown;

function checkReal(op: string, { dtype }: Tensor): void {
  if (isRealFloat(dtype)) return;
  const remedy = 'return a real float, such as its abs(), or use vjp';
  fail('dtype', op, `the function returned a tensor of ${dtype}; ${remedy}`);
}

function lossIn(op: string, returned: unknown, hasAux: boolean): Tensor {
  const isPair = Array.isArray(returned) && returned.length === 2;
  if (hasAux && !isPair)
    fail('argument', op, `with hasAux the function must return [loss, aux], not ${show(returned)}`);
  const loss = hasAux ? (returned as unknown[])[0] : returned;
  if (!findView(loss)) {
    const remedy = isPair
      ? 'for [loss, aux], use valueAndGrad with { hasAux: true }'
      : 'compute it with ops, and do not read it with item()';
    fail('argument', op, `the function must return a 0-d tensor, not ${show(loss)}; ${remedy}`);
  }
  const { shape } = viewOf(op, loss).layout;
  if (shape.length) {
    const remedy = 'reduce it with sum() or mean(), or use jacobian';
    fail('shape', op, `the function must return a 0-d tensor, not shape ${show(shape)}; ${remedy}`);
  }
  checkReal(op, loss as Tensor);
  return loss as Tensor;
}

function differentiate(op: string, fn: Fn, hasAux: boolean) {
  synchronous(op, fn);
  return function (this: unknown, params: unknown, ...rest: unknown[]) {
    const recording = new Recording(op, params, (own) => fn.call(this, own, ...rest));
    try {
      const value = lossIn(op, recording.value, hasAux);
      const gradients = recording.pull([value], [Tensor.scalar(1, value.dtype)], true);
      const grad = rebuilt(op, params, gradients);
      return hasAux ? { value, grad, aux: (recording.value as unknown[])[1] } : { value, grad };
    } finally {
      recording.tape.release();
    }
  };
}

/**
 * A function of the same arguments that gives the gradient of `fn`'s 0-d result by its first argument,
 * as a tree of the same form.
 */
export function grad<Params = Tensor, Rest extends unknown[] = []>(
  fn: (params: Params, ...rest: Rest) => Tensor,
): (params: Params, ...rest: Rest) => Params {
  limitArguments('grad', 1, arguments);
  const both = differentiate('grad', fn as Fn, false);
  return function (this: unknown, params, ...rest) {
    return both.call(this, params, ...rest).grad as Params;
  };
}

/** As `grad`, with `fn`'s result beside the gradient. */
export function valueAndGrad<Params = Tensor, Rest extends unknown[] = []>(
  fn: (params: Params, ...rest: Rest) => Tensor,
  options?: { hasAux?: false },
): (params: Params, ...rest: Rest) => { value: Tensor; grad: Params };
/** The same for a function that returns `[loss, aux]`. `aux` may be anything, and comes back as it is. */
export function valueAndGrad<Params = Tensor, Rest extends unknown[] = [], Aux = unknown>(
  fn: (params: Params, ...rest: Rest) => readonly [Tensor, Aux],
  options: { hasAux: true },
): (params: Params, ...rest: Rest) => { value: Tensor; grad: Params; aux: Aux };
export function valueAndGrad(fn: unknown, options?: unknown): unknown {
  const op = 'valueAndGrad';
  limitArguments(op, 2, arguments);
  const { hasAux = false } = optionsOf(op, options, ['hasAux']);
  return differentiate(op, fn as Fn, flag(op, 'hasAux', hasAux));
}

/**
 * Runs `fn` on the inputs. `pullback` takes a gradient of the result, as a tree of its form, and gives
 * a list with the gradient of each input. It may be called any number of times.
 */
export function vjp<Inputs extends unknown[], Value>(
  fn: (...inputs: Inputs) => Value,
  ...inputs: Inputs
): { value: Value; pullback: (gradient: Value) => Inputs } {
  synchronous('vjp', fn);
  const recording = new Recording('vjp', inputs, (own) => fn(...(own as Inputs)));
  recording.tape.unpin();
  const value = recording.value as Value;
  const outputs = tensorsIn('vjp', 'the result', value);
  // The user may change these trees before pulling back.
  const [given, returned] = [
    rebuilt('vjp', inputs, tensorsIn('vjp', 'the inputs', inputs)),
    rebuilt('vjp', value, outputs),
  ];
  function pullback(gradient: Value): Inputs {
    limitArguments('pullback', 1, arguments);
    const seeds = matching('pullback', 'the gradient', returned, gradient, true);
    return rebuilt('pullback', given, recording.pull(outputs, seeds, false));
  }
  return { value, pullback };
}

/** One pass back for each element of `output`. */
function rowsOf(recording: Recording, output: Tensor, params: Tensor[]): Tensor[] {
  const places = Tensor.arange(output.size, 'int32').reshape(output.shape);
  const rows = Array.from({ length: output.size }, (_, i) =>
    scope(() => recording.pull([output], [places.eq(i).to(output.dtype)], false)),
  );
  return params.map(({ shape, dtype }, i) => {
    const all = [...output.shape, ...shape];
    return rows.length
      ? Tensor.stack(rows.map((row) => row[i])).reshape(all)
      : Tensor.zeros(all, dtype);
  });
}

function allDerivatives(op: string, fn: Fn): Fn {
  return function (this: unknown, params, ...rest) {
    const recording = new Recording(op, params, (own) => fn.call(this, own, ...rest));
    try {
      const inputs = tensorsIn(op, 'the parameters', params);
      const blocks = tensorsIn(op, 'the result', recording.value).map((output) => {
        checkReal(op, output);
        return rebuilt(
          op,
          params,
          scope(() => rowsOf(recording, output, inputs)),
        );
      });
      return rebuilt(op, recording.value, blocks);
    } finally {
      recording.tape.release();
    }
  };
}

/**
 * A function that gives every derivative of `fn`'s result by its first argument. For each tensor of the
 * result there is a tree like that argument, whose shapes are the result's followed by the parameter's.
 */
export function jacobian<Params = Tensor, Rest extends unknown[] = [], Value = Tensor>(
  fn: (params: Params, ...rest: Rest) => Value,
): (params: Params, ...rest: Rest) => Derivatives<Value, Params> {
  limitArguments('jacobian', 1, arguments);
  return allDerivatives('jacobian', synchronous('jacobian', fn as Fn)) as never;
}

/** The `jacobian` of the gradient of `fn`'s 0-d result. */
export function hessian<Params = Tensor, Rest extends unknown[] = []>(
  fn: (params: Params, ...rest: Rest) => Tensor,
): (params: Params, ...rest: Rest) => Derivatives<Params, Params> {
  limitArguments('hessian', 1, arguments);
  const both = differentiate('hessian', fn as Fn, false);
  return allDerivatives('hessian', function (this: unknown, params, ...rest) {
    return both.call(this, params, ...rest).grad;
  }) as never;
}
