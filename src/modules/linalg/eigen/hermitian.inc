// The loops of hermitian.c, for one dtype. A working matrix is column-major, with zeros up to a
// whole vector on both axes. It holds the lower triangle, and whole squares of 4 along the
// diagonal.

static void NAME(load)(ptrdiff_t n, const void *source, bool is_upper, void *work, ptrdiff_t step) {
  const T *from = source;
  T *a = work;
  for (ptrdiff_t j = 0; j < n; j++)
    for (ptrdiff_t i = j; i < n; i++) {
      const T given = from[is_upper ? j * n + i : i * n + j];
      const T element = t_make(t_re(given), i == j ? 0 : is_upper ? -t_im(given) : t_im(given));
      if (i / 4 == j / 4) a[i * step + j] = t_conj(element);
      a[j * step + i] = element;
    }
}

// One pass over the columns from `first` on does A -= v w^H + w v^H, and then y += A u. The four
// vectors lie `step` apart in that order: v, w, u, y.
static void NAME(update)(ptrdiff_t first, ptrdiff_t step, void *work, void *vectors) {
  // As many columns go together as the registers hold.
  enum { COLUMNS = IS_COMPLEX ? 1 : 2 };
  T *v = vectors, *w = v + step, *u = w + step, *y = u + step;
  for (ptrdiff_t j = first / COLUMNS * COLUMNS; j < step; j += COLUMNS) {
    T *columns = (T *)work + j * step;
    FACTOR by_v[COLUMNS], by_w[COLUMNS], by_u[COLUMNS];
    V sums[COLUMNS];
    ptrdiff_t i = j / LANES * LANES;
    // The square on the diagonal is whole, so it does not stand for a mirror image too.
    SYN_UNROLL for (ptrdiff_t c = 0; c < COLUMNS; c++) {
      by_v[c] = v_factor(t_conj(v[j + c]));
      by_w[c] = v_factor(t_conj(w[j + c]));
      by_u[c] = v_factor(u[j + c]);
      T *at = columns + c * step + i;
      const V a = v_sub(v_load(at),
                        v_add(v_times(by_w[c], v_load(v + i)), v_times(by_v[c], v_load(w + i))));
      v_store(at, a);
      sums[c] = v_mul(v_conj(a), v_load(u + i));
    }
    for (i += LANES; i < step; i += LANES) {
      const V vs = v_load(v + i), ws = v_load(w + i), us = v_load(u + i);
      V ys = v_load(y + i);
      SYN_UNROLL for (ptrdiff_t c = 0; c < COLUMNS; c++) {
        T *at = columns + c * step + i;
        const V a = v_sub(v_load(at), v_add(v_times(by_w[c], vs), v_times(by_v[c], ws)));
        v_store(at, a);
        sums[c] = v_add(sums[c], v_mul(v_conj(a), us));
        ys = v_add(ys, v_times(by_u[c], a));
      }
      v_store(y + i, ys);
    }
    SYN_UNROLL for (ptrdiff_t c = 0; c < COLUMNS; c++) {
      const T sum = v_sum(sums[c]);
      y[j + c] = t_add(y[j + c], sum);
    }
  }
}

// Adds to y what the columns from `first` to `end` of a working matrix's corner give to A u. They
// go backward, so that a column's dot product can replace what its square on the diagonal added.
static void NAME(multiply)(const syn_matrix *a, const void *vector, ptrdiff_t first, ptrdiff_t end,
                           void *sum) {
  enum { COLUMNS = IS_COMPLEX ? LANES : 4 };
  const ptrdiff_t step = a->col_step;
  const T *stop = (const T *)vector + a->rows;
  for (ptrdiff_t j = end - COLUMNS; j >= first; j -= COLUMNS) {
    const T *at = (const T *)a->data + j * step + j, *u = (const T *)vector + j;
    T *const top = (T *)sum + j, *y = top;
    FACTOR by_u[COLUMNS];
    V conjugates[COLUMNS];
    SYN_UNROLL for (ptrdiff_t c = 0; c < COLUMNS; c++) {
      by_u[c] = v_factor(u[c]);
      conjugates[c] = REALS(splat)(0);
    }
    do {
      const V us = v_conj(v_load(u));
      V ys = v_load(y);
      SYN_UNROLL for (ptrdiff_t c = 0; c < COLUMNS; c++) {
        const V elements = v_load(at + c * step);
        conjugates[c] = v_add(conjugates[c], v_mul(us, elements));
        ys = v_add(ys, v_times(by_u[c], elements));
      }
      v_store(y, ys);
      at += LANES, u += LANES, y += LANES;
    } while (u < stop);
    SYN_UNROLL for (ptrdiff_t c = 0; c < COLUMNS; c++) top[c] = v_sum(v_conj(conjugates[c]));
  }
}

// Row order[k] of real `rows` becomes column `k`.
static void NAME(gather)(ptrdiff_t n, const double *rows, const int32_t *order, void *target) {
  for (ptrdiff_t k = 0; k < n; k++)
    for (ptrdiff_t i = 0; i < n; i++)
      ((T *)target)[k * n + i] = t_make((R)rows[order[k] * n + i], 0);
}

static const hermitian_loops NAME(loops) = {NAME(load), NAME(update), NAME(multiply), NAME(gather)};
