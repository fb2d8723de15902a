#include "modules/numpy/kernels/selection.h"

#include "kernels/copy.h"

// Both are in bytes.
enum { RECODED_CHUNK = 16384, BLOCK = 512 };

SYN_INLINE v128_t splat(int64_t key, ptrdiff_t size) {
  return size == 4 ? wasm_i32x4_splat((int32_t)key) : wasm_i64x2_splat(key);
}

SYN_INLINE v128_t less(v128_t a, v128_t b, ptrdiff_t size) {
  return size == 4 ? wasm_i32x4_lt(a, b) : wasm_i64x2_lt(a, b);
}

// A negative float has its magnitude inverted, and an unsigned integer its top bit.
typedef struct coding {
  v128_t magnitude, top, infinity;
  ptrdiff_t size;
} coding;

SYN_INLINE bool recode_as(coding c, char *target, const char *source, ptrdiff_t bytes,
                          ptrdiff_t size) {
  const v128_t zero = wasm_i32x4_splat(0);
  v128_t nans = zero;
  for (ptrdiff_t at = 0; at < bytes; at += SYN_VECTOR) {
    const v128_t x = wasm_v128_load(source + at);
    const v128_t is_nan = less(c.infinity, wasm_v128_and(x, c.magnitude), size);
    const v128_t flips = wasm_v128_or(wasm_v128_and(less(x, zero, size), c.magnitude), c.top);
    wasm_v128_store(target + at, wasm_v128_bitselect(c.magnitude, wasm_v128_xor(x, flips), is_nan));
    nans = wasm_v128_or(nans, is_nan);
  }
  return wasm_v128_any_true(nans);
}

__attribute__((noinline)) static bool recode(const coding *c, char *target, const char *source,
                                             ptrdiff_t bytes) {
  return c->size == 4 ? recode_as(*c, target, source, bytes, 4)
                      : recode_as(*c, target, source, bytes, 8);
}

bool syn_recode_keys(char *target, const char *source, ptrdiff_t count, syn_dtype dtype,
                     bool is_decoding) {
  const ptrdiff_t size = syn_width(dtype), bytes = count * size, whole = bytes & -SYN_VECTOR;
  const int64_t highest = syn_highest_key(size);
  const int64_t infinity = size == 4 ? 0x7f800000 : 0x7ff0000000000000;
  const coding c = {splat(syn_is_float(dtype) ? highest : 0, size),
                    splat(syn_is_unsigned(dtype) ? ~highest : 0, size),
                    splat(is_decoding ? highest : infinity, size), size};
  bool has_nan = false;
  for (ptrdiff_t at = 0, part; at < whole; at += part) {
    part = syn_min(RECODED_CHUNK, whole - at);
    has_nan |= recode(&c, target + at, source + at, part);
  }
  char tail[SYN_VECTOR] = {0};
  syn_copy_bytes(tail, source + whole, bytes - whole);
  has_nan |= recode(&c, tail, tail, SYN_VECTOR);
  syn_copy_bytes(target + whole, tail, bytes - whole);
  return has_nan;
}

// The bytes of each word of a vector.
enum { A = 0x03020100, B = 0x07060504, C = 0x0b0a0908, D = 0x0f0e0d0c };

// For each mask of words, the order that puts the chosen ones first.
_Alignas(SYN_VECTOR) static const int32_t chosen_first[16][4] = {
    {A, B, C, D}, {A, B, C, D}, {B, A, C, D}, {A, B, C, D}, {C, A, B, D}, {A, C, B, D},
    {B, C, A, D}, {A, B, C, D}, {D, A, B, C}, {A, D, B, C}, {B, D, A, C}, {A, B, D, C},
    {C, D, A, B}, {A, C, D, B}, {B, C, D, A}, {A, B, C, D}};

// Lesser keys grow up from `left`, and the others down from `right`.
typedef struct gap {
  char *left, *right;
  int64_t pivot;
  ptrdiff_t size;
} gap;

// Each vector is written whole at both ends, and only its keys that belong there are kept.
SYN_INLINE void deal_as(gap *g, const char *from, ptrdiff_t step, ptrdiff_t vectors,
                        ptrdiff_t size) {
  const v128_t pivot = splat(g->pivot, size);
  char *left = g->left, *right = g->right;
  for (; vectors; vectors--, from += step) {
    const v128_t x = wasm_v128_load(from);
    const unsigned mask = wasm_i32x4_bitmask(less(x, pivot, size));
    const v128_t ordered = wasm_i8x16_swizzle(x, wasm_v128_load(chosen_first[mask]));
    const ptrdiff_t lesser = (ptrdiff_t)4 * __builtin_popcount(mask);
    right -= SYN_VECTOR;
    wasm_v128_store(left, ordered);
    wasm_v128_store(right, ordered);
    left += lesser;
    right += lesser;
  }
  g->left = left;
  g->right = right;
}

