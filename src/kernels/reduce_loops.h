// The two loops that every reducer is made from.
#pragma once

#include "kernels/reduce.h"

typedef v128_t syn_term_fn(const char *elements, v128_t center);

typedef struct syn_reduce_recipe {
  ptrdiff_t in_size, size; // of an input element and of a total
  syn_term_fn *term;       // one vector of totals from the elements behind it
  syn_vector_fn *combine;
  bool is_centered;
  // Taking an element twice changes nothing, as for max. Otherwise `identity` stands in for it.
  bool is_idempotent;
  v128_t identity;
  // For an idempotent line of floats whose `combine` may drop a NaN: the elements are added up too,
  // and `careful` does a row again if their sum is NaN.
  syn_vector_fn *add;
  syn_reduce_kernel *careful;
} syn_reduce_recipe;

SYN_INLINE v128_t syn_block_term(syn_reduce_recipe r, const char *block, ptrdiff_t vector,
                                 v128_t center) {
  return r.term(block + vector * SYN_VECTOR * r.in_size / r.size, center);
}

// A ragged last block repeats some columns of the one before it.
SYN_INLINE void syn_fold_loop(const syn_reduce_run *run, syn_reduce_recipe r) {
  const ptrdiff_t rows = run->rows, cols = run->cols, row_step = run->row_step;
  for (ptrdiff_t next = 0; next < cols; next += SYN_BLOCK) {
    const ptrdiff_t col = syn_min(next, cols - SYN_BLOCK);
    const char *in = run->in + col * r.in_size;
    v128_t totals[8], centers[8];
    SYN_UNROLL for (ptrdiff_t i = 0; i < r.size; i++) {
      centers[i] =
          r.is_centered ? wasm_v128_load(run->center + col * r.size + i * SYN_VECTOR) : r.identity;
      totals[i] = syn_block_term(r, in, i, centers[i]);
    }
    for (ptrdiff_t left = rows - 1; left; left--) {
      in += row_step;
      SYN_UNROLL for (ptrdiff_t i = 0; i < r.size; i++) {
        totals[i] = r.combine(totals[i], syn_block_term(r, in, i, centers[i]));
      }
    }
    char *out = run->out + col * r.size;
    SYN_UNROLL for (ptrdiff_t i = 0; i < r.size; i++) {
      wasm_v128_store(out + i * SYN_VECTOR, totals[i]);
    }
  }
}

SYN_INLINE v128_t syn_combine_vectors(v128_t *totals, syn_reduce_recipe r) {
  SYN_UNROLL for (ptrdiff_t half = r.size / 2; half; half /= 2) {
    SYN_UNROLL for (ptrdiff_t i = 0; i < half; i++) {
      totals[i] = r.combine(totals[i], totals[i + half]);
    }
  }
  return totals[0];
}

SYN_INLINE v128_t syn_combine_lanes(v128_t v, syn_reduce_recipe r) {
  v = r.combine(v, syn_high_half(v));
  if (r.size <= 4) v = r.combine(v, wasm_u64x2_shr(v, 32));
  if (r.size <= 2) v = r.combine(v, wasm_u64x2_shr(v, 16));
  if (r.size <= 1) v = r.combine(v, wasm_u64x2_shr(v, 8));
  return v;
}

// 128 zero bytes, then 128 of all ones: a load at the right place masks a block's first lanes.
extern const uint64_t syn_tail_masks[32];

