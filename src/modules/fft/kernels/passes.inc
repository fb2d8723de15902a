// Stockham's passes, by decimation in frequency. Each writes its results in order, so no pass
// reverses bits.

// They are read from memory, as V8 rebuilds a vector constant at each use.
enum { HALF, SIN_3, ROOT_HALF, COS_5, SIN_5, COS_2_5, SIN_2_5 };
static const volatile real constants[] = {
    (real)0.5,
    (real)0.86602540378443864676,
    (real)0.70710678118654752440,
    (real)0.30901699437494742410,
    (real)0.95105651629515357212,
    (real)-0.80901699437494742410,
    (real)0.58778525229247313717,
};

SYN_INLINE vector constant(int which) { return splat(constants[which]); }

typedef struct butterfly {
  const char *from, *twiddles;
  char *to;
  ptrdiff_t from_step, to_step;
  bool is_twiddled;
  bool reads_row, swaps; // the inputs are a row's complex numbers, and not yet packs
} butterfly;

SYN_INLINE pack take(const butterfly *b, ptrdiff_t j) {
  const char *at = b->from + j * b->from_step;
  if (!b->reads_row) return load_pack(at);
  return b->swaps ? swapped(read_adjacent(at)) : read_adjacent(at);
}

SYN_INLINE void give(const butterfly *b, ptrdiff_t k, pack a) {
  if (k && b->is_twiddled) a = times(a, read_one(b->twiddles + (k - 1) * WIDTH));
  store_pack(b->to + k * b->to_step, a);
}

SYN_INLINE void radix_2(const butterfly *b) {
  const pack x = take(b, 0), y = take(b, 1);
  give(b, 0, plus(x, y));
  give(b, 1, minus(x, y));
}

SYN_INLINE void radix_3(const butterfly *b) {
  const pack x = take(b, 0), y = take(b, 1), z = take(b, 2), sum = plus(y, z);
  const pack even = minus(x, scaled(sum, constant(HALF)));
  const pack odd = scaled(minus(y, z), constant(SIN_3));
  give(b, 0, plus(x, sum));
  give(b, 1, minus_i(even, odd));
  give(b, 2, plus_i(even, odd));
}

// The transform of four packs, as the results 0, `step`, 2 `step` and 3 `step`.
SYN_INLINE void give_four(const butterfly *b, ptrdiff_t step, pack w, pack x, pack y, pack z) {
  const pack sum = plus(w, y), gap = minus(w, y), odd_sum = plus(x, z), odd_gap = minus(x, z);
  give(b, 0, plus(sum, odd_sum));
  give(b, 2 * step, minus(sum, odd_sum));
  give(b, step, minus_i(gap, odd_gap));
  give(b, 3 * step, plus_i(gap, odd_gap));
}

SYN_INLINE void radix_4(const butterfly *b) {
  give_four(b, 1, take(b, 0), take(b, 1), take(b, 2), take(b, 3));
}

SYN_INLINE void radix_5(const butterfly *b) {
  const pack x = take(b, 0);
  const pack sum_1 = plus(take(b, 1), take(b, 4)), gap_1 = minus(take(b, 1), take(b, 4));
  const pack sum_2 = plus(take(b, 2), take(b, 3)), gap_2 = minus(take(b, 2), take(b, 3));
  give(b, 0, plus(x, plus(sum_1, sum_2)));
  const vector cos_1 = constant(COS_5), cos_2 = constant(COS_2_5);
  const pack even_1 = plus(x, plus(scaled(sum_1, cos_1), scaled(sum_2, cos_2)));
  const pack even_2 = plus(x, plus(scaled(sum_1, cos_2), scaled(sum_2, cos_1)));
  const vector sin_1 = constant(SIN_5), sin_2 = constant(SIN_2_5);
  const pack odd_1 = plus(scaled(gap_1, sin_1), scaled(gap_2, sin_2));
  const pack odd_2 = minus(scaled(gap_1, sin_2), scaled(gap_2, sin_1));
  give(b, 1, minus_i(even_1, odd_1));
  give(b, 4, plus_i(even_1, odd_1));
  give(b, 2, minus_i(even_2, odd_2));
  give(b, 3, plus_i(even_2, odd_2));
}

