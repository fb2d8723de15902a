// For each function of `numpy`, calls to differentiate: the function, and then its inputs.
import { Tensor } from 'synor-tensor';
import * as np from 'synor-tensor/numpy';
import { complexes, reals } from './differences.mjs';

export const FUNCTIONS = Object.fromEntries(
  Object.entries(np).filter(([, value]) => typeof value === 'function'),
);

const real =
  (...shape) =>
  () =>
    reals(shape);
const within =
  (low, high, ...shape) =>
  () =>
    reals(shape, low, high);
const complex =
  (...shape) =>
  () =>
    complexes(shape);
const exactly = (values) => () => Tensor.from(values, 'fp64');

const [scalar, vector, matrix, cube] = [real(), real(3), real(2, 3), real(2, 2, 2)];
const positive = within(0.5, 2, 3);
const knots = exactly([-0.7, -0.2, 0.1, 0.8]);
const places = exactly([
  [-0.9, -0.5, 0.05],
  [0.3, 0.7, 0.95],
]);

const HOLES = Tensor.from([
  [0, NaN, 0, 0],
  [NaN, 0, 0, 0],
]);
const holed = (fn) => [(a) => fn(a.add(HOLES)), real(2, 4)];

/** The same calls, given the function, for each of some names. */
const each = (names, callsOf) =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, callsOf(FUNCTIONS[name])]));

const METHODS = `linear lower higher nearest midpoint inverted_cdf averaged_inverted_cdf
  closest_observation interpolated_inverted_cdf hazen weibull median_unbiased normal_unbiased`;

const putting = (specs) => (a, values) => np.indexPut(a.clone(), specs, values);

const elementwise = {
  ...each(
    `abs absolute acos arccos arcsin arcsinh arctan arctanh asin asinh atan atanh cbrt ceil cos cosh
    deg2rad erf erfc exp exp2 expm1 floor log1p negative positive rad2deg rint sign sin sinc sinh
    square tan tanh trunc`,
    (fn) => [[fn, within(-0.9, 0.9, 3)]],
  ),
  ...each('acosh arccosh log log10 log2 reciprocal sqrt', (fn) => [[fn, within(1.5, 3, 3)]]),
  ...each(
    `add arctan2 atan2 complex copysign divide floorDivide hypot logaddexp maximum minimum mod multiply
    nextafter pow power remainder subtract trueDivide`,
    (fn) => [[(a, b) => [fn(a, b), fn(1.3, b)], positive, within(0.5, 2)]],
  ),
  ...each('angle conj conjugate real', (fn) => [[fn, complex(2)]]),
  imag: [
    [(z) => np.imag(z).square(), complex(2)],
    [
      (x) => {
        const z = np.zeros(3, 'complex128');
        np.imag(z).assign(x);
        return z.slice('1:').square();
      },
      vector,
    ],
  ],
  clip: [[np.clip, matrix, within(-0.5, -0.2), within(0.2, 0.5)]],
  where: [[(a, b) => np.where(a.gt(0), a, b), matrix, vector]],
  round: [[(a) => np.round(a, 1), vector]],
  nanToNum: [holed(np.nanToNum), holed((a) => np.nanToNum(a, false)), [np.nanToNum, complex(2)]],
};

const building = {
  ...each('array asarray', (fn) => [[(a, b) => fn([a, [b, 1, b]]), vector, scalar]]),
  ...each('emptyLike onesLike zerosLike', (fn) => [[fn, vector]]),
  ...each('tril triu', (fn) => [[fn, matrix]]),
  astype: [[(a) => np.astype(a, 'complex128'), vector]],
  full: [[(value) => np.full([2, 3], value), vector]],
  fullLike: [[np.fullLike, matrix, scalar]],
  diag: [[(v, m) => [np.diag(v, -1), np.diag(m, 1)], vector, matrix]],
  meshgrid: [[np.meshgrid, vector, real(2)]],
  arange: [[(start, step) => np.arange(start, 2, step, 'fp64'), exactly(0.1), exactly(0.6)]],
  linspace: [[(a, b) => np.linspace(a, b, 4), real(2), scalar]],
  logspace: [[(a, b, base) => np.logspace(a, b, 3, { base }), scalar, scalar, within(1, 2)]],
  geomspace: [[(a, b) => [np.geomspace(a, b, 4), np.geomspace(2, b, 3)], positive, positive]],
  pad: [
    [(a, constantValues) => np.pad(a, 1, { constantValues }), matrix, real(2)],
    ...['constant', 'edge', 'reflect', 'symmetric', 'wrap'].map((mode) => [
      (a) => np.pad(a, [1, 4], mode),
      real(2, 2),
    ]),
  ],
};