__attribute__((noinline)) static void deal(gap *g, const char *from, ptrdiff_t step,
                                           ptrdiff_t vectors) {
  if (g->size == 4)
    deal_as(g, from, step, vectors, 4);
  else
    deal_as(g, from, step, vectors, 8);
}

// A block from each end is held aside. Reading from the end with less room then always leaves a
// block of room at the other.
ptrdiff_t syn_split_keys(char *keys, ptrdiff_t count, ptrdiff_t size, int64_t pivot) {
  _Alignas(SYN_VECTOR) char held[3 * BLOCK];
  char *first = keys, *end = keys + count * size;
  gap g = {first, end, pivot, size};
  ptrdiff_t bytes = 0;
  if (end - first > 3 * BLOCK) {
    syn_copy_bytes(held, first, BLOCK);
    syn_copy_bytes(held + BLOCK, end -= BLOCK, BLOCK);
    bytes = 2 * BLOCK;
    for (first += BLOCK; end - first > BLOCK;) {
      if (first - g.left <= g.right - end) {
        deal(&g, first, SYN_VECTOR, BLOCK / SYN_VECTOR);
        first += BLOCK;
      } else {
        deal(&g, end - SYN_VECTOR, -SYN_VECTOR, BLOCK / SYN_VECTOR);
        end -= BLOCK;
      }
    }
  }
  syn_copy_bytes(held + bytes, first, end - first);
  bytes += end - first;
  // The odd keys go first, so that the two writes of a vector never overlap in part.
  while (bytes % SYN_VECTOR) {
    const int64_t key = syn_signed_key(held + (bytes -= size), 0, size);
    const ptrdiff_t lesser = key < pivot ? size : 0;
    syn_set_signed_key(g.left, 0, size, key);
    syn_set_signed_key(g.right, -1, size, key);
    g.left += lesser;
    g.right += lesser - size;
  }
  deal(&g, held, SYN_VECTOR, bytes / SYN_VECTOR);
  return size == 4 ? (g.left - keys) / 4 : (g.left - keys) / 8;
}

// A key goes to the place that counts those below it. Ties leave holes, which repeat what precedes.
SYN_INLINE void sort_few_as(char *keys, ptrdiff_t count, ptrdiff_t size) {
  _Alignas(SYN_VECTOR) char copy[SYN_FEW_KEYS * 8], places[SYN_FEW_KEYS * 8];
  int64_t last = ~syn_highest_key(size);
  for (ptrdiff_t i = 0; i < count; i++) {
    syn_set_signed_key(copy, i, size, syn_signed_key(keys, i, size));
    syn_set_signed_key(keys, i, size, last);
  }
  for (ptrdiff_t at = 0; at < count * size; at += 4 * SYN_VECTOR) {
    v128_t below[4] = {0};
    for (ptrdiff_t i = 0; i < count; i++) {
      const v128_t key = syn_load_splat(copy + i * size, size);
      SYN_UNROLL for (ptrdiff_t v = 0; v < 4; v++) {
        const v128_t others = wasm_v128_load(copy + at + v * SYN_VECTOR);
        below[v] = wasm_i32x4_sub(below[v], less(key, others, size));
      }
    }
    SYN_UNROLL for (ptrdiff_t v = 0; v < 4; v++) {
      wasm_v128_store(places + at + v * SYN_VECTOR, below[v]);
    }
  }
  for (ptrdiff_t i = 0; i < count; i++)
    syn_set_signed_key(keys, (uint8_t)places[i * size], size, syn_signed_key(copy, i, size));
  for (ptrdiff_t i = 0; i < count; i++) {
    const int64_t key = syn_signed_key(keys, i, size);
    syn_set_signed_key(keys, i, size, last = key > last ? key : last);
  }
}

void syn_sort_few_keys(char *keys, ptrdiff_t count, ptrdiff_t size) {
  if (size == 4)
    sort_few_as(keys, count, 4);
  else
    sort_few_as(keys, count, 8);
}
