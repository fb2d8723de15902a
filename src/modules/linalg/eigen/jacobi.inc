// The solver of jacobi.h, for one real dtype.

#define LANE NAME(lane)
typedef R LANE __attribute__((vector_size(16)));

// Rotates away each element off the diagonal in turn, and returns the lanes that needed it. The
// others turn by exactly nothing, so a matrix's result does not depend on its neighbours.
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
      const LANE half = (second - first) * (R)0.5;
      const V root = REALS(sqrt)((V)(half * half + link * link));
      const LANE sum = half + (LANE)wasm_v128_or(root, wasm_v128_and((V)half, v_splat((R)-0.0)));
      const LANE tangent = (LANE)wasm_v128_and((V)(link / sum), turns);
      const LANE c = 1 / (LANE)REALS(sqrt)((V)(1 + tangent * tangent)), s = tangent * c;
      for (ptrdiff_t j = 0; j < n; j++) {
        const LANE x = upper[j], y = lower[j];
        if (j == p || j == q) continue;
        a[j * n + p] = upper[j] = c * x - s * y;
        a[j * n + q] = lower[j] = s * x + c * y;
      }
      upper[p] = first - tangent * link;
      lower[q] = second + tangent * link;
      upper[q] = lower[p] = (LANE)wasm_v128_andnot((V)link, turns);
      for (ptrdiff_t j = 0; vectors && j < n; j++) {
        const LANE x = vectors[p * n + j], y = vectors[q * n + j];
        vectors[p * n + j] = c * x - s * y;
        vectors[q * n + j] = s * x + c * y;
      }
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
      LANE element = {0};
      SYN_UNROLL for (ptrdiff_t lane = 0; lane < LANES; lane++) element[lane] =
          from[syn_min(lane, count - 1) * n * n];
      a[i * n + j] = a[j * n + i] = element;
      largest = REALS(max)(largest, REALS(abs)((V)element));
    }
  // The bits of an infinity pick out the exponent.
  const V power = wasm_v128_and(largest, v_splat(INFINITY));
  const LANE scale = (LANE)REALS(pmax)(power, v_splat((R)(IS_DOUBLE ? DBL_MIN : FLT_MIN)));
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
    const LANE value = a[i * n + i];
    LANE ranks = {0};
    for (ptrdiff_t j = 0; j < n; j++) {
      const V other = (V)a[j * n + j];
      const V is_before = j < i ? REALS(le)(other, (V)value) : REALS(lt)(other, (V)value);
      ranks += (LANE)wasm_v128_and(is_before, v_splat(1));
    }
    for (ptrdiff_t lane = 0; lane < count; lane++) {
      const ptrdiff_t rank = (ptrdiff_t)ranks[lane], start = (first + lane) * n;
      // Adding zero clears the sign of a zero, which a neighbour's turn may have changed.
      ((R *)job->values)[start + rank] = (value[lane] + 0) * scale[lane];
      for (ptrdiff_t j = 0; vectors && j < n; j++)
        ((R *)job->vectors)[(start + j) * n + rank] = ((R *)(vectors + i * n + j))[lane] + 0;
    }
  }
  return SYN_OK;
}

#undef LANE
