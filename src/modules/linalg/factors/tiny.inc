// The kernels of tiny.c, for one dtype. A vector holds the same element of LANES matrices.

// A row of the matrix, and then of the right-hand sides.
typedef V NAME(row)[2 * TINY];

// Where each lane's matrix starts. Past the batch's end, lanes repeat its last matrix.
SYN_INLINE void NAME(find_lanes)(const void *all, ptrdiff_t size, ptrdiff_t first, ptrdiff_t end,
                                 T **lanes) {
  SYN_UNROLL for (ptrdiff_t i = 0; i < LANES; i++) {
    lanes[i] = (T *)all + syn_min(first + i, end - 1) * size;
  }
}

static void NAME(gather)(const void *all, ptrdiff_t first, ptrdiff_t end, ptrdiff_t rows,
                         ptrdiff_t cols, V *to, ptrdiff_t row_step, ptrdiff_t col_step) {
  T *lanes[4];
  NAME(find_lanes)(all, rows * cols, first, end, lanes);
  for (ptrdiff_t i = 0, at = 0; i < rows; i++)
    for (ptrdiff_t j = 0; j < cols; j++, at++) {
      V v = syn_load_splat(lanes[0] + at, sizeof(T));
      if (LANES == 2) v = wasm_v128_load64_lane(lanes[1] + at, v, 1);
      if (LANES == 4) {
        v = wasm_v128_load32_lane(lanes[1] + at, v, 1);
        v = wasm_v128_load32_lane(lanes[2] + at, v, 2);
        v = wasm_v128_load32_lane(lanes[3] + at, v, 3);
      }
      to[i * row_step + j * col_step] = v;
    }
}

static void NAME(scatter)(void *all, ptrdiff_t first, ptrdiff_t end, ptrdiff_t rows, ptrdiff_t cols,
                          const V *from, ptrdiff_t row_step, ptrdiff_t col_step) {
  T *lanes[4];
  NAME(find_lanes)(all, rows * cols, first, end, lanes);
  for (ptrdiff_t i = 0, at = 0; i < rows; i++)
    for (ptrdiff_t j = 0; j < cols; j++, at++) {
      const V v = from[i * row_step + j * col_step];
      syn_store_first(lanes[0] + at, v, sizeof(T));
      if (LANES == 2) wasm_v128_store64_lane(lanes[1] + at, v, 1);
      if (LANES == 4) {
        wasm_v128_store32_lane(lanes[1] + at, v, 1);
        wasm_v128_store32_lane(lanes[2] + at, v, 2);
        wasm_v128_store32_lane(lanes[3] + at, v, 3);
      }
    }
}

#if IS_COMPLEX
// |re| + |im|, in both parts.
SYN_INLINE V NAME(magnitude)(V a) { return v_add(REALS(abs)(a), REALS(abs)(v_swap_parts(a))); }
SYN_INLINE V NAME(real_twice)(V a) {
  return IS_DOUBLE ? wasm_i64x2_shuffle(a, a, 0, 0) : wasm_i32x4_shuffle(a, a, 0, 0, 2, 2);
}
SYN_INLINE V NAME(quotient)(V a, V b) {
  const V squares = REALS(mul)(b, b);
  return v_mul(REALS(div)(v_conj(b), v_add(squares, v_swap_parts(squares))), a);
}
#else
SYN_INLINE V NAME(magnitude)(V a) { return REALS(abs)(a); }
SYN_INLINE V NAME(real_twice)(V a) { return a; }
SYN_INLINE V NAME(quotient)(V a, V b) { return REALS(div)(a, b); }
#endif

// The lanes that are from `least` to its reciprocal.
SYN_INLINE V NAME(within)(V size, R least) {
  return wasm_v128_and(REALS(ge)(size, REALS(splat)(least)),
                       REALS(le)(size, REALS(splat)(1 / least)));
}

// A pivot whose square is safe.
SYN_INLINE V NAME(is_ordinary)(V size) {
  return NAME(within)(size, (R)(IS_DOUBLE ? 0x1p-500 : 0x1p-60));
}

