// The steps of real transforms of odd length, whose numbers cannot all be taken in pairs.

// Twice the transforms of a line's real parts and of its imaginary parts, from its terms k and -k.
SYN_INLINE pack of_real_parts(pack a, pack b) { return (pack){a.re + b.re, a.im - b.im}; }
SYN_INLINE pack of_imaginary_parts(pack a, pack b) { return (pack){a.im + b.im, b.re - a.re}; }

SYN_INLINE pack conjugate(pack a) { return (pack){a.re, -a.im}; }

static void copy_packs(const char *from, ptrdiff_t step, ptrdiff_t bytes, ptrdiff_t run,
                       ptrdiff_t length, char *to) {
  for (ptrdiff_t i = 0; i < length; i++)
    for (ptrdiff_t at = i * step, left = run; left--; at += SYN_FFT_PACK, to += SYN_FFT_PACK) {
      if (at + SYN_FFT_PACK <= bytes) {
        store_pack(to, load_pack(from + at));
        continue;
      }
      store_pack(to, (pack){0});
      for (ptrdiff_t j = 0; at + j < bytes; j += PART)
        *(real *)(to + j) = *(const real *)(from + at + j);
    }
}

SYN_INLINE void store_transposed(char *to, ptrdiff_t step, const pack *a) {
  v128_t re[LANES], im[LANES];
  SYN_UNROLL for (ptrdiff_t i = 0; i < LANES; i++) {
    re[i] = (v128_t)a[i].re;
    im[i] = (v128_t)a[i].im;
  }
  syn_transpose_square(re, PART);
  syn_transpose_square(im, PART);
  SYN_UNROLL for (ptrdiff_t i = 0; i < LANES; i++)
      store_pack(to + i * step, (pack){(vector)re[i], (vector)im[i]});
}

static void separate(const char *packs, ptrdiff_t run, ptrdiff_t length, ptrdiff_t terms,
                     const char *twiddle, char *to) {
  const ptrdiff_t step = terms * WIDTH, apart = run * SYN_FFT_PACK;
  for (ptrdiff_t part = 0; part < 2 * run; part++, to += LANES * step) {
    const char *from = packs + (part >> 1) * SYN_FFT_PACK;
    for (ptrdiff_t k = 0; k < terms; k += LANES) {
      pack a[LANES];
      SYN_UNROLL for (ptrdiff_t i = 0; i < LANES; i++, twiddle += SYN_FFT_PACK) {
        const pack low = load_pack(from + (k + i) * apart);
        const pack high = load_pack(from + (k + i ? length - k - i : 0) * apart);
        a[i] = times(part & 1 ? of_imaginary_parts(low, high) : of_real_parts(low, high),
                     load_pack(twiddle));
      }
      store_transposed(to + k * WIDTH, step, a);
    }
  }
}

static void separate_abreast(const char *packs, ptrdiff_t columns, ptrdiff_t length,
                             ptrdiff_t terms, const char *twiddles, char *to) {
  const ptrdiff_t apart = (columns + 1) / 2 * SYN_FFT_PACK, step = (length + 1) / 2 * SYN_FFT_PACK;
  for (ptrdiff_t column = 0; column < columns; column += 2, packs += SYN_FFT_PACK, to += step) {
    const char *twiddle =
        twiddles + (column & -LANES) * terms * WIDTH + (column & (LANES - 1)) * PART;
    const char *low = packs, *high = packs, *next = packs + length * apart;
    for (char *const end = to + step; to != end; to += SYN_FFT_PACK, twiddle += SYN_FFT_PACK) {
      const pack a = load_pack(low), b = load_pack(high);
      store_pack(to, times(of_real_parts(a, b), read_lane(twiddle)));
      store_pack(to + step, times(of_imaginary_parts(a, b), read_lane(twiddle + PART)));
      low += apart;
      high = next -= apart;
    }
  }
}

// A caller may have written to the plan, so a power is checked before it becomes an address.
SYN_INLINE ptrdiff_t power_at(const syn_fft_row *row, ptrdiff_t i) {
  const uint32_t power = ((const uint32_t *)row->table)[i];
  return power - 1 < (uint32_t)row->length - 1 ? (ptrdiff_t)power : 1;
}

static void to_powers(const syn_fft_row *given, const char *from, char *to, ptrdiff_t begin,
                      ptrdiff_t end) {
  const syn_fft_row row = *given;
  const real *x = (const real *)from;
  for (real *z = (real *)to + 2 * begin; begin < end; begin++, z += 2) {
    const ptrdiff_t power = power_at(&row, begin);
    const real a = x[power], b = x[row.length - power];
    z[0] = a + b;
    z[1] = a - b;
  }
}

static void from_powers(const syn_fft_row *given, const char *from, char *to, ptrdiff_t begin,
                        ptrdiff_t end) {
  const syn_fft_row row = *given;
  const real by = (real)row.scale,
             signs[] = {row.flips_output ? -by : by, row.flips_output ? by : -by};
  for (const real *z = (const real *)from + 2 * begin; begin < end; begin++, z += 2) {
    const ptrdiff_t power = power_at(&row, begin), opposite = row.length - power;
    // A branch would be guessed wrong half of the time.
    const ptrdiff_t is_past = opposite < power;
    real *term = (real *)to + 2 * (power + ((opposite - power) & -is_past));
    term[0] = z[0] * by;
    term[1] = z[1] * signs[is_past];
  }
}

static void correlate(const syn_fft_row *row, const char *from, char *to, ptrdiff_t begin,
                      ptrdiff_t end) {
  const char *filter = row->table;
  const ptrdiff_t last = (row->length - LANES + 1) * WIDTH;
  for (ptrdiff_t at = (begin + 1) * WIDTH; at <= end * WIDTH; at += SYN_FFT_PACK) {
    const ptrdiff_t back = last - at;
    const pack a = read_adjacent(from + at), b = mirrored(read_adjacent(from + back));
    const pack c = read_adjacent(filter + at), d = mirrored(read_adjacent(filter + back));
    const pack re = times(of_real_parts(b, a), of_real_parts(c, d));
    const pack im = times(of_imaginary_parts(b, a), of_imaginary_parts(c, d));
    write_adjacent(to + at, plus_i(re, im));
    write_adjacent(to + back, mirrored(conjugate(minus_i(re, im))));
  }
}

// The filter is a quarter of its size, as `correlate` doubles both of its factors.
static void correlate_first(const syn_fft_row *row, const void *signal, void *spectrum, void *sum) {
  const real first = *(const real *)signal, *filter = row->table;
  real *z = spectrum;
  real *term = sum;
  term[0] = (first + z[0]) * (real)row->scale;
  term[1] = 0;
  z[0] = z[0] * (4 * filter[0]) + first;
  z[1] *= 4 * filter[1];
}

static void to_hartley(const syn_fft_row *row, const char *from, char *to, ptrdiff_t begin,
                       ptrdiff_t end) {
  if (!begin) *(real *)to = *(const real *)from;
  const ptrdiff_t length = row->length;
  const vector sign = splat(row->flips_input ? -1 : 1);
  ptrdiff_t k = begin + 1;
  for (; k + LANES - 1 <= end; k += LANES) {
    const pack a = read_adjacent(from + k * WIDTH);
    store(to + k * PART, a.re - a.im * sign);
    store(to + (length - k - LANES + 1) * PART, reversed(a.re + a.im * sign));
  }
  for (; k <= end; k++) {
    const pack a = read_one(from + k * WIDTH);
    ((real *)to)[k] = (a.re - a.im * sign)[0];
    ((real *)to)[length - k] = (a.re + a.im * sign)[0];
  }
}
