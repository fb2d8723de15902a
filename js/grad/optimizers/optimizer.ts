// What the optimizers share: the trees, the count of steps, the rate and the dtypes.
import { fail, findView, isOptions, limitArguments, scope, show, Tensor } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import { isRealFloat, laneDtype } from '../../numpy/dtypes/kinds.ts';
import { matching, rebuilt, tensorsIn } from '../leaves.ts';
import { inRange } from './range.ts';

/** From the count of earlier steps, as a 0-d `int32` tensor, to the rate as a 0-d tensor. */
export type Schedule = (step: Tensor) => Tensor;

/** A tree: the count of steps so far, and the running averages, each in the form of the parameters. */
export type OptimizerState<Params, Average extends string = never> = { step: Tensor } & Record<
  Average,
  Params
>;

/** Neither function changes its arguments, and neither needs `this`. */
export interface Optimizer<Average extends string = never> {
  /** The state before the first step. */
  init<Params>(params: Params): OptimizerState<Params, Average>;
  /** The parameters and the state after one step. `grads` has the form of `params`. */
  update<Params>(
    params: Params,
    grads: Params,
    state: OptimizerState<Params, Average>,
  ): { params: Params; state: OptimizerState<Params, Average> };
}

/** @internal */
export interface Method<Average extends string, Factor extends string> {
  readonly averages: readonly Average[];
  /** The 0-d values that all parameters share, from the rate and the earlier steps in `fp64`. */
  factors(rate: Tensor, steps: Tensor): Record<Factor, Tensor>;
  /** The next parameter, and then its next averages. Only elementwise ops, so that they fuse. */
  next(param: Tensor, grad: Tensor, averages: Tensor[], factors: Record<Factor, Tensor>): Tensor[];
}

function parametersIn(op: string, params: unknown): Tensor[] {
  const tensors = tensorsIn(op, 'params', params);
  for (const { dtype } of tensors) {
    if (isRealFloat(dtype)) continue;
    const remedy = "keep it out of params, or convert it with to('fp32')";
    fail('dtype', op, `params must be real floats, but one is ${dtype}; ${remedy}`);
  }
  return tensors;
}

const isScalar = (value: unknown): value is Tensor =>
  Boolean(findView(value)) && (value as Tensor).shape.length === 0;

function scheduleOf(op: string, learningRate: unknown): Schedule {
  if (typeof learningRate !== 'function') {
    const rate = inRange(op, 'learningRate', learningRate);
    return () => Tensor.scalar(rate, 'fp64');
  }
  return (step) => {
    const rate: unknown = learningRate(step);
    if (isScalar(rate)) return rate.to('fp64');
    const remedy = 'compute it from the step with ops';
    return fail(
      'argument',
      op,
      `learningRate must give a 0-d tensor, not ${show(rate)}; ${remedy}`,
    );
  };
}

function checkState(op: string, state: unknown, keys: string[]): void {
  const given = isOptions(state) ? Object.keys(state) : [];
  const fits = given.length === keys.length && keys.every((key) => given.includes(key));
  if (fits && isScalar((state as { step: unknown }).step)) return;
  const got = given.length ? `{ ${given.join(', ')} }` : show(state);
  const expected = `{ ${keys.join(', ')} } with a 0-d step`;
  fail('argument', op, `state must be ${expected}, not ${got}; start from init(params)`);
}

/** @internal */
export function optimizer<Average extends string, Factor extends string>(
  name: string,
  learningRate: unknown,
  method: Method<Average, Factor>,
): Optimizer<Average> {
  const rateAt = scheduleOf(name, learningRate);

  function stateOf<Params>(params: Params, step: Tensor, averagesAt: (i: number) => Tensor[]) {
    const trees = method.averages.map((key, i) => [key, rebuilt(name, params, averagesAt(i))]);
    return { step, ...Object.fromEntries(trees) } as OptimizerState<Params, Average>;
  }

  /** Casts the factors once for each dtype. */
  function factorsAt(step: Tensor): (dtype: DType) => Record<Factor, Tensor> {
    const exact = Object.entries<Tensor>(method.factors(rateAt(step), step.to('fp64')));
    const cast: Partial<Record<DType, object>> = {};
    return (dtype) => {
      cast[dtype] ??= Object.fromEntries(exact.map(([key, x]) => [key, x.to(dtype)]));
      return cast[dtype] as Record<Factor, Tensor>;
    };
  }

  return {
    init(params) {
      const op = `${name}.init`;
      limitArguments(op, 1, arguments);
      const tensors = parametersIn(op, params);
      return stateOf(params, Tensor.scalar(0, 'int32'), () =>
        tensors.map(({ shape, dtype }) => Tensor.zeros(shape, laneDtype(dtype))),
      );
    },

    update<Params>(params: Params, grads: Params, state: OptimizerState<Params, Average>) {
      const op = `${name}.update`;
      limitArguments(op, 3, arguments);
      const tensors = parametersIn(op, params);
      const like = (what: string, tree: unknown) => matching(op, what, params, tree) as Tensor[];
      const gradients = like('grads', grads);
      checkState(op, state, ['step', ...method.averages]);
      const averages = method.averages.map((key) => like(`state.${key}`, state[key]));

      return scope(() => {
        const factorsIn = factorsAt(state.step);
        const results = tensors.map((param, i) => {
          const dtype = laneDtype(param.dtype);
          const factors = factorsIn(dtype);
          const wide = (tensor: Tensor) => tensor.to(dtype);
          return scope(() => {
            const own = averages.map((list) => wide(list[i]));
            const [moved, ...rest] = method.next(wide(param), wide(gradients[i]), own, factors);
            return [moved.to(param.dtype), ...rest];
          });
        });
        const column = (i: number) => results.map((result) => result[i]);
        return {
          params: rebuilt<Params>(op, params, column(0)),
          state: stateOf(params, state.step.add(1), (i) => column(i + 1)),
        };
      });
    },
  };
}
