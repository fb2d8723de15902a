// small_qr.c, for one dtype.

#define EACH_VECTOR SYN_UNROLL for (ptrdiff_t k = 0; k < CHUNK / LANES; k++)

// Reflects `n` rows, in the chunks that hold the columns from `first` to before `end`.
static void NAME(reflect_rows)(const T *v, ptrdiff_t n, T tau, T *rows, ptrdiff_t first,
                               ptrdiff_t end) {
  if (tau == 0) return;
  for (ptrdiff_t col = first & -CHUNK; col < end; col += CHUNK) {
    V sums[CHUNK / LANES];
    EACH_VECTOR sums[k] = v_splat(0);
    T *row = rows + col;
    for (const T *at = v; at < v + n; at++, row += STEP)
      EACH_VECTOR sums[k] = v_add(sums[k], v_mul(v_splat(*at), v_load((V *)row + k)));
    EACH_VECTOR sums[k] = v_mul(sums[k], v_splat(tau));
    row = rows + col;
    for (const T *at = v; at < v + n; at++, row += STEP) {
      const V weight = v_splat(*at);
      EACH_VECTOR v_store((V *)row + k, v_sub(v_load((V *)row + k), v_mul(weight, sums[k])));
    }
  }
}

// As syn_make_reflector, from a column into `v`, which it leaves to that function if squares
// vanish.
SYN_INLINE T NAME(reflector_of)(const T *column, ptrdiff_t n, T *v) {
  double squares = 0;
  for (ptrdiff_t i = 1; i < n; i++) squares += (double)column[i * STEP] * column[i * STEP];
  const bool is_safe = squares > (IS_DOUBLE ? 0x1p-900 : 0x1p-200);
  const double alpha = *column, beta = -copysign(sqrt(alpha * alpha + squares), alpha);
  const T factor = is_safe ? (T)(1 / (alpha - beta)) : 1;
  for (ptrdiff_t i = 1; i < n; i++) v[i] = column[i * STEP] * factor;
  v[0] = is_safe ? (T)beta : *column;
  if (is_safe) return (T)((beta - alpha) / beta);
  return n > 1 ? (T)syn_make_reflector(n, v, IS_DOUBLE ? SYN_FP64 : SYN_FP32).re : 0;
}

static void NAME(clear_rows)(T *work, ptrdiff_t rows, ptrdiff_t cols) {
  for (ptrdiff_t i = 0; i < rows; i++)
    for (ptrdiff_t j = 0; j < cols; j += CHUNK)
      EACH_VECTOR v_store(work + i * STEP + j + k * LANES, v_splat(0));
}

static void NAME(scale_row)(T *to, const T *from, ptrdiff_t n, T factor) {
  for (; n >= LANES; n -= LANES, to += LANES, from += LANES)
    v_store(to, v_mul(v_load(from), v_splat(factor)));
  for (; n > 0; n--) *to++ = *from++ * factor;
}

static void NAME(factor_small)(const syn_matrix *a, double scale, const syn_matrix *q,
                               const syn_matrix *r) {
  const ptrdiff_t rows = a->rows, cols = a->cols, count = syn_min(rows, cols);
  _Alignas(16) T work[STEP * STEP];
  T reflectors[STEP][STEP], taus[STEP];
  NAME(clear_rows)(work, rows, cols);
  for (ptrdiff_t i = 0; i < rows; i++)
    NAME(scale_row)(work + i * STEP, (T *)a->data + i * cols, cols, (T)(1 / scale));
  memset(r->data, 0, (size_t)(r->rows * cols) * sizeof(T));
  for (ptrdiff_t j = 0; j < count; j++) {
    T *row = work + j * STEP, *v = reflectors[j], *result = (T *)r->data + j * cols + j;
    taus[j] = NAME(reflector_of)(row + j, rows - j, v);
    *result = v[0] * (T)scale;
    v[0] = 1;
    // What this does to earlier columns of a chunk is never read.
    NAME(reflect_rows)(v, rows - j, taus[j], row, j + 1, cols);
    NAME(scale_row)(result + 1, row + j + 1, cols - j - 1, (T)scale);
  }
  if (!q->cols) return;
  NAME(clear_rows)(work, rows, q->cols);
  for (ptrdiff_t j = 0; j < q->cols; j++) work[j * STEP + j] = 1;
  for (ptrdiff_t j = count - 1; j >= 0; j--)
    NAME(reflect_rows)(reflectors[j], rows - j, taus[j], work + j * STEP, j, q->cols);
  for (ptrdiff_t i = 0; i < rows; i++)
    NAME(scale_row)((T *)q->data + i * q->cols, work + i * STEP, q->cols, 1);
}

#undef EACH_VECTOR
