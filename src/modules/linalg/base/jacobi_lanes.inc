// What Jacobi's methods share, for one real dtype. Each lane of a vector belongs to its own matrix.
// A template includes this at its top.

#define LANE NAME(lane)
typedef R LANE __attribute__((vector_size(16)));

// One element of each of `count` matrices that lie `step` apart. Further lanes repeat the last.
SYN_INLINE LANE NAME(gather_lanes)(const R *from, ptrdiff_t step, ptrdiff_t count) {
  LANE element = {0};
  SYN_UNROLL for (ptrdiff_t lane = 0; lane < LANES; lane++) {
    element[lane] = from[syn_min(lane, count - 1) * step];
  }
  return element;
}

// The normal power of two by which to divide a matrix of that largest magnitude.
SYN_INLINE LANE NAME(scale_for)(V largest) {
  // The bits of an infinity pick out the exponent.
  const V power = wasm_v128_and(largest, v_splat(INFINITY));
  return (LANE)REALS(pmax)(power, v_splat((R)(IS_DOUBLE ? DBL_MIN : FLT_MIN)));
}

// Of the rotation that makes [first, link; link, second] diagonal. The lanes outside `turns` turn
// by exactly nothing, so a matrix's result does not depend on its neighbours.
SYN_INLINE LANE NAME(tangent_for)(LANE first, LANE second, LANE link, V turns) {
  const LANE half = (second - first) * (R)0.5;
  const V root = REALS(sqrt)((V)(half * half + link * link));
  const LANE sum = half + (LANE)wasm_v128_or(root, wasm_v128_and((V)half, v_splat((R)-0.0)));
  return (LANE)wasm_v128_and((V)(link / sum), turns);
}

SYN_INLINE LANE NAME(cosine_of)(LANE tangent) {
  return 1 / (LANE)REALS(sqrt)((V)(1 + tangent * tangent));
}

SYN_INLINE void NAME(rotate_lanes)(LANE *xs, LANE *ys, ptrdiff_t length, LANE c, LANE s) {
  for (ptrdiff_t i = 0; i < length; i++) {
    const LANE x = xs[i], y = ys[i];
    xs[i] = c * x - s * y;
    ys[i] = s * x + c * y;
  }
}

// The place of value `i` once `n` of them, `step` apart, are sorted. Ties keep their order.
SYN_INLINE LANE NAME(rank_of)(const LANE *values, ptrdiff_t step, ptrdiff_t n, ptrdiff_t i,
                              bool is_descending) {
  LANE ranks = {0};
  for (ptrdiff_t j = 0; j < n; j++) {
    const V low = (V)values[(is_descending ? i : j) * step],
            high = (V)values[(is_descending ? j : i) * step];
    ranks += (LANE)wasm_v128_and(j < i ? REALS(le)(low, high) : REALS(lt)(low, high), v_splat(1));
  }
  return ranks;
}

// Adding zero clears the sign of a zero, which a neighbour's turn may have changed.
SYN_INLINE void NAME(store_lane)(R *to, ptrdiff_t step, const LANE *from, ptrdiff_t length,
                                 ptrdiff_t lane) {
  for (ptrdiff_t i = 0; i < length; i++) to[i * step] = ((const R *)(from + i))[lane] + 0;
}