const shapes = {
  ...each('flip matrixTranspose permuteDims ravel rot90 transpose unstack', (fn) => [[fn, matrix]]),
  ...each('columnStack concat concatenate hstack stack vstack', (fn) => [
    [(a, b) => fn([a, b, a]), vector, vector],
  ]),
  ...each('arraySplit split', (fn) => [[(a) => [fn(a, 3, 1), fn(a, [1])], matrix]]),
  ...each('moveaxis swapaxes', (fn) => [[(a) => fn(a, 0, 2), cube]]),
  ...each('append broadcastArrays', (fn) => [[fn, matrix, vector]]),
  ...each('expandDims roll tile', (fn) => [[(a) => fn(a, 2), matrix]]),
  squeeze: [[np.squeeze, real(1, 3)]],
  broadcastTo: [[(a) => np.broadcastTo(a, [2, 3]), vector]],
  reshape: [[(a) => np.reshape(a, [3, 2], 'F'), matrix]],
};

const indexing = {
  take: [[(a) => np.take(a, [7, 1, -1], { mode: 'wrap' }), matrix]],
  takeAlongAxis: [[(a) => np.takeAlongAxis(a, [[2, 2, 0]]), matrix]],
  compress: [[(a) => [np.compress([1, 0, 1], a, 1), np.index(a, a.gt(0))], matrix]],
  repeat: [[(a) => [np.repeat(a, 2, 0), np.repeat(a, [2, 0, 1], 1)], matrix]],
  index: [
    [(a) => np.index(a, [1, 1, 0], '::-1', [[0], [-1]]), cube],
    [(a) => np.index(a, [0, 0], [1, 1]), complex(2, 2)],
    [(a) => np.index(a, [], []), matrix],
  ],
  indexPut: [
    [putting([[1, 0, 1], '::-1', [0, 1, 0]]), cube, real(3, 2)],
    [putting([':', [2, 0]]), matrix, real(2, 1)],
    [putting([[1]]), complex(2), scalar],
    [putting([1]), matrix, vector],
    [putting([[true, false, true]]), vector, scalar],
    [(values) => np.indexPut(np.zeros(4, 'fp64'), [[3, 1, 3]], values), vector],
  ],
};

const products = {
  ...each('cross dot inner kron matmul outer vecdot', (fn) => [
    [fn, matrix, vector],
    [fn, complex(3), complex(3)],
  ]),
  ...each('diagonal trace', (fn) => [[(a) => [fn(a), fn(a, 1, 2, 0)], cube]]),
  tensordot: [[np.tensordot, cube, real(2, 2)]],
  einsum: [
    [(a, b, c) => np.einsum('iij,jk,k->i', a, b, c), cube, matrix, vector],
    [(a, b) => np.einsum('...i,...i', a, b), matrix, matrix],
  ],
};

const reductions = {
  ...each('cumprod cumsum max mean min prod ptp sort std sum var', (fn) => [
    [(a) => [fn(a), fn(a, 0)], matrix],
  ]),
  ...each('cumulativeProd cumulativeSum', (fn) => [
    [(a) => fn(a, { includeInitial: true }), vector],
  ]),
  ...each('nanmax nanmedian nanmin', (fn) => [
    holed((a) => [fn(a), fn(a, 0), fn(a, -1, { keepDims: true })]),
  ]),
  ...each('nanmean nansum', (fn) => [holed((a) => [fn(a), fn(a, 0)]), [fn, complex(3)]]),
  ...each('nanstd nanvar', (fn) => [
    holed((a) => [fn(a), fn(a, 0), fn(a, 1, { ddof: 1 })]),
    [fn, complex(3)],
  ]),
};

