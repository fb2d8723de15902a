// The matrix exponential, by scaling and squaring (Higham, 2005; Al-Mohy and Higham, 2009).
import { fail, Shape, scope, show, Tensor } from '../../core.ts';
import type { ArrayInput } from '../../numpy/arrays.ts';
import { numpy } from '../../numpy/call.ts';
import { partOf } from '../../numpy/dtypes/kinds.ts';
import { array } from '../../numpy/parameters.ts';
import { solve } from '../factors/index.ts';
import { asDivisors, inexact, orderOf, powersOfTwo } from './operands.ts';

/** The degree of a Padé approximant, and the norm up to which its error is below the dtype's. */
const [SINGLE_DEGREE, SINGLE_REACH] = [7, 3.925724783];
const [DOUBLE_DEGREE, DOUBLE_REACH] = [13, 5.371920351];

/** Those of the numerator, from the constant up. The denominator has the odd ones negated. */
function padeCoefficients(degree: number): number[] {
  const coefficients = [1];
  for (let k = 0; k < degree; k++)
    coefficients.push((coefficients[k] * (degree - k)) / ((2 * degree - k) * (k + 1)));
  return coefficients;
}

function pade(a: Tensor, degree: number): Tensor {
  const coefficients = padeCoefficients(degree);
  const identity = Tensor.eye(orderOf('expm', a), a.dtype);
  const second = a.matmul(a);
  const fourth = second.matmul(second);
  const sixth = fourth.matmul(second);
  const threeTerms = (first: number) =>
    [second, fourth, sixth]
      .map((power, i) => power.mul(coefficients[first + 2 * i]))
      .reduce((sum, term) => sum.add(term));
  const everyOther = (first: number) =>
    scope(() => {
      const low = threeTerms(first + 2).add(identity.mul(coefficients[first]));
      return degree > SINGLE_DEGREE ? sixth.matmul(threeTerms(first + 8)).add(low) : low;
    });
  const [even, odd] = [everyOther(0), a.matmul(everyOther(1))];
  // This is (even + odd) / (even − odd), in a form that keeps the digits of a small matrix.
  return solve(even.sub(odd), odd.mul(2)).add(identity);
}

/**
 * The logarithm to base 2 of the larger of ‖|A|⁴‖^(1/4) and ‖|A|⁶‖^(1/6). That bounds the error as ‖A‖
 * does, but is far smaller for a matrix such as [[1, 1e8], [0, -1]], which needless squarings would ruin.
 */
function logOfGrowth(a: Tensor): Tensor {
  const sizes = a.abs().to('fp64');
  let columnSums = sizes.sum(-2, { keepDims: true });
  const logs: Tensor[] = [];
  for (let power = 1; ; power++) {
    const largest = columnSums.max(-1, { keepDims: true });
    logs[power] = largest.log2().add(logs[power - 1] ?? 0);
    if (power === 6) return logs[4].div(4).maximum(logs[6].div(6));
    columnSums = columnSums.div(asDivisors(largest)).matmul(sizes);
  }
}

function requireEach(isFine: Tensor, fault: string): void {
  const isMatrixFine = isFine.all([-2, -1]);
  const at = isMatrixFine.toTypedArray('uint8').indexOf(0);
  if (at < 0) return;
  const { shape } = isMatrixFine;
  const matrix = shape.length
    ? `the matrix at ${show(Shape.unravel(at, shape))} of the batch`
    : 'the matrix';
  fail('linalg', 'expm', `${matrix} ${fault}`);
}

function exponential(a: Tensor): Tensor {
  requireEach(a.isFinite(), 'holds NaN or Infinity; replace them first');
  const part = partOf(a.dtype);
  const [degree, reach] =
    part === 'fp32' ? [SINGLE_DEGREE, SINGLE_REACH] : [DOUBLE_DEGREE, DOUBLE_REACH];
  const squarings = logOfGrowth(a).sub(Math.log2(reach)).ceil().maximum(0);
  requireEach(squarings.isFinite(), 'has a norm that overflows; scale it down');
  let result = scope(() => pade(a.mul(powersOfTwo(squarings.neg()).to(part)), degree));
  const most = squarings.max().item<number>();
  for (let done = 0; done < most; done++) {
    const last = result;
    result = scope(() => Tensor.where(squarings.gt(done), last.matmul(last), last));
    last.dispose();
  }
  requireEach(result.isFinite(), `has an exponential that overflows ${a.dtype}; scale or shift it`);
  return result;
}

/** The exponential of each square matrix. It reads the norms to know how often to square, so `compile` cannot trace it. */
export function expm(a: ArrayInput): Tensor;
export function expm(): Tensor {
  return numpy(
    'expm',
    arguments,
    () => [array('a')],
    (a) => {
      orderOf('expm', a);
      return a.size ? exponential(inexact(a)) : inexact(a).clone();
    },
  );
}
