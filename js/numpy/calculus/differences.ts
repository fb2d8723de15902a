// Functions of the differences between neighbours.

import { fail, isOptions, kind, show, Tensor } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import type { Axes } from '../../types.ts';
import { type ArrayInput, hasDtype, promote, together, toTensor } from '../arrays.ts';
import { numpy } from '../call.ts';
import { isDouble, isInexact } from '../dtypes/kinds.ts';
import { array, given, lastAxis } from '../parameters.ts';
import { axesOf, resolveAxes, resolveAxis } from '../shapes/axis.ts';
import { along, turnedTo, widened, withLength } from './along.ts';

export interface DiffOptions {
  n?: number;
  axis?: number;
  prepend?: ArrayInput;
  append?: ArrayInput;
}

export interface GradientOptions {
  axis?: Axes | null;
  /** 1 or 2: the order of the differences at the two ends. */
  edgeOrder?: number;
}

export interface TrapezoidOptions {
  x?: ArrayInput | null;
  dx?: number;
  axis?: number;
}

export interface UnwrapOptions {
  discont?: number | null;
  axis?: number;
  period?: number;
}

const steps = (a: Tensor, axis: number) => along(a, axis, '1:').sub(along(a, axis, ':-1'));
const inexactOf = (a: Tensor): DType => (isInexact(a.dtype) ? a.dtype : 'fp32');

/** The differences between neighbours along an axis, taken `n` times. */
export function diff(
  a: ArrayInput,
  n?: number | DiffOptions,
  axis?: number | DiffOptions,
  prepend?: ArrayInput | DiffOptions,
  append?: ArrayInput | DiffOptions,
): Tensor;
export function diff(): Tensor {
  return numpy(
    'diff',
    arguments,
    () => [
      array('a'),
      kind.positionOrKey(kind.integer('n'), 1),
      lastAxis(),
      kind.positionOrKey(given('prepend')),
      kind.positionOrKey(given('append')),
    ],
    (a, n, axis, prepend, append) => {
      if (n < 0) fail('argument', 'diff', `n must be 0 or more, not ${n}`);
      if (!n) return a;
      const at = resolveAxis('diff', axis, a.ndim);
      const parts = together([prepend, a, append].filter((part) => part !== undefined));
      const joined = parts.map((part) => (part.ndim ? part : part.expand(withLength(a, at, 1))));
      let rest = parts.length > 1 ? Tensor.concat(joined, at) : a;
      for (let left = n; left && rest.shape[at]; left--) {
        const [later, earlier] = [along(rest, at, '1:'), along(rest, at, ':-1')];
        const next = rest.dtype === 'bool' ? later.ne(earlier) : later.sub(earlier);
        // The scope would hold every round until the last.
        for (const used of [later, earlier, ...(rest === a ? [] : [rest])]) used.dispose();
        rest = next;
      }
      return rest;
    },
  );
}

/** The derivative along one axis, where `gaps` has each step, or is a 0-d step for all. */
function derivative(f: Tensor, axis: number, gaps: Tensor, edgeOrder: number): Tensor {
  const at = (spec: string) => along(f, axis, spec);
  const gap = (spec: string) => (gaps.ndim ? turnedTo(f, axis, gaps.slice(spec)) : gaps);
  const slope = (from: string, to: string, over: string) => at(to).sub(at(from)).div(gap(over));
  let [first, last] = [slope(':1', '1:2', ':1'), slope('-2:-1', '-1:', '-1:')];
  // Of the parabola through three points, by its divided differences.
  const bend = (own: Tensor, next: Tensor, near: string, far: string) =>
    own.add(own.sub(next).mul(gap(near).div(gap(near).add(gap(far)))));
  if (edgeOrder === 2) {
    first = bend(first, slope('1:2', '2:3', '1:2'), ':1', '1:2');
    last = bend(last, slope('-3:-2', '-2:-1', '-2:-1'), '-1:', '-2:-1');
  }
  const middle = gaps.ndim
    ? slope(':-2', '1:-1', ':-1')
        .mul(gap('1:'))
        .add(slope('1:-1', '2:', '1:').mul(gap(':-1')))
        .div(gap(':-1').add(gap('1:')))
    : at('2:').sub(at(':-2')).div(gaps.mul(2));
  return Tensor.concat([first, middle, last], axis);
}

function gapsOf(spacing: unknown, f: Tensor, axis: number): Tensor {
  const own = toTensor(spacing, 'fp64').to('fp64');
  if (own.ndim > 1 || (own.ndim && own.size !== f.shape[axis])) {
    const forms = `a number or ${f.shape[axis]} coordinates`;
    fail(
      'shape',
      'gradient',
      `the spacing of axis ${axis} must be ${forms}, not shape ${show(own.shape)}`,
    );
  }
  return (own.ndim ? steps(own, 0) : own).to(isDouble(f.dtype) ? 'fp64' : 'fp32');
}

