// What an op is, and the usual ways to define one.
import { compute } from '../engine/call.ts';
import { derive } from '../engine/derive.ts';
import { draw } from '../engine/generator.ts';
import type { View } from '../engine/view.ts';
import { out, type Parameter } from './parameters.ts';

/** What an op does, for those who watch or list ops. */
export type Effect =
  | 'computes' // new tensors, from its arguments alone
  | 'views' // its first argument's storage, or a copy where strides cannot serve
  | 'draws' // a new tensor, from the random generator too
  | 'imports' // a tensor from JavaScript's data
  | 'writes' // to its first argument
  | 'tests' // a boolean
  | 'reads'; // elements, as JavaScript's values

export interface Op {
  readonly name: string;
  readonly effect: Effect;
  /** In the order of the checked arguments. `out` is not among them. */
  readonly parameters: readonly Parameter[];
  readonly takesOut: boolean;
  /** Gives a view, several in an array or an object, or what the op tests or reads. */
  readonly run: (name: string, args: readonly unknown[], out?: View) => unknown;
  /** Puts arguments in their places, for a signature that its parameters cannot describe. */
  readonly arrange: ((given: ArrayLike<unknown>) => unknown[]) | undefined;

  // Derived from the parameters.
  readonly isMethod: boolean;
  /** How many arguments may come by position, and how many must before any options. */
  readonly positions: number;
  readonly leastPositions: number;
  readonly keys: readonly string[];
  readonly fallbacks: readonly unknown[];
  /** The parameters from this one on may all be left out. */
  readonly required: number;
  /** How many parameters come first that each take one argument, and make no temporary of it. */
  readonly plainPositions: number;
}

type Parameters = readonly Parameter[];
type Values<List extends Parameters> = {
  [I in keyof List]: List[I] extends Parameter<infer T> ? T : never;
};

/** An op that lacks only its name. */
export type Definition = (name: string) => Op;

/** The general form: `run` gets the op's name, the checked arguments and any `out`. */
export function definition<const List extends Parameters>(
  effect: Effect,
  list: List,
  run: (op: string, args: Values<List>, out?: View) => unknown,
  arrange?: Op['arrange'],
): Definition {
  const at = (pattern: RegExp) => list.filter(({ place }) => pattern.test(place));
  const parameters = list.filter((parameter) => parameter !== out);
  const isPlain = ({ place, kind }: Parameter) =>
    !arrange && /receiver|position/.test(place) && kind !== 'indices';
  return (name) => ({
    name,
    effect,
    parameters,
    takesOut: list.includes(out),
    run: run as Op['run'],
    arrange,
    isMethod: at(/receiver/).length > 0,
    positions: at(/rest/).length ? Infinity : at(/position/).length,
    leastPositions: at(/position$/).filter(({ isOptional }) => !isOptional).length,
    keys: at(/key/).map((parameter) => parameter.name),
    fallbacks: parameters.map(({ fallback }) => fallback),
    required: parameters.map(({ isOptional }) => isOptional).lastIndexOf(false) + 1,
    plainPositions: [...parameters.map(isPlain), false].indexOf(false),
  });
}

/** An op that is one C function. `invoke` marshals the arguments and returns its status. */
export const computes = <const List extends Parameters>(
  list: List,
  invoke: (result: number, ...args: Values<List>) => number,
  arrange?: Op['arrange'],
) => definition('computes', list, (op, args, target) => compute(op, invoke, args, target), arrange);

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
  const named = Object.entries<Definition>(definitions).map(([name, finish]) => [
    name,
    finish(name),
  ]);
  return Object.fromEntries(named);
}

/** An op for each member of a C enum. */
export function defineEach<Name extends string>(
  codes: Readonly<Record<Name, number>>,
  definitionOf: (code: number, name: string) => Definition,
): Record<Name, Op> {
  const named = Object.entries<number>(codes).map(([name, code]) => [
    name,
    definitionOf(code, name)(name),
  ]);
  return Object.fromEntries(named);
}
