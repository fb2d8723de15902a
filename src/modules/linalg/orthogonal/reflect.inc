// The kernels of reflect.c, for one dtype. Each takes four columns at a time. Past the last column
// it repeats that one, which is harmless as long as all four are loaded before any is stored.

#define EACH_COLUMN SYN_UNROLL for (int j = 0; j < 4; j++)

static void NAME(reflect)(const void *vector, syn_scalar tau, const syn_matrix *c) {
  const T *v = vector, minus_tau = t_from(syn_scalar_neg(tau));
  // Vectors are counted from the end, so that the next reflection loads just what this one stores.
  const ptrdiff_t n = c->rows, head = 1 + (n - 1) % LANES, cols = c->cols, step = c->col_step;
  for (ptrdiff_t first = 0; first < cols; first += 4) {
    T *x[4], dots[4], parts[4];
    V lanes[4];
    FACTOR factors[4];
    EACH_COLUMN {
      x[j] = (T *)c->data + syn_min(first + j, cols - 1) * step;
      lanes[j] = REALS(splat)(0);
    }
    for (ptrdiff_t i = head; i < n;) {
      V stretch[4];
      EACH_COLUMN stretch[j] = REALS(splat)(0);
      for (const ptrdiff_t end = syn_min(n, i + STRETCH); i < end; i += LANES) {
        const V weight = v_conj(v_load(v + i));
        EACH_COLUMN stretch[j] = v_add(stretch[j], v_mul(weight, v_load(x[j] + i)));
      }
      EACH_COLUMN lanes[j] = v_add(lanes[j], stretch[j]);
    }
    EACH_COLUMN dots[j] = t_add(x[j][0], v_sum(lanes[j]));
    for (ptrdiff_t i = 1; i < head; i++)
      EACH_COLUMN dots[j] = t_add(dots[j], t_mul(t_conj(v[i]), x[j][i]));
    EACH_COLUMN {
      dots[j] = t_mul(minus_tau, dots[j]);
      factors[j] = v_factor(dots[j]);
    }
    for (ptrdiff_t i = 0; i < head; i++) {
      const T weight = i ? v[i] : t_make(1, 0);
      EACH_COLUMN parts[j] = t_add(x[j][i], t_mul(dots[j], weight));
      EACH_COLUMN x[j][i] = parts[j];
    }
    for (ptrdiff_t i = head; i < n; i += LANES) {
      const V weight = v_load(v + i);
      EACH_COLUMN lanes[j] = v_add(v_load(x[j] + i), v_times(factors[j], weight));
      EACH_COLUMN v_store(x[j] + i, lanes[j]);
    }
  }
}

static void NAME(combine)(const syn_matrix *c, const void *vector, void *sums) {
  const T *v = vector;
  T *w = sums;
  const ptrdiff_t n = c->rows, head = n % LANES, cols = c->cols, step = c->col_step;
  for (ptrdiff_t i = 0; i < n; i++) w[i] = t_make(0, 0);
  for (ptrdiff_t first = 0; first < cols; first += 4) {
    const T *x[4];
    T weights[4];
    FACTOR factors[4];
    EACH_COLUMN {
      x[j] = (T *)c->data + syn_min(first + j, cols - 1) * step;
      weights[j] = first + j < cols ? v[first + j] : t_make(0, 0);
      factors[j] = v_factor(weights[j]);
    }
    for (ptrdiff_t i = 0; i < head; i++) {
      T sum = w[i];
      EACH_COLUMN sum = t_add(sum, t_mul(weights[j], x[j][i]));
      w[i] = sum;
    }
    for (ptrdiff_t i = head; i < n; i += LANES) {
      V terms[4];
      EACH_COLUMN terms[j] = v_times(factors[j], v_load(x[j] + i));
      const V sum = v_add(v_add(terms[0], terms[1]), v_add(terms[2], terms[3]));
      v_store(w + i, v_add(v_load(w + i), sum));
    }
  }
}

static void NAME(subtract)(const syn_matrix *c, syn_scalar tau, const void *left,
                           const void *right) {
  const T *w = left, *v = right, scale = t_from(tau);
  const ptrdiff_t n = c->rows, head = n % LANES, cols = c->cols, step = c->col_step;
  for (ptrdiff_t first = 0; first < cols; first += 4) {
    T *x[4], weights[4], parts[4];
    FACTOR factors[4];
    EACH_COLUMN {
      const ptrdiff_t col = syn_min(first + j, cols - 1);
      x[j] = (T *)c->data + col * step;
      weights[j] = t_mul(scale, t_conj(v[col]));
      factors[j] = v_factor(weights[j]);
    }
    for (ptrdiff_t i = 0; i < head; i++) {
      EACH_COLUMN parts[j] = t_sub(x[j][i], t_mul(weights[j], w[i]));
      EACH_COLUMN x[j][i] = parts[j];
    }
    for (ptrdiff_t i = head; i < n; i += LANES) {
      const V along = v_load(w + i);
      V lanes[4];
      EACH_COLUMN lanes[j] = v_sub(v_load(x[j] + i), v_times(factors[j], along));
      EACH_COLUMN v_store(x[j] + i, lanes[j]);
    }
  }
}

static const reflect_kernels NAME(kernels) = {NAME(reflect), NAME(combine), NAME(subtract)};

#undef EACH_COLUMN