/** The options are the last argument, after any number of spacings. */
function withSpacings(list: IArguments): unknown[] {
  const [f, ...spacings] = list;
  const options = isOptions(spacings.at(-1)) ? spacings.pop() : undefined;
  return [f, spacings, options];
}

/**
 * The derivative by central differences, with a step or the coordinates for each axis. It is one tensor
 * for one axis, and a list for several; a type argument says which you expect.
 */
export function gradient<Result extends Tensor | Tensor[] = Tensor>(
  f: ArrayInput,
  ...spacingsAndOptions: (ArrayInput | GradientOptions)[]
): Result;
export function gradient(): Tensor | Tensor[] {
  const op = 'gradient';
  return numpy(
    op,
    withSpacings(arguments),
    () => [
      array('f'),
      kind.anything('spacings'),
      kind.key(kind.axes('axis')),
      kind.key(kind.integer('edgeOrder'), 1),
    ],
    (f, given, chosen, edgeOrder) => {
      const spacings = given as unknown[];
      const axes = chosen ? resolveAxes(op, chosen, f.ndim) : axesOf(f);
      if (edgeOrder !== 1 && edgeOrder !== 2)
        fail('argument', op, `edgeOrder must be 1 or 2, not ${edgeOrder}`);
      const isShared = spacings.length === 1 && !toTensor(spacings[0]).ndim;
      if (spacings.length && !isShared && spacings.length !== axes.length)
        fail(
          'argument',
          op,
          `${axes.length} axes need one step, or a spacing for each, not ${spacings.length}`,
        );
      const wide = widened(f);
      const results = axes.map((axis, i) => {
        if (f.shape[axis] <= edgeOrder)
          fail(
            'shape',
            op,
            `axis ${axis} of shape ${show(f.shape)} needs ${edgeOrder + 1} elements or more`,
          );
        const gaps = gapsOf(spacings[isShared ? 0 : i] ?? 1, wide, axis);
        return derivative(wide, axis, gaps, edgeOrder).to(inexactOf(f));
      });
      return results.length === 1 ? results[0] : results;
    },
  );
}

/** The integral along an axis by the trapezoidal rule, over the points `x` or in steps of `dx`. */
export function trapezoid(
  y: ArrayInput,
  x?: ArrayInput | null | TrapezoidOptions,
  dx?: number | TrapezoidOptions,
  axis?: number | TrapezoidOptions,
): Tensor;
export function trapezoid(): Tensor {
  return numpy(
    'trapezoid',
    arguments,
    () => [
      given('y'),
      kind.positionOrKey(given('x')),
      kind.positionOrKey(kind.real('dx'), 1),
      lastAxis(),
    ],
    (heights, places, dx, axis) => {
      const y = together(
        hasDtype(heights) || places === undefined ? [heights] : [heights, places],
      )[0];
      const at = resolveAxis('trapezoid', axis, y.ndim);
      const halves = widened(y).mul(0.5);
      const means = along(halves, at, '1:').add(along(halves, at, ':-1'));
      if (places === undefined) return means.sum(at).mul(dx).to(inexactOf(y));
      // Plain coordinates keep their digits until their differences are taken.
      const x = toTensor(places, 'fp64');
      const gaps = steps(widened(x), x.ndim === 1 ? 0 : resolveAxis('trapezoid', axis, x.ndim));
      const as = hasDtype(places) ? promote(y.dtype, x.dtype) : y.dtype;
      const areas = means.mul(x.ndim === 1 ? turnedTo(y, at, gaps) : gaps).sum(axis);
      return areas.to(promote(as, 0.5));
    },
  );
}

/** Adds whole periods to a series of angles, so that no step is larger than `discont`. */
export function unwrap(
  p: ArrayInput,
  discont?: number | null | UnwrapOptions,
  axis?: number | UnwrapOptions,
  options?: UnwrapOptions,
): Tensor;
export function unwrap(): Tensor {
  return numpy(
    'unwrap',
    arguments,
    () => [
      array('p'),
      kind.positionOrKey(kind.real('discont')),
      lastAxis(),
      kind.key(kind.real('period'), 2 * Math.PI),
    ],
    (p, discont, axis, period) => {
      if (!(period > 0)) fail('argument', 'unwrap', `period must be above 0, not ${period}`);
      const at = resolveAxis('unwrap', axis, p.ndim);
      const wide = p.to('fp64');
      const jumps = steps(wide, at);
      // Whole turns are counted, so that the rounding of the period does not pile up.
      const turns = jumps.abs().div(period).sub(0.5).ceil().mul(jumps.sign());
      const taken = turns.maskedFill(jumps.abs().lt(discont ?? period / 2), 0).cumsum(at);
      const rest = along(wide, at, '1:').sub(taken.mul(period));
      const isWhole = !isInexact(p.dtype) && p.dtype !== 'bool' && Number.isInteger(period);
      return Tensor.concat([along(wide, at, ':1'), rest], at).to(isWhole ? p.dtype : inexactOf(p));
    },
  );
}
