// The one way from a public call to an op: checks the arguments, performs it, and wraps the result.
import { countOf, isOptions, optionsOf, refuseSurplus } from '../arguments.ts';
import { fail } from '../engine/errors.ts';
import { checkAlive, release, View } from '../engine/view.ts';
import { anyViewOf, wrap } from '../handle.ts';
import type { Op } from './definition.ts';
import type { Parameter } from './parameters.ts';
import { perform } from './watch.ts';

type Options = Readonly<Record<string, unknown>>;

const temporaries: View[] = [];

/** For a view that a parameter makes of what it was given: it is released when the op ends. */
export function temporary(view: View): View {
  temporaries.push(view);
  return view;
}

const isLeftOut = ({ isOptional, fallback }: Parameter, value: unknown) =>
  isOptional && (value === undefined || (value === null && fallback === undefined));

/** The options may stand in the place of any optional argument. Gives their position, or -1. */
function findOptions(op: Op, given: ArrayLike<unknown>, count: number): number {
  if (count > op.positions) return op.positions;
  let last = count - 1;
  while (last > 0 && given[last] === null && isLeftOut(op.parameters[last + +op.isMethod], null))
    last--;
  return last >= op.leastPositions && isOptions(given[last]) ? last : -1;
}

function readArguments(
  op: Op,
  receiver: unknown,
  given: ArrayLike<unknown>,
  count: number,
  options?: Options,
): unknown[] {
  const { name, parameters } = op;
  const args = new Array<unknown>(parameters.length);
  for (let i = 0, position = 0; i < parameters.length; i++) {
    const parameter = parameters[i];
    const { place } = parameter;
    let value: unknown;
    if (place === 'receiver') value = receiver;
    else if (place === 'rest') value = Array.prototype.slice.call(given, position);
    else if (place !== 'key' && position < count) value = given[position++];
    if (options && (place === 'key' || place === 'position or key')) {
      const named = options[parameter.name] ?? undefined;
      if (value === undefined) value = named;
      else if (named !== undefined)
        fail(
          'argument',
          name,
          `${parameter.name} is given both by position and by name; give it once`,
        );
    }
    args[i] = isLeftOut(parameter, value)
      ? parameter.fallback
      : parameter.read(name, parameter.name, value);
  }
  return args;
}

// This comes last, as reading an argument may run a getter that disposes a tensor.
function checkAllAlive(op: Op, args: readonly unknown[]): void {
  for (let i = 0; i < args.length; i++) {
    const value = args[i];
    if (value instanceof View) checkAlive(op.name, value);
    else if (op.parameters[i].kind === 'tensors')
      for (const view of value as View[]) checkAlive(op.name, view);
  }
}

function wrapAll(views: object): unknown {
  if (Array.isArray(views)) return views.map((view) => wrap(view));
  return Object.fromEntries(Object.entries(views).map(([name, view]) => [name, wrap(view)]));
}

/** Runs `op` on what a user gave. `receiver` is `this` for a method, and else is not used. */
export function apply<Result>(
  op: Op,
  receiver: unknown,
  userArguments: ArrayLike<unknown>,
): Result {
  const { name, positions, keys } = op;
  const given = op.arrange ? op.arrange(userArguments) : userArguments;
  let count = countOf(given, positions, op.isMethod);
  const limit = keys.length ? positions + 1 : positions;
  if (count > limit) refuseSurplus(name, limit, given);
  const at = keys.length && count > op.leastPositions ? findOptions(op, given, count) : -1;
  let options: Options | undefined;
  if (at >= 0) {
    options = optionsOf(name, given[at], keys);
    count = at;
  }
  const target = op.takesOut ? options?.out : undefined;
  const held = temporaries.length;
  try {
    const args = readArguments(op, receiver, given, count, options);
    const out = target === undefined ? undefined : anyViewOf(name, target);
    checkAllAlive(op, args);
    if (out) checkAlive(name, out);
    const result = perform(op, args, out);
    if (out) return target as Result;
    if (result instanceof View)
      return (result === args[0] ? (op.isMethod ? receiver : given[0]) : wrap(result)) as Result;
    return (
      op.effect === 'computes' || op.effect === 'views' ? wrapAll(result as object) : result
    ) as Result;
  } finally {
    while (temporaries.length > held) release(temporaries.pop() as View);
  }
}
