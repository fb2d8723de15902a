// The kernels of leaves.h, for one dtype.

SYN_INLINE T NAME(subtract_dot)(T sum, ptrdiff_t count, const T *x, ptrdiff_t x_step,
                                const T *weights, ptrdiff_t weight_step) {
  for (ptrdiff_t k = 0, at = 0, weight = 0; k < count; k++, at += x_step, weight += weight_step) {
    const T term = t_mul(weights[weight], x[at]);
    sum = t_sub(sum, term);
  }
  return sum;
}

// `vectors` of them cover `stretch` elements. Those of a short stretch overlap, so that no scalar
// tail is left.
SYN_INLINE void NAME(subtract_stretch)(ptrdiff_t vectors, ptrdiff_t stretch, T *y, ptrdiff_t count,
                                       const T *x, ptrdiff_t x_step, const T *weights,
                                       ptrdiff_t weight_step) {
  ptrdiff_t at[8] = {0};
  V sums[8];
  SYN_UNROLL for (ptrdiff_t i = 0; i < vectors; i++) {
    if (i) at[i] = syn_min(i * LANES, stretch - LANES);
    sums[i] = v_load(y + at[i]);
  }
  for (; count > 0; count--, x += x_step, weights += weight_step) {
    const FACTOR factor = v_factor(*weights);
    SYN_UNROLL for (ptrdiff_t i = 0; i < vectors; i++) {
      sums[i] = v_sub(sums[i], v_times(factor, v_load(x + at[i])));
    }
  }
  SYN_UNROLL for (ptrdiff_t i = 0; i < vectors; i++) v_store(y + at[i], sums[i]);
}

// Subtracts from `y` each of `count` lines of `x` times its weight, in their order.
static void NAME(subtract_lines)(ptrdiff_t n, T *y, ptrdiff_t count, const T *x, ptrdiff_t x_step,
                                 const T *weights, ptrdiff_t weight_step) {
  const ptrdiff_t wide = 8 * LANES;
  for (; !IS_COMPLEX && (n == wide || n >= wide + LANES); n -= wide, x += wide, y += wide)
    NAME(subtract_stretch)(8, wide, y, count, x, x_step, weights, weight_step);
  while (n >= LANES) {
    const ptrdiff_t stretch = n >= 5 * LANES ? 4 * LANES : n > 4 * LANES ? 2 * LANES : n;
    NAME(subtract_stretch)(4, stretch, y, count, x, x_step, weights, weight_step);
    n -= stretch, x += stretch, y += stretch;
  }
  for (; n > 0; n--, x++, y++) *y = NAME(subtract_dot)(*y, count, x, x_step, weights, weight_step);
}

static void NAME(divide)(ptrdiff_t n, T *x, T divisor) {
#if IS_COMPLEX
  const R size = t_abs1(divisor), least = IS_DOUBLE ? (R)0x1p-1000 : (R)0x1p-120;
  if (size > least && size < 1 / least) {
    const FACTOR reciprocal = v_factor(t_div(t_make(1, 0), divisor));
    for (; n >= LANES; n -= LANES, x += LANES) v_store(x, v_times(reciprocal, v_load(x)));
  }
#else
  // A true division makes equal rows cancel exactly.
  for (; n >= LANES; n -= LANES, x += LANES) v_store(x, REALS(div)(v_load(x), v_splat(divisor)));
#endif
  for (; n > 0; n--, x++) *x = t_div(*x, divisor);
}

// Crout's order, which writes each element once.
static void NAME(factor_panel)(const syn_matrix *panel, int32_t *pivots) {
  const ptrdiff_t rows = panel->rows, cols = panel->cols;
  const syn_vectors *vectors = syn_vectors_for(panel->dtype);
  T *const first = (T *)panel->data;
  // U is kept by rows as well, so that they too are computed in vectors.
  T upper[SYN_LEAF * SYN_LEAF];
  for (ptrdiff_t j = 0; j < cols; j++) {
    T *const column = first + j * rows, *const row = upper + j * SYN_LEAF;
    NAME(subtract_lines)(rows - j, column + j, j, first + j, rows, column, 1);
    const ptrdiff_t pivot = j + vectors->largest_at(rows - j, column + j);
    pivots[j] = (int32_t)pivot;
    T *each = first;
    for (ptrdiff_t k = 0; k < cols; k++, each += rows) {
      row[k] = each[pivot];
      each[pivot] = each[j];
    }
    NAME(subtract_lines)(cols - j - 1, row + j + 1, j, upper + j + 1, SYN_LEAF, row, 1);
    each = first + j;
    for (ptrdiff_t k = 0; k < cols; k++, each += rows) *each = row[k];
    if (t_abs1(row[j]) != 0) NAME(divide)(rows - j - 1, column + j + 1, row[j]);
  }
}

static void NAME(substitute)(const syn_matrix *lower, const syn_matrix *b, bool has_unit_diagonal,
                             bool is_b_lower) {
  T *const first = (T *)b->data;
  const ptrdiff_t step = b->row_step, weight_step = lower->col_step;
  for (ptrdiff_t i = 0; i < b->rows; i++) {
    const T *weights = (const T *)lower->data + i * lower->row_step;
    T *const row = first + i * step;
    if (b->cols == 1) {
      const T rest = NAME(subtract_dot)(*row, i, first, step, weights, weight_step);
      *row = has_unit_diagonal ? rest : t_div(rest, weights[i * weight_step]);
      continue;
    }
    const ptrdiff_t cols = is_b_lower ? syn_min(b->cols, (i / LANES + 1) * LANES) : b->cols;
    NAME(subtract_lines)(cols, row, i, first, step, weights, weight_step);
    if (!has_unit_diagonal) NAME(divide)(cols, row, weights[i * weight_step]);
  }
}

static bool NAME(factor_rows)(const syn_matrix *rows) {
  const ptrdiff_t step = rows->row_step;
  for (ptrdiff_t i = 0; i < rows->rows; i++) {
    T *const top = (T *)rows->data + i, *const diagonal = top + i * step, weights[SYN_LEAF];
    for (ptrdiff_t k = 0; k < i; k++) weights[k] = t_conj(top[k * step]);
    NAME(subtract_lines)(rows->cols - i, diagonal, i, top, step, weights, 1);
    if (!(t_re(*diagonal) > 0)) return false;
    *diagonal = t_make((R)sqrt(t_re(*diagonal)), 0);
    NAME(divide)(rows->cols - i - 1, diagonal + 1, *diagonal);
  }
  return true;
}

static void NAME(unswap_columns)(const syn_matrix *m, const int32_t *pivots) {
  for (ptrdiff_t i = 0; i < m->rows; i++) {
    T *const row = (T *)m->data + i * m->row_step;
    for (ptrdiff_t j = m->cols - 1; j >= 0; j--) {
      const T held = row[pivots[j]];
      row[pivots[j]] = row[j];
      row[j] = held;
    }
  }
}

static const syn_leaves NAME(leaves) = {NAME(factor_panel), NAME(substitute), NAME(factor_rows),
                                        NAME(unswap_columns)};
