// The solver of jacobi.h, for one real dtype.

#include "modules/linalg/base/jacobi_lanes.inc"

// Rotates away each element off the diagonal in turn, and returns the lanes that needed it.
static __attribute__((noinline)) V NAME(sweep)(ptrdiff_t n, LANE *a, LANE *vectors) {
  const R epsilon = (R)(IS_DOUBLE ? DBL_EPSILON : FLT_EPSILON) / 2;
  V turned = v_splat(0);
  for (ptrdiff_t p = 0; p < n; p++)
    for (ptrdiff_t q = p + 1; q < n; q++) {
      LANE *upper = a + p * n, *lower = a + q * n;
      const LANE first = upper[p], second = lower[q], link = upper[q];
      const LANE around = (LANE)REALS(abs)((V)(first * second)) + epsilon * epsilon;
      const V turns = REALS(gt)((V)(link * link), (V)(epsilon * epsilon * around));
      if (!wasm_v128_any_true(turns)) continue;
      turned = wasm_v128_or(turned, turns);
      const LANE tangent = NAME(tangent_for)(first, second, link, turns);
      const LANE c = NAME(cosine_of)(tangent), s = tangent * c;
      for (ptrdiff_t j = 0; j < n; j++) {
        const LANE x = upper[j], y = lower[j];
        if (j == p || j == q) continue;
        a[j * n + p] = upper[j] = c * x - s * y;
        a[j * n + q] = lower[j] = s * x + c * y;
      }
      upper[p] = first - tangent * link;
      lower[q] = second + tangent * link;
      upper[q] = lower[p] = (LANE)wasm_v128_andnot((V)link, turns);
      if (vectors) NAME(rotate_lanes)(vectors + p * n, vectors + q * n, n, c, s);
    }
  return turned;
}

static syn_status NAME(solve_lanes)(const syn_eigen_job *job, ptrdiff_t first, char *room) {
  const ptrdiff_t n = job->size, count = syn_min(LANES, job->batch->count - first);
  LANE *a = (LANE *)room, *vectors = job->vectors ? a + n * n : NULL;
  V largest = v_splat(0);
  for (ptrdiff_t i = 0; i < n; i++)
    for (ptrdiff_t j = 0; j <= i; j++) {
      const R *from =
          (const R *)job->input + first * n * n + (job->is_upper ? j * n + i : i * n + j);
      const LANE element = NAME(gather_lanes)(from, n * n, count);
      a[i * n + j] = a[j * n + i] = element;
      largest = REALS(max)(largest, REALS(abs)((V)element));
    }
  const LANE scale = NAME(scale_for)(largest);
  for (ptrdiff_t i = 0; i < n * n; i++) {
    a[i] /= scale;
    a[n * n + i] = (LANE){0};
  }
  for (ptrdiff_t i = 0; i < n; i++) a[n * n + i * n + i] = (LANE)v_splat(1);
  V unfinished = NAME(sweep)(n, a, vectors);
  for (int sweeps = 1; wasm_v128_any_true(unfinished) && sweeps < MOST_SWEEPS; sweeps++)
    unfinished = NAME(sweep)(n, a, vectors);

  for (ptrdiff_t lane = 0; lane < count; lane++) {
    const bool is_finite = scale[lane] < INFINITY;
    if (!is_finite || ((LANE)unfinished)[lane] != 0)
      job->faults[first + lane] = is_finite ? SYN_NOT_CONVERGED : SYN_NOT_FINITE;
  }
  for (ptrdiff_t i = 0; i < n; i++) {
    const LANE value = a[i * n + i], ranks = NAME(rank_of)(a, n + 1, n, i, false);
    for (ptrdiff_t lane = 0; lane < count; lane++) {
      const ptrdiff_t rank = (ptrdiff_t)ranks[lane], start = (first + lane) * n;
      // Adding zero clears the sign of a zero, which a neighbour's turn may have changed.
      ((R *)job->values)[start + rank] = (value[lane] + 0) * scale[lane];
      if (vectors)
        NAME(store_lane)((R *)job->vectors + start * n + rank, n, vectors + i * n, n, lane);
    }
  }
  return SYN_OK;
}
