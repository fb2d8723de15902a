// tiny_svd.c, for one real dtype.

#define LANE NAME(lane)
#define COLUMN NAME(column)
#define EPSILON ((R)(IS_DOUBLE ? DBL_EPSILON : FLT_EPSILON))
// Of a column's squared length, beside elements of about 1. Above it, no test underflows.
#define LEAST (EPSILON / 1024)

typedef R LANE __attribute__((vector_size(16)));
// The elements of a column of the matrix, and then the same column of V.
typedef LANE COLUMN[2 * TINY];

// Makes each pair of columns orthogonal in turn, and returns the lanes that needed it. The others
// turn by exactly nothing, so a matrix's result does not depend on its neighbours.
static __attribute__((noinline)) V NAME(sweep)(COLUMN *a, ptrdiff_t n, ptrdiff_t height) {
  V turned = v_splat(0);
  for (ptrdiff_t apart = 1; apart < n; apart++)
    for (ptrdiff_t p = 0; p + apart < n; p++) {
      LANE *x = a[p], *y = a[p + apart], first = {0}, second = {0}, link = {0};
      for (ptrdiff_t i = 0; i < n; i++)
        first += x[i] * x[i], second += y[i] * y[i], link += x[i] * y[i];
      const V are_long = REALS(gt)(REALS(pmin)((V)first, (V)second), v_splat(LEAST));
      const V turns = wasm_v128_and(
          are_long, REALS(gt)((V)(link * link), (V)(2 * EPSILON * EPSILON * first * second)));
      if (!wasm_v128_any_true(turns)) continue;
      turned = wasm_v128_or(turned, turns);
      const LANE half = (second - first) * (R)0.5;
      const V root = REALS(sqrt)((V)(half * half + link * link));
      const LANE sum = half + (LANE)wasm_v128_or(root, wasm_v128_and((V)half, v_splat((R)-0.0)));
      const LANE tangent = (LANE)wasm_v128_and((V)(link / sum), turns);
      const LANE c = 1 / (LANE)REALS(sqrt)((V)(1 + tangent * tangent)), s = tangent * c;
      for (ptrdiff_t i = 0; i < height; i++) {
        const LANE held = x[i];
        x[i] = c * held - s * y[i];
        y[i] = s * held + c * y[i];
      }
    }
  return turned;
}

// Loads the matrices, and returns what they were divided by.
SYN_INLINE LANE NAME(load)(COLUMN *a, const syn_matrix *first, ptrdiff_t count) {
  const ptrdiff_t n = first->rows;
  V largest = v_splat((R)(IS_DOUBLE ? DBL_MIN : FLT_MIN));
  for (ptrdiff_t j = 0; j < n; j++)
    for (ptrdiff_t i = 0; i < n; i++) {
      const R *from = (const R *)first->data + i * n + j;
      LANE element = {0};
      SYN_UNROLL for (ptrdiff_t lane = 0; lane < LANES; lane++) {
        element[lane] = from[syn_min(lane, count - 1) * n * n];
      }
      a[j][i] = element;
      largest = REALS(pmax)(largest, REALS(abs)((V)element));
    }
  // The bits of an infinity pick out the exponent.
  const LANE scale = (LANE)wasm_v128_and(largest, v_splat(INFINITY));
  for (ptrdiff_t j = 0; j < n; j++) {
    for (ptrdiff_t i = 0; i < n; i++) a[j][i] /= scale;
    for (ptrdiff_t i = 0; i < n; i++) a[j][n + i] = (LANE)v_splat(i == j);
  }
  return scale;
}

// Adding zero clears the sign of a zero, which a neighbour's turn may have changed.
SYN_INLINE void NAME(store)(R *to, ptrdiff_t step, const LANE *from, ptrdiff_t length,
                            ptrdiff_t lane) {
  for (ptrdiff_t i = 0; i < length; i++) to[i * step] = ((const R *)(from + i))[lane] + 0;
}

static unsigned NAME(decompose_lanes)(const syn_task *first, ptrdiff_t count) {
  const syn_batch *batch = first->batch;
  const ptrdiff_t n = batch->rows;
  const bool has_vectors = batch->result_count > SYN_SVD_LEFT;
  COLUMN a[TINY];
  const LANE scale = NAME(load)(a, &first->input, count);
  V undone;
  int sweeps = 0;
  do undone = NAME(sweep)(a, n, has_vectors ? 2 * n : n);
  while (wasm_v128_any_true(undone) && ++sweeps < MOST_SWEEPS);

  LANE values[TINY];
  for (ptrdiff_t j = 0; j < n; j++) {
    LANE squares = {0};
    for (ptrdiff_t i = 0; i < n; i++) squares += a[j][i] * a[j][i];
    undone = wasm_v128_or(undone, REALS(le)((V)squares, v_splat(LEAST)));
    values[j] = (LANE)REALS(sqrt)((V)squares);
    for (ptrdiff_t i = 0; has_vectors && i < n; i++) a[j][i] /= values[j];
  }
  for (ptrdiff_t j = 0; j < n; j++) {
    LANE ranks = {0};
    for (ptrdiff_t k = 0; k < n; k++) {
      const V other = (V)values[k], own = (V)values[j];
      ranks +=
          (LANE)wasm_v128_and(k < j ? REALS(ge)(other, own) : REALS(gt)(other, own), v_splat(1));
    }
    for (ptrdiff_t lane = 0; lane < count; lane++) {
      const ptrdiff_t rank = (ptrdiff_t)ranks[lane], start = (first->index + lane) * n;
      ((R *)batch->results[SYN_SVD_VALUES].base)[start + rank] = values[j][lane] * scale[lane];
      if (!has_vectors) continue;
      R *u = batch->results[SYN_SVD_LEFT].base, *vh = batch->results[SYN_SVD_RIGHT].base;
      NAME(store)(u + start * n + rank, n, a[j], n, lane);
      NAME(store)(vh + (start + rank) * n, 1, a[j] + n, n, lane);
    }
  }
  return IS_DOUBLE ? wasm_i64x2_bitmask(undone) : wasm_i32x4_bitmask(undone);
}

#undef LANE
#undef COLUMN
#undef EPSILON
#undef LEAST
