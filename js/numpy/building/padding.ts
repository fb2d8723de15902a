// Borders around a tensor.
import { fail, integer, isList, kind, show, Tensor } from '../../core.ts';
import type { PadWidths } from '../../types.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { converted } from '../converted.ts';
import { array, given } from '../parameters.ts';
import { narrow } from '../shapes/axis.ts';
import { oneOf, plainOf } from '../shapes/parameters.ts';

/** What follows `1 2 3`: a constant, `3 3` at an edge, `2 1` in a reflection, `3 2` by symmetry, or `1 2` by wrapping. */
export type PadMode = 'constant' | 'edge' | 'reflect' | 'symmetric' | 'wrap';

export interface PadOptions {
  /** The default is `'constant'`. */
  mode?: PadMode;
  /** For that mode: one value, `[before, after]`, or one such pair per axis. The default is 0. */
  constantValues?: ArrayInput;
}

function refusePairs(name: string, a: Tensor, found: string): never {
  const forms = `a number, [before, after], or one such pair for each axis of shape ${show(a.shape)}`;
  return fail('argument', 'pad', `${name} must be ${forms}, not ${found}`);
}

/** A pair for each axis. */
function widthsOf(a: Tensor, value: unknown): number[][] {
  const repeated = (items: unknown, length: number) => {
    const list = isList(items) ? items : [items];
    if (list.length !== 1 && list.length !== length) refusePairs('padWidth', a, show(value));
    return Array.from({ length }, (_, i) => list[i % list.length]);
  };
  const isPerAxis = isList(value) && (!value.length || isList(value[0]));
  return repeated(isPerAxis ? value : [value], a.ndim).map((pair) =>
    repeated(pair, 2).map((each) => {
      const width = integer('pad', 'each width', each, 'shape');
      return width < 0
        ? fail('argument', 'pad', `widths must be 0 or more, not ${width}; use slice to crop`)
        : width;
    }),
  );
}

const stretched = (a: Tensor, value: Tensor, axis: number, width: number) =>
  value.expand(a.shape.map((size, each) => (each === axis ? width : size)));

/** The `width` slices that follow `a` along an axis. */
function continuation(a: Tensor, axis: number, width: number, mode: PadMode): Tensor {
  if (!width) return narrow(a, axis, 0, 0);
  if (mode === 'edge' || a.shape[axis] === 1) return stretched(a, narrow(a, axis, -1), axis, width);
  const sweeps =
    mode === 'wrap'
      ? [a]
      : [a.flip(axis), a].map((sweep) => narrow(sweep, axis, +(mode === 'reflect')));
  if (width <= sweeps[0].shape[axis]) return narrow(sweeps[0], axis, 0, width);
  const period = Tensor.concat(sweeps, axis);
  const reps = period.shape.map((size, each) => (each === axis ? Math.ceil(width / size) : 1));
  return narrow(period.tile(reps), axis, 0, width);
}

type Sides = (a: Tensor, axis: number, widths: number[]) => Tensor[];

function constantSides({ ndim }: Tensor, values: Tensor): Sides {
  return (a, axis, widths) =>
    widths.map((width, side) =>
      stretched(a, values.expand([ndim, 2]).slice(axis, side), axis, width),
    );
}

function continuedSides(mode: PadMode): Sides {
  return (a, axis, [before, after]) => {
    if (!a.shape[axis])
      fail(
        'shape',
        'pad',
        `axis ${axis} is empty, so mode '${mode}' has nothing to repeat; use 'constant'`,
      );
    return [
      continuation(a.flip(axis), axis, before, mode).flip(axis),
      continuation(a, axis, after, mode),
    ];
  };
}

/** Axis by axis, so that each corner comes from the borders before it. */
function bordered(a: Tensor, widths: number[][], sidesOf: Sides): Tensor {
  const result = widths.reduce((inner, pair, axis) => {
    if (!pair[0] && !pair[1]) return inner;
    const [before, after] = sidesOf(inner, axis, pair);
    return Tensor.concat([before, inner, after], axis);
  }, a);
  return result === a ? a.clone() : result;
}

function withConstants(a: Tensor, widths: number[][], constants: unknown): Tensor {
  if (typeof constants === 'number' && a.dtype !== 'bool') return a.pad(widths, constants);
  const values = converted(constants, a.dtype);
  const [rows, columns] = [1, 1, ...values.shape].slice(-2);
  if (values.ndim > 2 || (rows !== 1 && rows !== a.ndim) || columns < 1 || columns > 2)
    refusePairs('constantValues', a, `shape ${show(values.shape)}`);
  return bordered(a, widths, constantSides(a, values));
}

/** A copy with a border, which may be wider than the array. */
export function pad(
  array: ArrayInput,
  padWidth: PadWidths | Tensor,
  mode?: PadMode | PadOptions,
  options?: PadOptions,
): Tensor;
export function pad(): Tensor {
  return numpy(
    'pad',
    arguments,
    () => [
      array('array'),
      given('padWidth'),
      kind.positionOrKey(
        oneOf('mode', ['constant', 'edge', 'reflect', 'symmetric', 'wrap']),
        'constant',
      ),
      kind.key(given('constantValues')),
    ],
    (a, padWidth, mode, constants) => {
      const widths = widthsOf(a, plainOf(padWidth));
      if (mode === 'constant') return withConstants(a, widths, constants ?? 0);
      if (constants !== undefined)
        fail('argument', 'pad', `constantValues is for mode 'constant', not '${mode}'`);
      return bordered(a, widths, continuedSides(mode));
    },
  );
}