// Gaussian elimination, in which each lane picks its own pivots. Returns the lanes that went well.
static V NAME(eliminate)(NAME(row) * m, ptrdiff_t n, ptrdiff_t width, V *determinant) {
  V is_sound = wasm_i32x4_splat(-1), product = v_splat(t_make(1, 0));
  for (ptrdiff_t k = 0; k < n; k++) {
    V *const top = m[k];
    for (ptrdiff_t i = k + 1; i < n; i++) {
      const V swaps = REALS(gt)(NAME(magnitude)(m[i][k]), NAME(magnitude)(top[k]));
      product = wasm_v128_xor(product, wasm_v128_and(swaps, REALS(splat)((R)-0.0)));
      for (ptrdiff_t j = k; j < width; j++) {
        const V upper = top[j], lower = m[i][j];
        const V change = wasm_v128_and(swaps, wasm_v128_xor(upper, lower));
        top[j] = wasm_v128_xor(upper, change);
        m[i][j] = wasm_v128_xor(lower, change);
      }
    }
    is_sound = wasm_v128_and(is_sound, NAME(is_ordinary)(NAME(magnitude)(top[k])));
    product = v_mul(product, top[k]);
    // Where there are no right-hand sides, the product is the result, and must keep its digits.
    if (width == n)
      is_sound = wasm_v128_and(
          is_sound, NAME(within)(NAME(magnitude)(product), (R)(IS_DOUBLE ? 0x1p-1000 : 0x1p-120)));
    for (ptrdiff_t i = k + 1; i < n; i++) {
      const V multiple = NAME(quotient)(m[i][k], top[k]);
      for (ptrdiff_t j = k + 1; j < width; j++) m[i][j] = v_sub(m[i][j], v_mul(multiple, top[j]));
    }
  }
  *determinant = product;
  return is_sound;
}

static void NAME(substitute_back)(NAME(row) * m, ptrdiff_t n, ptrdiff_t width) {
  for (ptrdiff_t i = n - 1; i >= 0; i--)
    for (ptrdiff_t j = n; j < width; j++) {
      V sum = m[i][j];
      for (ptrdiff_t k = n - 1; k > i; k--) sum = v_sub(sum, v_mul(m[i][k], m[k][j]));
      m[i][j] = NAME(quotient)(sum, m[i][i]);
    }
}

// Cholesky's lower factor, in place. Returns the lanes that went well.
static V NAME(factor_lower)(NAME(row) * m, ptrdiff_t n) {
  V is_sound = wasm_i32x4_splat(-1), root = is_sound;
  for (ptrdiff_t j = 0; j < n; j++)
    for (ptrdiff_t i = j; i < n; i++) {
      V sum = m[i][j];
      for (ptrdiff_t k = 0; k < j; k++) sum = v_sub(sum, v_mul(m[i][k], v_conj(m[j][k])));
      if (i > j) {
        m[i][j] = REALS(div)(sum, root);
        m[j][i] = REALS(splat)(0);
        continue;
      }
      is_sound = wasm_v128_and(is_sound, NAME(is_ordinary)(NAME(real_twice)(sum)));
      root = REALS(sqrt)(NAME(real_twice)(sum));
      m[j][j] = REALS(mul)(root, v_splat(t_make(1, 0)));
    }
  return is_sound;
}

static void NAME(run)(const tiny_job *job, ptrdiff_t first, ptrdiff_t end) {
  const ptrdiff_t n = job->n, sides = job->sides, step = (ptrdiff_t)2 * TINY;
  // The upper factor is the transpose of the transpose's lower one.
  const ptrdiff_t row_step = job->is_upper ? 1 : step, col_step = job->is_upper ? step : 1;
  NAME(row) m[TINY];
  V *const corner = (V *)m;
  for (; first < end; first += LANES) {
    NAME(gather)(job->a, first, end, n, n, corner, row_step, col_step);
    if (job->b) NAME(gather)(job->b, first, end, n, sides, corner + n, step, 1);
    for (ptrdiff_t i = 0; i < n && job->op == SYN_TINY_INV; i++)
      for (ptrdiff_t j = 0; j < n; j++)
        m[i][n + j] = i == j ? v_splat(t_make(1, 0)) : REALS(splat)(0);
    V determinant, *result = corner;
    ptrdiff_t rows = n, cols = n;
    const V is_sound = job->op == SYN_TINY_CHOLESKY
                           ? NAME(factor_lower)(m, n)
                           : NAME(eliminate)(m, n, n + sides, &determinant);
    if (job->op == SYN_TINY_DET) result = &determinant, rows = cols = 1;
    if (sides) {
      NAME(substitute_back)(m, n, n + sides);
      result += n, cols = sides;
    }
    // A NaN marks the matrices that are left for the general algorithm.
    *result = wasm_v128_or(*result, wasm_v128_not(is_sound));
    NAME(scatter)(job->result, first, end, rows, cols, result, row_step, col_step);
  }
}
