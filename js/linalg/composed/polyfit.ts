// Polynomials fitted by least squares.
import { fail, kind, show, Tensor } from '../../core.ts';
import { type ArrayInput, promote, together, toTensor } from '../../numpy/arrays.ts';
import { numpy } from '../../numpy/call.ts';
import { doubles, given } from '../../numpy/parameters.ts';
import { lstsq } from '../orthogonal/index.ts';
import { asDivisors, inexact } from './operands.ts';

export interface PolyfitOptions {
  /** Singular values below this share of the largest count as zero. The default is the number of points times 2⁻⁵². */
  rcond?: number | null;
  /** A weight for each point, which multiplies its residual before that is squared. */
  w?: ArrayInput | null;
}

/** A column for each power of `x`, from the highest down. */
function vandermonde(x: Tensor, degree: number): Tensor {
  const columns = [Tensor.ones(x.shape, x.dtype)];
  while (columns.length <= degree) columns.unshift(columns[0].mul(x));
  return Tensor.stack(columns, -1);
}

function requirePoints(name: string, a: Tensor, axis: number, count: number): void {
  if (a.shape.at(axis) !== count)
    fail('shape', 'polyfit', `x has ${count} points, but ${name} has shape ${show(a.shape)}`);
}

/** The coefficients, highest power first, of the polynomial of degree `deg` that fits best. If `y` has an axis more than `x`, each of its columns is fitted. */
export function polyfit(
  x: ArrayInput,
  y: ArrayInput,
  deg: number,
  rcond?: number | null | PolyfitOptions,
  options?: PolyfitOptions,
): Tensor;
export function polyfit(): Tensor {
  return numpy(
    'polyfit',
    arguments,
    () => [
      given('x'),
      given('y'),
      kind.integer('deg'),
      kind.positionOrKey(kind.real('rcond')),
      kind.key(doubles('w')),
    ],
    (xs, ys, degree, rcond, weights) => {
      if (degree < 0) fail('argument', 'polyfit', `deg must not be negative, but is ${degree}`);
      const [x, y] = together([xs, ys]);
      const count = x.shape.at(-1);
      if (!count)
        return fail(
          'shape',
          'polyfit',
          `x needs points along its last axis, but has shape ${show(x.shape)}`,
        );
      const hasColumns = y.ndim > x.ndim;
      requirePoints('y', y, hasColumns ? -2 : -1, count);
      if (weights) requirePoints('w', weights, -1, count);

      // Powers are so nearly dependent that a parabola through twenty years is singular in fp32.
      const dtype = promote(inexact(x).dtype, inexact(y).dtype);
      const wide = promote(dtype, 'fp64');
      const weighted = (rows: Tensor) => (weights ? rows.mul(weights.abs().unsqueeze(-1)) : rows);
      const powers = weighted(vandermonde(toTensor(xs, 'fp64').to(wide), degree));
      const heights = toTensor(ys, 'fp64').to(wide);
      const targets = weighted(hasColumns ? heights : heights.unsqueeze(-1));
      const scales = asDivisors(powers.norm(-2, { keepDims: true }));
      const fit = lstsq(powers.div(scales), targets, rcond ?? count * Number.EPSILON);
      const coefficients = fit.x.div(scales.transpose(-2, -1)).to(dtype);
      return hasColumns ? coefficients : coefficients.squeeze(-1);
    },
  );
}
