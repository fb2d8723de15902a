// What an op is, and the usual ways to define one.
import { compute, type Invoke } from '../engine/call.ts';
import { derive } from '../engine/derive.ts';
import { draw } from '../engine/generator.ts';
import type { View } from '../engine/view.ts';
import type { Parameter } from './parameters.ts';
import { type Signature, signatureOf } from './signature.ts';

/** What an op does, for those who watch or list ops. */
export type Effect =
  | 'computes' // new tensors, from its arguments alone
  | 'views' // its first argument's storage, or a copy where strides cannot serve
  | 'draws' // a new tensor, from the random generator too
  | 'imports' // a tensor from JavaScript's data
  | 'writes' // to its first argument
  | 'tests' // a boolean
  | 'reads'; // elements, as JavaScript's values

export interface Op extends Signature {
  readonly name: string;
  readonly effect: Effect;
  /** Gives a view, several in an array or an object, or what the op tests or reads. */
  readonly run: (name: string, args: readonly unknown[], out?: View) => unknown;
  /** Puts arguments in their places, for a signature that its parameters cannot describe. */
  readonly arrange: ((given: ArrayLike<unknown>) => unknown[]) | undefined;
  /** For an op that is one elementwise kernel of the engine: its call, which `compile` records. */
  readonly map: Invoke<readonly unknown[]> | undefined;
  /** For an op whose result's shape may depend on values: whether it does, with these arguments. */
  readonly isShapedByValues: ((args: readonly unknown[]) => boolean) | undefined;
  /** The functions of its entry that its gradient is made of, so that `grad` need not import them. */
  readonly relatives: object | undefined;
}

type Traits = Partial<Pick<Op, 'arrange' | 'map' | 'isShapedByValues' | 'relatives'>>;

type Parameters = readonly Parameter[];
export type Values<List extends Parameters> = {
  [I in keyof List]: List[I] extends Parameter<infer T> ? T : never;
};

/** An op that lacks only its name. */
export type Definition = (name: string) => Op;

/** The general form: `run` gets the op's name, the checked arguments and any `out`. */
export function definition<const List extends Parameters>(
  effect: Effect,
  list: List,
  run: (op: string, args: Values<List>, out?: View) => unknown,
  { arrange, map, isShapedByValues, relatives }: Traits = {},
): Definition {
  return (name) =>
    Object.assign(signatureOf(list), {
      name,
      effect,
      run: run as Op['run'],
      arrange,
      map,
      isShapedByValues,
      relatives,
    });
}

/** An op that is one C function. `invoke` marshals the arguments and returns its status. */
export const computes = <const List extends Parameters>(
  list: List,
  invoke: (result: number, ...args: Values<List>) => number,
  traits?: Traits,
) => definition('computes', list, (op, args, target) => compute(op, invoke, args, target), traits);

/** The same for a function that ends in `syn_apply_typed`, and so can be fused. */
export const maps = <const List extends Parameters>(
  list: List,
  invoke: (result: number, ...args: Values<List>) => number,
) => computes(list, invoke, { map: invoke as Op['map'] });

/** The same for a function that gives a new layout on the first argument's storage. */
export const views = <const List extends readonly [Parameter<View>, ...Parameters]>(
  list: List,
  invoke: (result: number, ...args: Values<List>) => number,
) => definition('views', list, (op, args) => derive(op, invoke, args));

/** The same for a function that takes the random generator. */
export const draws = <const List extends Parameters>(
  list: List,
  invoke: (rng: number, result: number, ...args: Values<List>) => number,
) =>
  definition('draws', list, (op, args) => draw(op, (rng, result) => invoke(rng, result, ...args)));

/** Names each definition by its key. */
export function define<Name extends string>(
  definitions: Record<Name, Definition>,
): Record<Name, Op> {
  const ops = {} as Record<Name, Op>;
  for (const name in definitions) ops[name] = definitions[name](name);
  return ops;
}

/** An op for each member of a C enum. */
export function defineEach<Name extends string>(
  codes: Readonly<Record<Name, number>>,
  definitionOf: (code: number, name: string) => Definition,
): Record<Name, Op> {
  const ops = {} as Record<Name, Op>;
  for (const name in codes) ops[name] = definitionOf(codes[name], name)(name);
  return ops;
}
