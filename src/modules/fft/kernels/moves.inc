// From a tensor's lines to packs, and back.

SYN_INLINE void find_lanes(ptrdiff_t *offsets, ptrdiff_t line_step, ptrdiff_t count) {
  SYN_UNROLL for (ptrdiff_t i = 0; i < LANES; i++) offsets[i] = syn_min(i, count - 1) * line_step;
}

// How many of the lines fill packs with neighbours, which then move a cache line at a time.
SYN_INLINE ptrdiff_t adjacent_count(const syn_fft_lines *lines, ptrdiff_t count) {
  return lines->line_step == WIDTH ? count & -LANES : 0;
}

static void gather(const syn_fft_lines *given, ptrdiff_t count, ptrdiff_t length, void *packs) {
  const syn_fft_lines lines = *given;
  const ptrdiff_t run = syn_round_up(count, LANES) * WIDTH, swap = lines.swaps * SYN_VECTOR;
  ptrdiff_t line = adjacent_count(&lines, count), offsets[LANES];
  for (ptrdiff_t i = 0; line && i < length; i++) {
    const char *from = lines.at + i * lines.step, *const end = from + line * WIDTH;
    for (char *to = (char *)packs + i * run; from != end; from += SYN_FFT_PACK, to += SYN_FFT_PACK)
      store_swapped(to, read_adjacent(from), swap);
  }
  for (; line < count; line += LANES) {
    find_lanes(offsets, lines.line_step, count - line);
    const char *from = lines.at + line * lines.line_step;
    char *to = (char *)packs + line * WIDTH;
    for (ptrdiff_t i = 0; i < length; i++)
      store_swapped(to + i * run, read_apart(from + i * lines.step, offsets), swap);
  }
}

SYN_INLINE pack parts_scaled(pack a, pack by) { return (pack){a.re * by.re, a.im * by.im}; }

static void scatter(const syn_fft_lines *given, ptrdiff_t count, ptrdiff_t length,
                    const void *packs, double scale, const void *twiddles) {
  const syn_fft_lines lines = *given;
  const ptrdiff_t run = syn_round_up(count, LANES) * WIDTH, swap = lines.swaps * SYN_VECTOR;
  const pack by = {splat(scale), splat(lines.conjugates ? -scale : scale)};
  const char *twiddle = twiddles;
  ptrdiff_t line = adjacent_count(&lines, count), offsets[LANES];
  for (ptrdiff_t i = 0; line && i < length; i++) {
    const char *from = (const char *)packs + i * run, *const end = from + line * WIDTH;
    for (char *to = lines.at + i * lines.step; from != end;
         from += SYN_FFT_PACK, to += SYN_FFT_PACK)
      write_adjacent(to, parts_scaled(load_swapped(from, swap), by));
  }
  for (; line < count; line += LANES) {
    find_lanes(offsets, lines.line_step, count - line);
    const char *from = (const char *)packs + line * WIDTH;
    char *to = lines.at + line * lines.line_step;
    if (twiddle)
      for (ptrdiff_t i = 0; i < length; i++, twiddle += SYN_FFT_PACK)
        write_apart(to + i * lines.step, offsets,
                    times(load_pack(from + i * run), load_pack(twiddle)));
    else
      for (ptrdiff_t i = 0; i < length; i++)
        write_apart(to + i * lines.step, offsets,
                    parts_scaled(load_swapped(from + i * run, swap), by));
  }
}

// A square of packs is transposed, so that the last butterfly is between packs too.
SYN_INLINE void join_as(char *to, ptrdiff_t length, const char *from, vector by,
                        const char *twiddle, bool is_plain, bool swaps) {
  const ptrdiff_t step = length * WIDTH;
  for (const char *const end = to + step; to != end; to += SYN_FFT_PACK) {
    v128_t re[LANES], im[LANES];
    pack a[LANES];
    SYN_UNROLL for (ptrdiff_t i = 0; i < LANES; i++) re[i] =
        wasm_v128_load(from + i * SYN_FFT_PACK);
    syn_transpose_square(re, PART);
    SYN_UNROLL for (ptrdiff_t i = 0; i < LANES; i++) im[i] =
        wasm_v128_load(from + i * SYN_FFT_PACK + SYN_VECTOR);
    syn_transpose_square(im, PART);
    SYN_UNROLL for (ptrdiff_t i = 0; i < LANES; i++) {
      a[i] = (pack){(vector)re[i], (vector)im[i]};
      if (i) a[i] = times(a[i], load_pack(twiddle + (i - 1) * SYN_FFT_PACK));
    }
#if LANES == 4
    const pack sum = plus(a[0], a[2]), gap = minus(a[0], a[2]);
    const pack odd_sum = plus(a[1], a[3]), odd_gap = minus(a[1], a[3]);
    const pack results[] = {plus(sum, odd_sum), minus_i(gap, odd_gap), minus(sum, odd_sum),
                            plus_i(gap, odd_gap)};
#else
    const pack results[] = {plus(a[0], a[1]), minus(a[0], a[1])};
#endif
    SYN_UNROLL for (ptrdiff_t i = 0; i < LANES; i++) {
      const pack result = is_plain ? results[i] : scaled(results[i], by);
      write_adjacent(to + i * step, swaps ? swapped(result) : result);
    }
    from += LANES * SYN_FFT_PACK;
    twiddle += (LANES - 1) * SYN_FFT_PACK;
  }
}

static void join(const syn_fft_lines *row, ptrdiff_t length, const void *packs, double scale,
                 const void *twiddles) {
  const vector by = splat(scale);
  if (row->swaps)
    join_as(row->at, length, packs, by, twiddles, false, true);
  else if (scale != 1)
    join_as(row->at, length, packs, by, twiddles, false, false);
  else
    join_as(row->at, length, packs, by, twiddles, true, false);
}
