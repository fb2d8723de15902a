// The kernels of vectors.h, for one dtype.

static void NAME(axpy)(ptrdiff_t n, syn_scalar alpha, const void *from, void *to) {
  const T *x = from, a = t_from(alpha);
  T *y = to;
  const FACTOR factor = v_factor(a);
  for (; n >= LANES; n -= LANES, x += LANES, y += LANES)
    v_store(y, v_add(v_load(y), v_times(factor, v_load(x))));
  for (; n > 0; n--, x++, y++) *y = t_add(*y, t_mul(a, *x));
}

static syn_scalar NAME(dot)(ptrdiff_t n, const void *left, const void *right, bool conjugates_x) {
  const T *x = left, *y = right;
  const V flip = conjugates_x ? v_conj(REALS(splat)(0)) : REALS(splat)(0);
  V even = REALS(splat)(0), odd = even;
  for (; n >= 2 * LANES; n -= 2 * LANES, x += 2 * LANES, y += 2 * LANES) {
    even = v_add(even, v_mul(wasm_v128_xor(v_load(x), flip), v_load(y)));
    odd = v_add(odd, v_mul(wasm_v128_xor(v_load(x + LANES), flip), v_load(y + LANES)));
  }
  T sum = v_sum(v_add(even, odd));
  for (; n > 0; n--, x++, y++) sum = t_add(sum, t_mul(conjugates_x ? t_conj(*x) : *x, *y));
  return t_to(sum);
}

static void NAME(scale)(ptrdiff_t n, syn_scalar alpha, void *elements) {
  T *x = elements;
  const T a = t_from(alpha);
  const FACTOR factor = v_factor(a);
  for (; n >= LANES; n -= LANES, x += LANES) v_store(x, v_times(factor, v_load(x)));
  for (; n > 0; n--, x++) *x = t_mul(a, *x);
}

static void NAME(conjugate)(ptrdiff_t n, void *elements) {
  if (!IS_COMPLEX) return;
  T *x = elements;
  for (; n >= LANES; n -= LANES, x += LANES) v_store(x, v_conj(v_load(x)));
  if (n) *x = t_conj(*x);
}

// The rest treat a complex number as two real ones.
#if IS_COMPLEX
#if IS_DOUBLE
#define OF_PARTS(f) f##_f64
#else
#define OF_PARTS(f) f##_f32
#endif
static void NAME(swap)(ptrdiff_t n, void *x, void *y) { OF_PARTS(swap)(2 * n, x, y); }
static double NAME(largest)(ptrdiff_t n, const void *x) { return OF_PARTS(largest)(2 * n, x); }
static double NAME(norm)(ptrdiff_t n, const void *x) { return OF_PARTS(norm)(2 * n, x); }
static ptrdiff_t NAME(largest_at)(ptrdiff_t n, const void *x) {
  return OF_PARTS(largest_at)(2 * n, x) / 2;
}
#undef OF_PARTS
#else
static void NAME(swap)(ptrdiff_t n, void *left, void *right) {
  T *x = left, *y = right;
  for (; n >= LANES; n -= LANES, x += LANES, y += LANES) {
    const V held = v_load(x);
    v_store(x, v_load(y));
    v_store(y, held);
  }
  for (; n > 0; n--, x++, y++) {
    const T held = *x;
    *x = *y;
    *y = held;
  }
}

static double NAME(largest)(ptrdiff_t n, const void *elements) {
  const T *x = elements;
  V most = v_splat(0), nans = most;
  for (; n >= 2 * LANES; n -= 2 * LANES, x += 2 * LANES) {
    const V a = REALS(abs)(v_load(x)), b = REALS(abs)(v_load(x + LANES)), sum = v_add(a, b);
    most = REALS(pmax)(most, REALS(pmax)(a, b));
    nans = wasm_v128_or(nans, REALS(ne)(sum, sum));
  }
  for (; n > 0; n--, x++) {
    const V a = v_splat(t_abs1(*x));
    most = REALS(pmax)(most, a);
    nans = wasm_v128_or(nans, REALS(ne)(a, a));
  }
  most = REALS(pmax)(most, syn_high_half(most));
  if (LANES > 2) most = REALS(pmax)(most, wasm_i32x4_shuffle(most, most, 1, 1, 1, 1));
  return wasm_v128_any_true(nans) ? NAN : REALS(extract_lane)(most, 0);
}

static ptrdiff_t NAME(largest_at)(ptrdiff_t n, const void *elements) {
  const T *x = elements, most = (T)NAME(largest)(n, x);
  ptrdiff_t i = 0;
  while (i + LANES <= n && !wasm_v128_any_true(REALS(eq)(REALS(abs)(v_load(x + i)), v_splat(most))))
    i += LANES;
  for (; i < n; i++)
    if (t_abs1(x[i]) == most) return i;
  return 0;
}

// Squares are summed as doubles, in which those of fp32 are always safe.
static double NAME(squares)(ptrdiff_t n, const T *x, double scale) {
  const V factor = wasm_f64x2_splat(scale);
  V sums[2] = {wasm_f64x2_splat(0), wasm_f64x2_splat(0)};
  for (; n >= 4; n -= 4, x += 4) {
    SYN_UNROLL for (ptrdiff_t i = 0; i < 2; i++) {
      const V a = IS_DOUBLE ? wasm_f64x2_mul(v_load(x + 2 * i), factor)
                            : wasm_f64x2_promote_low_f32x4(wasm_v128_load64_zero(x + 2 * i));
      sums[i] = wasm_f64x2_add(sums[i], wasm_f64x2_mul(a, a));
    }
  }
  const V both = wasm_f64x2_add(sums[0], sums[1]);
  double sum = wasm_f64x2_extract_lane(both, 0) + wasm_f64x2_extract_lane(both, 1);
  for (; n > 0; n--, x++) sum += (*x * scale) * (*x * scale);
  return sum;
}

static double NAME(norm)(ptrdiff_t n, const void *x) {
  const double sum = NAME(squares)(n, x, 1);
  if (!IS_DOUBLE || (sum > 0x1p-900 && sum <= DBL_MAX)) return sqrt(sum);
  const double scale = sum > 1 ? 0x1p-600 : 0x1p600;
  return sqrt(NAME(squares)(n, x, scale)) / scale;
}
#endif

static const syn_vectors NAME(vectors) = {NAME(axpy),       NAME(dot),       NAME(scale),
                                          NAME(swap),       NAME(conjugate), NAME(largest),
                                          NAME(largest_at), NAME(norm)};