// Packs are read again for the odd results, as all eight would not fit in the registers.
SYN_INLINE void radix_8(const butterfly *b) {
  pack sums[4], gaps[4];
  SYN_UNROLL for (int j = 0; j < 4; j++) {
    const pack x = take(b, j), y = take(b, j + 4);
    sums[j] = plus(x, y);
    gaps[j] = minus(x, y);
  }
  give_four(b, 2, sums[0], sums[1], sums[2], sums[3]);
  if (!b->reads_row) {
    SYN_UNROLL for (int j = 0; j < 4; j++) gaps[j] = minus(take(b, j), take(b, j + 4));
  }
  const vector root = constant(ROOT_HALF);
  const pack low = minus_i(gaps[0], gaps[2]), high = plus_i(gaps[0], gaps[2]);
  const pack left = minus_i(gaps[1], gaps[3]), right = plus_i(gaps[1], gaps[3]);
  const pack eighth = scaled(minus_i(left, left), root);
  give(b, 1, plus(low, eighth));
  give(b, 5, minus(low, eighth));
  const pack back = scaled(plus_i(right, right), root);
  give(b, 3, minus(high, back));
  give(b, 7, plus(high, back));
}

// The results k and radix - k share their products.
SYN_INLINE void radix_odd(const butterfly *b, ptrdiff_t radix, const char *roots) {
  pack sums[SYN_FFT_MAX_RADIX / 2 + 1], gaps[SYN_FFT_MAX_RADIX / 2 + 1];
  const pack first = take(b, 0);
  pack total = first;
  for (ptrdiff_t j = 1; 2 * j < radix; j++) {
    const pack x = take(b, j), y = take(b, radix - j);
    sums[j] = plus(x, y);
    gaps[j] = minus(x, y);
    total = plus(total, sums[j]);
  }
  give(b, 0, total);
  for (ptrdiff_t k = 1; 2 * k < radix; k++) {
    pack even = first, odd = {0};
    for (ptrdiff_t j = 1, power = k; 2 * j < radix; j++) {
      const pack root = read_one(roots + power * WIDTH);
      even = plus(even, scaled(sums[j], root.re));
      odd = plus(odd, scaled(gaps[j], root.im));
      power += power + k < radix ? k : k - radix;
    }
    give(b, k, plus_i(even, odd));
    give(b, radix - k, minus_i(even, odd));
  }
}

// The first butterfly's twiddles are 1, and the last pass has no other.
#define PASS(name, RADIX, call)                                                                    \
  static void name(const void *from, void *to, ptrdiff_t count, ptrdiff_t run,                     \
                   const void *twiddles, ptrdiff_t radix) {                                        \
    radix = RADIX;                                                                                 \
    const ptrdiff_t bytes = run * SYN_FFT_PACK;                                                    \
    butterfly b = {from, twiddles, to, count * bytes, bytes, false};                               \
    const char *stop = b.from + bytes, *const end = b.from + b.from_step;                          \
    do {                                                                                           \
      call;                                                                                        \
      b.to += SYN_FFT_PACK;                                                                        \
    } while ((b.from += SYN_FFT_PACK) != stop);                                                    \
    b.is_twiddled = true;                                                                          \
    while (stop != end) {                                                                          \
      stop += bytes;                                                                               \
      b.to += (radix - 1) * bytes;                                                                 \
      b.twiddles += (radix - 1) * WIDTH;                                                           \
      do {                                                                                         \
        call;                                                                                      \
        b.to += SYN_FFT_PACK;                                                                      \
      } while ((b.from += SYN_FFT_PACK) != stop);                                                  \
    }                                                                                              \
  }

PASS(pass_2, 2, radix_2(&b))
PASS(pass_3, 3, radix_3(&b))
PASS(pass_4, 4, radix_4(&b))
PASS(pass_5, 5, radix_5(&b))
PASS(pass_8, 8, radix_8(&b))
PASS(pass_odd, radix | 1,
     radix_odd(&b, radix, (const char *)twiddles + count * (radix - 1) * WIDTH))

SYN_INLINE void start_as(butterfly b, ptrdiff_t radix, bool swaps) {
  b.swaps = swaps;
  for (const char *const end = b.from + b.from_step; b.from != end; b.from += SYN_FFT_PACK) {
    if (radix == 4)
      radix_4(&b);
    else
      radix_8(&b);
    b.to += radix * SYN_FFT_PACK;
    b.twiddles += (radix - 1) * WIDTH;
  }
}

static void start(const syn_fft_lines *row, void *packs, ptrdiff_t count, const void *twiddles,
                  ptrdiff_t radix) {
  const butterfly b = {row->at, twiddles, packs, count * SYN_FFT_PACK, SYN_FFT_PACK, true, true};
  if (radix == 4 && row->swaps) start_as(b, 4, true);
  if (radix == 4 && !row->swaps) start_as(b, 4, false);
  if (radix == 8 && row->swaps) start_as(b, 8, true);
  if (radix == 8 && !row->swaps) start_as(b, 8, false);
}