const statistics = {
  median: [[(a) => [np.median(a), np.median(a, [2, 0]), np.median(a, 1)], real(2, 3, 2)]],
  quantile: METHODS.split(/\s+/).map((method) => [
    (a, q) => np.quantile(a, q, 0, { method }),
    real(4, 1),
    exactly([0.03, 0.41, 0.98]),
  ]),
  percentile: [[(a) => np.percentile(a, [[0, 30, 100]], 1, { keepDims: true }), matrix]],
  nanquantile: [[(a, q) => np.nanquantile(a.add(HOLES), q, 1), real(2, 4), within(0, 1, 2)]],
  nanpercentile: [holed((a) => np.nanpercentile(a, 70))],
  partition: [[(a) => [np.partition(a, 2, null), np.partition(a, [0], 0)], matrix]],
  average: [[(a, w) => np.average(a, 1, w, true), matrix, positive]],
  cov: [
    [np.cov, matrix, vector],
    [np.cov, complex(2, 3)],
    [(a, aweights) => np.cov(a, { aweights, fweights: [1, 0, 3] }), matrix, positive],
  ],
  corrcoef: [[np.corrcoef, real(2, 4)]],
  logsumexp: [
    [(a) => np.logsumexp(a, 1), matrix],
    [np.logsumexp, exactly([1, 1, 0])],
    [np.logsumexp, complex(3)],
    [(a, b) => np.logsumexp(a, { b, returnSign: true }), vector, exactly([-2, 0, 0.5])],
  ],
  bincount: [[(w) => np.bincount([2, 0, 2], w), vector]],
  histogram: [
    [(a, weights) => np.histogram(a, 3, { weights }), matrix, matrix],
    [(a, bins, weights) => np.histogram(a, bins, { weights }), places, knots, matrix],
    [(a, range) => np.histogram(a, 2, range, true), places, exactly([-0.6, 0.8])],
  ],
  histogram2d: [
    [(x, y, weights) => np.histogram2d(x, y, [2, 3], { weights }), vector, vector, vector],
    [
      (x, edges) => np.histogram2d(x, x, np.stack([edges, edges]), { density: true }),
      exactly([-0.5, 0.3, 0.9]),
      knots,
    ],
  ],
};

const sets = {
  ...each('unique uniqueAll uniqueCounts uniqueInverse uniqueValues', (fn) => [[fn, matrix]]),
  ...each('setdiff1d union1d', (fn) => [[fn, vector, real(2)]]),
  intersect1d: [[(a) => np.intersect1d(a, a.slice('1:')), vector]],
};

const calculus = {
  diff: [[(a, prepend) => np.diff(a, 2, { prepend }), matrix, scalar]],
  gradient: [[(f, x) => np.gradient(f, x, { edgeOrder: 2 }), real(4), knots]],
  trapezoid: [[np.trapezoid, matrix, vector]],
  unwrap: [[np.unwrap, within(-9, 9, 4)]],
  polyval: [[np.polyval, vector, real(2)]],
  interp: [
    [np.interp, places, knots, real(4)],
    [(...points) => np.interp(...points, 2, 3), places, knots, real(4)],
    [np.interp, places, knots, real(4), scalar, scalar],
    [(...points) => np.interp(...points, { period: 1.13 }), vector, knots, complex(4)],
    [np.interp, vector, real(1), real(1)],
  ],
  ...each('convolve correlate', (fn) => [
    ...['full', 'same', 'valid'].map((mode) => [
      (a, v) => [fn(a, v, mode), fn(v, a, mode)],
      real(5),
      real(4),
    ]),
    [(a, v) => fn(a, v, 'same'), complex(3), complex(2)],
  ]),
};

export const CASES = {
  ...elementwise,
  ...building,
  ...shapes,
  ...indexing,
  ...products,
  ...reductions,
  ...statistics,
  ...sets,
  ...calculus,
};

/** These read values, or take their shapes from them, which `compile` refuses. */
export const UNCOMPILED = [...Object.keys(sets), ...'arange bincount compress repeat'.split(' ')];

/** Calls on a vector of floats that give none. */
export const DISCRETE = {
  ...each(
    `all any argmax argmin argsort argwhere countNonzero flatnonzero isfinite isinf isnan logicalNot
    nanargmax nanargmin nonzero signbit`,
    (fn) => fn,
  ),
  ...each(
    `allclose arrayEqual digitize equal greater greaterEqual isclose isin less lessEqual logicalAnd
    logicalOr logicalXor notEqual searchsorted`,
    (fn) => (x) => fn(x, x),
  ),
  argpartition: (x) => np.argpartition(x, 1),
  lexsort: (x) => np.lexsort([x, x]),
};

/** These take only integers, shapes or dtypes. */
export const WITHOUT_FLOATS =
  `arrayNamespaceInfo bitwiseAnd bitwiseInvert bitwiseLeftShift bitwiseOr
  bitwiseRightShift bitwiseXor broadcastShapes canCast empty eye finfo identity iinfo invert isdtype
  leftShift ones resultType rightShift zeros`.split(/\s+/);
