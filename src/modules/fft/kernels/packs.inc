// Complex arithmetic on packs, and their way to and from complex numbers in memory.
#define PART ((ptrdiff_t)sizeof(real))
#define WIDTH (2 * PART)

typedef struct pack {
  vector re, im;
} pack;

SYN_INLINE vector load(const char *at) { return (vector)wasm_v128_load(at); }
SYN_INLINE void store(char *at, vector v) { wasm_v128_store(at, (v128_t)v); }
SYN_INLINE vector splat_at(const void *at) { return (vector)syn_load_splat(at, PART); }

// `swap` is SYN_VECTOR to exchange the parts, and else 0.
SYN_INLINE pack load_swapped(const char *at, ptrdiff_t swap) {
  return (pack){load(at + swap), load(at + (SYN_VECTOR - swap))};
}
SYN_INLINE void store_swapped(char *at, pack a, ptrdiff_t swap) {
  store(at + swap, a.re);
  store(at + (SYN_VECTOR - swap), a.im);
}
SYN_INLINE pack load_pack(const char *at) { return load_swapped(at, 0); }
SYN_INLINE void store_pack(char *at, pack a) { store_swapped(at, a, 0); }

SYN_INLINE pack plus(pack a, pack b) { return (pack){a.re + b.re, a.im + b.im}; }
SYN_INLINE pack minus(pack a, pack b) { return (pack){a.re - b.re, a.im - b.im}; }
SYN_INLINE pack plus_i(pack a, pack b) { return (pack){a.re - b.im, a.im + b.re}; }
SYN_INLINE pack minus_i(pack a, pack b) { return (pack){a.re + b.im, a.im - b.re}; }
SYN_INLINE pack scaled(pack a, vector by) { return (pack){a.re * by, a.im * by}; }
SYN_INLINE pack swapped(pack a) { return (pack){a.im, a.re}; }
SYN_INLINE pack times(pack a, pack b) {
  return (pack){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

#if LANES == 4
SYN_INLINE vector splat(double value) { return SYN_F32((float)value); }
SYN_INLINE pack unzipped(v128_t a, v128_t b) {
  return (pack){(vector)wasm_i32x4_shuffle(a, b, 0, 2, 4, 6),
                (vector)wasm_i32x4_shuffle(a, b, 1, 3, 5, 7)};
}
SYN_INLINE vector reversed(vector a) {
  return (vector)wasm_i32x4_shuffle((v128_t)a, (v128_t)a, 3, 2, 1, 0);
}
#else
SYN_INLINE vector splat(double value) { return SYN_F64(value); }
SYN_INLINE pack unzipped(v128_t a, v128_t b) {
  return (pack){(vector)syn_zip_low(a, b, PART), (vector)syn_zip_high(a, b, PART)};
}
SYN_INLINE vector reversed(vector a) {
  return (vector)wasm_i64x2_shuffle((v128_t)a, (v128_t)a, 1, 0);
}
#endif

SYN_INLINE v128_t zipped_low(pack a) { return syn_zip_low((v128_t)a.re, (v128_t)a.im, PART); }
SYN_INLINE v128_t zipped_high(pack a) { return syn_zip_high((v128_t)a.re, (v128_t)a.im, PART); }

// One complex number in every lane.
SYN_INLINE pack read_one(const char *at) { return (pack){splat_at(at), splat_at(at + PART)}; }
SYN_INLINE pack read_lane(const char *at) {
  return (pack){splat_at(at), splat_at(at + SYN_VECTOR)};
}
SYN_INLINE void write_one(char *at, pack a) { syn_store_first(at, zipped_low(a), WIDTH); }

SYN_INLINE pack read_adjacent(const char *at) {
  return unzipped(wasm_v128_load(at), wasm_v128_load(at + SYN_VECTOR));
}
SYN_INLINE void write_adjacent(char *at, pack a) {
  wasm_v128_store(at, zipped_low(a));
  wasm_v128_store(at + SYN_VECTOR, zipped_high(a));
}

// Each lane lies at its own offset, of which the first is 0.
SYN_INLINE pack read_apart(const char *at, const ptrdiff_t *offsets) {
#if LANES == 4
  return unzipped(
      wasm_v128_load64_lane(at + offsets[1], wasm_v128_load64_zero(at), 1),
      wasm_v128_load64_lane(at + offsets[3], wasm_v128_load64_zero(at + offsets[2]), 1));
#else
  return unzipped(wasm_v128_load(at), wasm_v128_load(at + offsets[1]));
#endif
}

// The last lane goes first, so that a spare one is overwritten by the one that it repeats.
SYN_INLINE void write_apart(char *at, const ptrdiff_t *offsets, pack a) {
  const v128_t low = zipped_low(a), high = zipped_high(a);
#if LANES == 4
  wasm_v128_store64_lane(at + offsets[3], high, 1);
  wasm_v128_store64_lane(at + offsets[2], high, 0);
  wasm_v128_store64_lane(at + offsets[1], low, 1);
#else
  wasm_v128_store(at + offsets[1], high);
#endif
  syn_store_first(at, low, WIDTH);
}
