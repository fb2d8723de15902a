// The calls of the suite `numpy`. All three libraries use NumPy's names and order, so they share them.

/** Each elementwise function, with the range of its inputs and JavaScript's own version. */
export const ELEMENTWISE = {
  log10: [[0.01, 100], Math.log10],
  exp2: [[-8, 8], (x) => 2 ** x],
  cbrt: [[-100, 100], Math.cbrt],
  sinh: [[-4, 4], Math.sinh],
  cosh: [[-4, 4], Math.cosh],
  arcsin: [[-1, 1], Math.asin],
  arccos: [[-1, 1], Math.acos],
  arctan: [[-4, 4], Math.atan],
  arcsinh: [[-4, 4], Math.asinh],
  arccosh: [[1, 9], Math.acosh],
  arctanh: [[-0.9, 0.9], Math.atanh],
  sinc: [[-4, 4], (x) => (x ? Math.sin(Math.PI * x) / (Math.PI * x) : 1)],
  hypot: [[-4, 4], (x, y) => Math.hypot(x, y)],
  logaddexp: [[-4, 4], (x, y) => Math.log(Math.exp(x) + Math.exp(y))],
};

export const isBinary = (name) => ELEMENTWISE[name][1].length === 2;

/** Only those that `np` has. `countsOf` takes the counts from its histogram, and frees the edges. */
export function numpyCalls(np, { axis, bins, q, range, subscripts } = {}, countsOf) {
  const calls = {
    median: (a) => np.median(a, axis),
    quantile: (a) => np.quantile(a, q),
    histogram: (a) => countsOf(np.histogram(a, bins, range)),
    unique: (a) => np.unique(a),
    cov: (a) => np.cov(a),
    nanmean: (a) => np.nanmean(a, axis),
    searchsorted: (table, values) => np.searchsorted(table, values),
    interp: (x, xp, fp) => np.interp(x, xp, fp),
    einsum: (...operands) => np.einsum(subscripts, ...operands.filter(Boolean)),
  };
  for (const name in ELEMENTWISE)
    calls[name] = isBinary(name) ? (a, b) => np[name](a, b) : (a) => np[name](a);
  return Object.fromEntries(Object.entries(calls).filter(([name]) => np[name]));
}
