// tiny_svd.c, for one real dtype.

#include "modules/linalg/base/jacobi_lanes.inc"

#define COLUMN NAME(column)
#define EPSILON ((R)(IS_DOUBLE ? DBL_EPSILON : FLT_EPSILON))
// Of a column's squared length, beside elements of about 1. Above it, no test underflows.
#define LEAST (EPSILON / 1024)

// The elements of a column of the matrix, and then the same column of V.
typedef LANE COLUMN[2 * TINY];

// Makes each pair of columns orthogonal in turn, and returns the lanes that needed it.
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
      const LANE tangent = NAME(tangent_for)(first, second, link, turns),
                 c = NAME(cosine_of)(tangent);
      NAME(rotate_lanes)(x, y, height, c, tangent * c);
    }
  return turned;
}

// Loads the matrices, and returns what they were divided by.
SYN_INLINE LANE NAME(load)(COLUMN *a, const syn_matrix *first, ptrdiff_t count) {
  const ptrdiff_t n = first->rows;
  V largest = v_splat(0);
  for (ptrdiff_t j = 0; j < n; j++)
    for (ptrdiff_t i = 0; i < n; i++) {
      a[j][i] = NAME(gather_lanes)((const R *)first->data + i * n + j, n * n, count);
      largest = REALS(pmax)(largest, REALS(abs)((V)a[j][i]));
    }
  const LANE scale = NAME(scale_for)(largest);
  for (ptrdiff_t j = 0; j < n; j++) {
    for (ptrdiff_t i = 0; i < n; i++) a[j][i] /= scale;
    for (ptrdiff_t i = 0; i < n; i++) a[j][n + i] = (LANE)v_splat(i == j);
  }
  return scale;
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
    const LANE ranks = NAME(rank_of)(values, 1, n, j, true);
    for (ptrdiff_t lane = 0; lane < count; lane++) {
      const ptrdiff_t rank = (ptrdiff_t)ranks[lane], start = (first->index + lane) * n;
      ((R *)batch->results[SYN_SVD_VALUES].base)[start + rank] = values[j][lane] * scale[lane];
      if (!has_vectors) continue;
      R *u = batch->results[SYN_SVD_LEFT].base, *vh = batch->results[SYN_SVD_RIGHT].base;
      NAME(store_lane)(u + start * n + rank, n, a[j], n, lane);
      NAME(store_lane)(vh + (start + rank) * n, 1, a[j] + n, n, lane);
    }
  }
  return IS_DOUBLE ? wasm_i64x2_bitmask(undone) : wasm_i32x4_bitmask(undone);
}

#undef COLUMN
#undef EPSILON
#undef LEAST
