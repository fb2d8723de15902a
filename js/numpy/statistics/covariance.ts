// Covariance and correlation, through the matrix product.
import { fail, kind, show, Tensor } from '../../core.ts';
import type { DType, DTypeLike } from '../../engine/dtypes.ts';
import { type ArrayInput, toTensor } from '../arrays.ts';
import { numpy } from '../call.ts';
import { converted } from '../converted.ts';
import { floatToComputeIn, isComplex, laneDtype } from '../dtypes/kinds.ts';
import { complex, conj, imag, real } from '../elementwise/complex.ts';
import { doubles, dtype, given, option } from '../parameters.ts';
import { inFractions } from '../reductions/options.ts';
import { floatsBeside, resultDtype, unitOf } from './precision.ts';
import { unless } from './unless.ts';

export interface CorrcoefOptions {
  /** More variables, laid out like the first. */
  y?: ArrayInput | null;
  /** Whether each row is a variable, as by default, or each column. */
  rowvar?: boolean;
  dtype?: DTypeLike | null;
}

export interface CovOptions extends CorrcoefOptions {
  /** Whether to divide by the count, and not by one less. `ddof` overrides it. */
  bias?: boolean;
  ddof?: number | null;
  /** How often each observation occurs. */
  fweights?: ArrayInput | null;
  /** How much each observation counts. */
  aweights?: ArrayInput | null;
}

const samples = (name: string) =>
  [
    given(name),
    kind.positionOrKey(given('y')),
    kind.positionOrKey(kind.flag('rowvar'), true),
  ] as const;

/** A row for each variable, and the result's dtype. Integers become doubles, to keep their digits until they are centered. */
function variablesOf(
  op: string,
  m: unknown,
  y: unknown,
  rowvar: boolean,
  wanted?: DType,
): [Tensor, DType] {
  const inputs = (y === undefined ? [toTensor(m)] : floatsBeside(m, y)).map((each) =>
    inFractions(op, each, wanted),
  );
  const parts = inputs.map((each, i) => {
    if (each.shape.length > 2)
      fail('shape', op, `takes 1 or 2 axes, not shape ${show(each.shape)}`);
    const floats = converted(each, floatToComputeIn(each.dtype));
    if (floats.shape.length < 2) return floats.reshape([1, floats.size]);
    // As in NumPy, a `y` of one row is one variable either way.
    return rowvar || (i && floats.shape[0] === 1) ? floats : floats.transpose();
  });
  const counts = parts.map(({ shape }) => shape[1]);
  if (counts[0] !== counts.at(-1))
    fail('shape', op, `the variables have ${counts[0]} observations, but y has ${counts[1]}`);
  return [parts.length > 1 ? Tensor.concat(parts) : parts[0], resultDtype(...inputs)];
}

function checked(name: string, weights: Tensor | undefined, count: number): Tensor | undefined {
  if (!weights) return undefined;
  if (`${weights.shape}` !== `${count}`)
    fail(
      'shape',
      'cov',
      `${name} must have the shape [${count}] of the observations, not ${show(weights.shape)}`,
    );
  const wide = converted(weights, 'fp64');
  return name === 'fweights'
    ? unless(wide.ne(wide.round().abs()), 'fweights must be whole numbers, and not negative', wide)
    : unless(wide.lt(0), 'aweights must not be negative', wide);
}

/** Equal roots keep the products symmetric. A root has no derivative at 0, so that splits as 0 × 1. */
function factorsOf(shares: Tensor): Tensor[] {
  const [isZero, roots] = [shares.eq(0), shares.sqrt()];
  return [Tensor.where(isZero, shares, roots), Tensor.where(isZero, 1, roots)];
}

/** The products of the centered rows, each divided by its unit so that none overflows or underflows. */
function scaledProducts(
  rows: Tensor,
  dtype: DType,
  shares?: Tensor,
): { products: Tensor; units: Tensor } {
  const meanOf = (x: Tensor) =>
    shares
      ? x.mul(converted(shares, x.dtype)).sum(1, { keepDims: true })
      : x.mean(1, { keepDims: true });
  const rough = converted(rows.sub(meanOf(rows)), laneDtype(dtype));
  const units = unitOf(rough.norm(1, { keepDims: true }));
  // A second mean takes out the rounding of the first.
  const centered = rough.sub(meanOf(rough)).mul(units.reciprocal());
  const [left, right] = shares
    ? factorsOf(shares).map((factor) => centered.mul(converted(factor, units.dtype)))
    : [centered, centered];
  const products = left.matmul((isComplex(right.dtype) ? conj(right) : right).transpose());
  return { products, units };
}

/** The covariance matrix of the rows of `m` and `y`, or the variance of a single one. */
export function cov(
  m: ArrayInput,
  y?: ArrayInput | null | CovOptions,
  rowvar?: boolean | CovOptions,
  bias?: boolean | CovOptions,
  ddof?: number | null | CovOptions,
  fweights?: ArrayInput | null | CovOptions,
  aweights?: ArrayInput | null | CovOptions,
  options?: CovOptions,
): Tensor;
export function cov(): Tensor {
  return numpy(
    'cov',
    arguments,
    () => [
      ...samples('m'),
      option('bias'),
      kind.positionOrKey(kind.integer('ddof')),
      kind.positionOrKey(doubles('fweights')),
      kind.positionOrKey(doubles('aweights')),
      kind.key(dtype()),
    ],
    (m, y, rowvar, bias, givenDdof, fweights, aweights, wanted) => {
      const [rows, dtype] = variablesOf('cov', m, y, rowvar, wanted);
      const count = rows.shape[1];
      const ddof = givenDdof ?? (bias ? 0 : 1);
      const [f, a] = [checked('fweights', fweights, count), checked('aweights', aweights, count)];
      const weights = f && a ? f.mul(a) : (f ?? a);
      const sum = weights?.sum();
      const shares = sum && weights?.div(unless(sum.eq(0), 'the weights sum to zero', sum));
      const { products, units } = scaledProducts(rows, dtype, shares);
      // What one degree of freedom is, as a share of all the weight.
      const freedom = shares && (a ? shares.mul(a) : shares).sum().div(sum);
      const divisor = freedom
        ? converted(freedom.mul(-ddof).add(1).maximum(0), units.dtype)
        : Math.max(count - ddof, 0);
      return converted(products.div(divisor).mul(units).mul(units.transpose()), dtype).squeeze();
    },
  );
}

/** Pearson's correlation of each row of `x` and `y` with each other. */
export function corrcoef(
  x: ArrayInput,
  y?: ArrayInput | null | CorrcoefOptions,
  rowvar?: boolean | CorrcoefOptions,
  options?: CorrcoefOptions,
): Tensor;
export function corrcoef(): Tensor {
  return numpy(
    'corrcoef',
    arguments,
    () => [...samples('x'), kind.key(dtype())],
    (x, y, rowvar, wanted) => {
      const [rows, dtype] = variablesOf('corrcoef', x, y, rowvar, wanted);
      const { products } = scaledProducts(rows, dtype);
      const count = rows.shape[0];
      const squares = real(products.flatten().slice({ step: count + 1 }));
      // The root of a square is exact, so the diagonal is 1.
      const ratios = products.div(squares.unsqueeze(1).mul(squares).sqrt());
      const clamped = isComplex(ratios.dtype)
        ? complex(real(ratios).clamp(-1, 1), imag(ratios).clamp(-1, 1))
        : ratios.clamp(-1, 1);
      return converted(clamped, dtype).squeeze();
    },
  );
}