// Reads the two halves of the row side by side, which halves the steps that wait on each other.
// They may overlap in the middle.
SYN_INLINE void syn_idempotent_line_loop(const syn_reduce_run *run, syn_reduce_recipe r) {
  const ptrdiff_t vectors = r.size == 8 ? 2 : r.size, step = vectors * SYN_VECTOR;
  const ptrdiff_t bytes = run->cols * r.size, half = syn_ceil_div(bytes, 2 * step) * step;
  for (ptrdiff_t row = 0; row < run->rows; row++) {
    const char *in = run->in + row * run->row_step, *end = in + half;
    v128_t totals[4], sums[4];
    SYN_UNROLL for (ptrdiff_t i = 0; i < vectors; i++) {
      totals[i] = wasm_v128_load(in);
      sums[i] = wasm_i32x4_splat(0);
    }
    do {
      SYN_UNROLL for (ptrdiff_t i = 0; i < vectors; i++) {
        const char *at = in + i * SYN_VECTOR;
        const v128_t a = wasm_v128_load(at), b = wasm_v128_load(at + (bytes - half));
        totals[i] = r.combine(totals[i], r.combine(a, b));
        if (r.add) sums[i] = r.add(sums[i], r.add(a, b));
      }
      in += step;
    } while (in != end);
    SYN_UNROLL for (ptrdiff_t i = 1; i < vectors; i++) {
      totals[0] = r.combine(totals[0], totals[i]);
      if (r.add) sums[0] = r.add(sums[0], sums[i]);
    }
    char *out = run->out + row * r.size;
    if (r.add && wasm_v128_any_true(r.size == 4 ? wasm_f32x4_ne(sums[0], sums[0])
                                                : wasm_f64x2_ne(sums[0], sums[0])))
      r.careful(&(syn_reduce_run){out, end - half, 0, 1, run->cols});
    else
      syn_store_first(out, syn_combine_lanes(totals[0], r), r.size);
  }
}

// The last block ends with the row, and the lanes that it shares with the one before are masked.
// Sixteen lanes each take 16 elements in turn before joining the total, as NumPy's eight do.
SYN_INLINE void syn_line_loop(const syn_reduce_run *run, syn_reduce_recipe r) {
  if (r.is_idempotent) {
    syn_idempotent_line_loop(run, r);
    return;
  }
  const ptrdiff_t cols = run->cols, block_bytes = SYN_BLOCK * r.in_size;
  const ptrdiff_t whole = (cols - 1) & -SYN_BLOCK;
  const char *mask = (const char *)syn_tail_masks + 128 - (whole + SYN_BLOCK - cols) * r.size;
  for (ptrdiff_t row = 0; row < run->rows; row++) {
    const char *in = run->in + row * run->row_step;
    const char *last = in + (cols - SYN_BLOCK) * r.in_size, *end = in + whole * r.in_size;
    const v128_t center =
        r.is_centered ? syn_load_splat(run->center + row * r.size, r.size) : r.identity;
    v128_t totals[8], total = r.identity;
    SYN_UNROLL for (ptrdiff_t i = 0; i < r.size; i++) {
      totals[i] = wasm_v128_bitselect(syn_block_term(r, last, i, center), r.identity,
                                      wasm_v128_load(mask + i * SYN_VECTOR));
    }
    do {
      for (const char *stop = in + syn_min(end - in, 16 * block_bytes); in != stop;
           in += block_bytes) {
        SYN_UNROLL for (ptrdiff_t i = 0; i < r.size; i++) {
          totals[i] = r.combine(totals[i], syn_block_term(r, in, i, center));
        }
      }
      total = r.combine(total, syn_combine_vectors(totals, r));
      SYN_UNROLL for (ptrdiff_t i = 0; i < r.size; i++) totals[i] = r.identity;
    } while (in != end);
    syn_store_first(run->out + row * r.size, syn_combine_lanes(total, r), r.size);
  }
}

// Defines `name`_line and `name`_fold. The term is an expression on address `p` and `center`, the
// combination one on vectors `a` and `b`, and the rest are further fields of the recipe.
#define SYN_REDUCE_KERNELS(name, in_bytes, bytes, term_expression, combination, ...)               \
  SYN_INLINE v128_t name##_term(const char *p, v128_t center) {                                    \
    (void)center;                                                                                  \
    return term_expression;                                                                        \
  }                                                                                                \
  SYN_VECTOR_FN(name##_combine, combination)                                                       \
  SYN_INLINE syn_reduce_recipe name##_recipe(void) {                                               \
    return (syn_reduce_recipe){.in_size = (in_bytes),                                              \
                               .size = (bytes),                                                    \
                               .term = name##_term,                                                \
                               .combine = name##_combine,                                          \
                               __VA_ARGS__};                                                       \
  }                                                                                                \
  static void name##_line(const syn_reduce_run *run) { syn_line_loop(run, name##_recipe()); }      \
  static void name##_fold(const syn_reduce_run *run) { syn_fold_loop(run, name##_recipe()); }

#define SYN_REDUCER(name, input, total, merge, is_pairwise)                                        \
  static const syn_reducer name = {input, total, name##_line, name##_fold, &(merge), is_pairwise};
