// What real transforms and Bluestein's algorithm do to a row before and after a complex transform.

SYN_INLINE pack product(const syn_fft_row *row, pack a, pack factor, vector by) {
  a = scaled(times(row->flips_input ? swapped(a) : a, factor), by);
  return row->flips_output ? swapped(a) : a;
}

static void multiply(const syn_fft_row *given, const char *from, char *to, ptrdiff_t begin,
                     ptrdiff_t end) {
  const syn_fft_row row = *given;
  const char *table = row.table;
  const vector by = splat(row.scale);
  ptrdiff_t at = begin * WIDTH;
  for (; at + SYN_FFT_PACK <= end * WIDTH; at += SYN_FFT_PACK)
    write_adjacent(to + at, product(&row, read_adjacent(from + at), read_adjacent(table + at), by));
  for (; at < end * WIDTH; at += WIDTH)
    write_one(to + at, product(&row, read_one(from + at), read_one(table + at), by));
}

typedef struct fold_factors {
  vector sign, re, im;
} fold_factors;

SYN_INLINE void fold_pair(pack *low, pack *high, pack twiddle, const fold_factors *by) {
  const pack even = {low->re + high->re, (low->im - high->im) * by->sign};
  const pack odd = times((pack){low->re - high->re, (low->im + high->im) * by->sign}, twiddle);
  *low = (pack){(even.re + odd.re) * by->re, (even.im + odd.im) * by->im};
  *high = (pack){(even.re - odd.re) * by->re, (odd.im - even.im) * by->im};
}

SYN_INLINE pack mirrored(pack a) { return (pack){reversed(a.re), reversed(a.im)}; }

// The first and last terms are real, and share one complex number.
static void fold_ends(const syn_fft_row *row, const real *from, real *to) {
  const ptrdiff_t last = 2 * row->length;
  const real a = from[0], b = from[row->is_inverse ? last : 1];
  const real by = (real)(row->is_inverse ? row->scale : 2 * row->scale);
  to[0] = (a + b) * by;
  if (!row->is_inverse) to[1] = to[last + 1] = 0;
  to[row->is_inverse ? 1 : last] = (a - b) * by;
}

static void fold(const syn_fft_row *row, const char *from, char *to, ptrdiff_t begin,
                 ptrdiff_t end) {
  if (!begin) fold_ends(row, (const real *)from, (real *)to);
  const fold_factors by = {splat(row->flips_input ? -1 : 1), splat(row->scale),
                           splat(row->flips_output ? -row->scale : row->scale)};
  const char *twiddle = (const char *)row->table + begin * WIDTH;
  const ptrdiff_t last = row->length * WIDTH, stop = syn_min(end, row->length / 2) * WIDTH;
  ptrdiff_t at = (begin + 1) * WIDTH;
  for (; at + (LANES - 1) * WIDTH <= stop; at += SYN_FFT_PACK, twiddle += SYN_FFT_PACK) {
    const ptrdiff_t back = last - at - (LANES - 1) * WIDTH;
    pack low = read_adjacent(from + at), high = mirrored(read_adjacent(from + back));
    fold_pair(&low, &high, load_pack(twiddle), &by);
    write_adjacent(to + at, low);
    write_adjacent(to + back, mirrored(high));
  }
  for (; at <= stop; at += WIDTH, twiddle += PART) {
    pack low = read_one(from + at), high = read_one(from + (last - at));
    fold_pair(&low, &high, read_lane(twiddle), &by);
    write_one(to + at, low);
    write_one(to + (last - at), high);
  }
}
