// The one way from a public call to an op: checks the arguments, performs it, and wraps the result.
import { countOf, isOptions, optionsOf, refuseSurplus } from '../arguments.ts';
import { fail } from '../engine/errors.ts';
import { checkAlive, isView, release, type View } from '../engine/view.ts';
import { anyViewOf, ownView, wrap } from '../handle.ts';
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

// Several times as fast as Array.prototype.slice on `arguments`.
function listFrom(given: ArrayLike<unknown>, first: number): unknown[] {
  const list = new Array<unknown>(Math.max(given.length - first, 0));
  for (let i = 0; i < list.length; i++) list[i] = given[first + i];
  return list;
}

function withKey(op: string, parameter: Parameter, value: unknown, options: Options): unknown {
  let named = parameter.isNamed ? options[parameter.name] : undefined;
  if (parameter.kind !== 'nullable') named ??= undefined;
  if (value === undefined || named === undefined) return value === undefined ? named : value;
  return fail(
    'argument',
    op,
    `${parameter.name} is given both by position and by name; give it once`,
  );
}

function readArguments(
  op: Op,
  receiver: unknown,
  given: ArrayLike<unknown>,
  count: number,
  options?: Options,
): unknown[] {
  const { name, parameters, fallbacks } = op;
  const args = new Array<unknown>(fallbacks.length);
  let i = 0;
  if (op.isMethod) args[i++] = anyViewOf(name, receiver);
  for (let position = 0; i < args.length; i++, position++) {
    if (position >= count && i >= op.required && !options) {
      args[i] = fallbacks[i];
      continue;
    }
    const parameter = parameters[i];
    let value = position < count ? given[position] : undefined;
    if (parameter.place === 'rest') value = listFrom(given, position);
    else if (options) value = withKey(name, parameter, value, options);
    args[i] = isLeftOut(parameter, value)
      ? fallbacks[i]
      : parameter.read(name, parameter.name, value);
  }
  return args;
}

// This comes last, as reading an argument may run a getter that disposes a tensor.
function checkAllAlive({ name, parameters }: Op, args: readonly unknown[]): void {
  for (let i = 0; i < args.length; i++) {
    const value = args[i];
    if (typeof value !== 'object') continue;
    if (isView(value)) checkAlive(name, value);
    else if (parameters[i].kind === 'tensors')
      for (const view of value as View[]) checkAlive(name, view);
  }
}

function wrapAll(views: object): unknown {
  if (Array.isArray(views)) return views.map((view) => wrap(view));
  const tensors: Record<string, unknown> = {};
  for (const name in views) tensors[name] = wrap(views[name as keyof object]);
  return tensors;
}

function finish(op: Op, args: readonly unknown[], first: unknown): unknown {
  const result = perform(op, args);
  if (isView(result)) return result === args[0] ? first : wrap(result);
  return op.effect === 'computes' || op.effect === 'views' ? wrapAll(result as object) : result;
}

/** What was given by position, how many of those count, and the options. */
function split(op: Op, userArguments: ArrayLike<unknown>): [ArrayLike<unknown>, number, Options?] {
  const { name, positions, keys } = op;
  const given = op.arrange ? op.arrange(userArguments) : userArguments;
  // Where a number could be meant as an option, as in `rope(x, 5)`, only the list proves a callback.
  const count = countOf(given, positions, op.isMethod || keys.length > +op.takesOut);
  const limit = keys.length ? positions + 1 : positions;
  if (count > limit) refuseSurplus(name, limit, given);
  const at = keys.length && count > op.leastPositions ? findOptions(op, given, count) : -1;
  return at < 0 ? [given, count] : [given, at, optionsOf(name, given[at], keys)];
}

/** The checked arguments alone, for a function that is a composition of ops. */
export const argumentsOf = (op: Op, given: ArrayLike<unknown>): unknown[] =>
  readArguments(op, undefined, ...split(op, given));

function applyInGeneral(op: Op, receiver: unknown, userArguments: ArrayLike<unknown>): unknown {
  const { name } = op;
  const [given, count, options] = split(op, userArguments);
  const target = op.takesOut ? (options?.out ?? undefined) : undefined;
  const held = temporaries.length;
  try {
    const args = readArguments(op, receiver, given, count, options);
    const out = target === undefined ? undefined : anyViewOf(name, target);
    checkAllAlive(op, args);
    if (!out) return finish(op, args, op.isMethod ? receiver : given[0]);
    checkAlive(name, out);
    perform(op, args, out);
    return target;
  } finally {
    while (temporaries.length > held) release(temporaries.pop() as View);
  }
}

/** The commonest call has no options and leaves out nothing but its last arguments. */
function readPlainly(op: Op, receiver: unknown, given: ArrayLike<unknown>): unknown[] | undefined {
  const { name, parameters, fallbacks } = op;
  const first = +op.isMethod;
  let count = given.length + first;
  if (count > op.required && given[given.length - 1] === undefined) count--;
  if (count < op.required || count > op.plainCount || op.arrange) return undefined;
  const args = new Array<unknown>(fallbacks.length);
  let hasList = false;
  for (let i = 0; i < count; i++) {
    const value = i < first ? receiver : given[i - first];
    const parameter = parameters[i];
    const view = parameter.takesTensor ? ownView(value) : undefined;
    if (view) checkAlive(name, view);
    else if (Array.isArray(value)) hasList = true;
    else if (typeof value !== 'number' && typeof value !== 'string') return undefined;
    args[i] = view ?? parameter.read(name, parameter.name, value);
  }
  for (let i = count; i < args.length; i++) args[i] = fallbacks[i];
  if (hasList) checkAllAlive(op, args);
  return args;
}

/** Runs `op` on what a user gave. `receiver` is `this` for a method, and else is not used. */
export function apply<Result>(op: Op, receiver: unknown, given: ArrayLike<unknown>): Result {
  const args = readPlainly(op, receiver, given);
  return (
    args ? finish(op, args, op.isMethod ? receiver : given[0]) : applyInGeneral(op, receiver, given)
  ) as Result;
}
