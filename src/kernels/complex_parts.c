#include "kernels/complex_parts.h"

static void split(syn_parts *z, const char *in, ptrdiff_t size) {
  if (size == 8) {
    SYN_EACH_PAIR(i) {
      const v128_t pair = wasm_v128_load(in + i * SYN_VECTOR);
      z->re[i] = syn_real_parts(pair);
      z->im[i] = syn_imaginary_parts(pair);
    }
    return;
  }
  SYN_EACH_PAIR(i) {
    const v128_t first = wasm_v128_load(in + 32 * i), second = wasm_v128_load(in + 32 * i + 16);
    z->re[i] = (syn_f64)syn_zip_low(first, second, 8);
    z->im[i] = (syn_f64)syn_zip_high(first, second, 8);
  }
}

static void join(char *out, const syn_parts *z, ptrdiff_t size) {
  SYN_EACH_PAIR(i) {
    const v128_t re = (v128_t)z->re[i], im = (v128_t)z->im[i];
    if (size == 8) {
      wasm_v128_store(out + i * SYN_VECTOR, syn_joined_parts(z->re[i], z->im[i]));
    } else {
      wasm_v128_store(out + 32 * i, syn_zip_low(re, im, 8));
      wasm_v128_store(out + 32 * i + 16, syn_zip_high(re, im, 8));
    }
  }
}

void syn_map_parts(const syn_map_run *run, syn_parts_fn *function, ptrdiff_t size, int operands) {
  for (ptrdiff_t block = 0; block < run->blocks; block++) {
    syn_parts z[2];
    for (int i = 0; i < operands; i++) split(z + i, run->in[i] + block * run->step[i], size);
    function(z);
    join(run->out + block * SYN_BLOCK * size, z, size);
  }
}

void syn_test_parts(const syn_map_run *run, syn_map_kernel *test, ptrdiff_t size, bool needs_both) {
  v128_t answers[2];
  syn_map_run halves = {2, (char *)answers, .step = {SYN_PAIRS * size, SYN_PAIRS * size}};
  // An element's two answers, read as one number, are 0, 1, 256 or 257.
  const v128_t too_few = wasm_i16x8_splat(needs_both ? 256 : 0);
  for (ptrdiff_t block = 0; block < run->blocks; block++) {
    for (int i = 0; i < 2; i++)
      halves.in[i] = (const char *)((uintptr_t)run->in[i] + (uintptr_t)(block * run->step[i]));
    test(&halves);
    const v128_t masks[] = {wasm_i16x8_gt(answers[0], too_few), wasm_i16x8_gt(answers[1], too_few)};
    wasm_v128_store(run->out + block * SYN_BLOCK, wasm_i8x16_abs(syn_narrow_masks(masks, 2)));
  }
}

void syn_map_reals(syn_kernel_table kernels, syn_f64 *out, const syn_f64 *a, const syn_f64 *b) {
  kernels[SYN_FP64](&(syn_map_run){1, (char *)out, {(const char *)a, (const char *)b}});
}

void syn_swap_parts(syn_parts *z) {
  SYN_EACH_PAIR(i) {
    const syn_f64 re = z->re[i];
    z->re[i] = z->im[i], z->im[i] = re;
  }
}

syn_f64 syn_modulus(syn_f64 x, syn_f64 y) {
  const syn_f64 squares = x * x + y * y;
  if (wasm_i64x2_all_true((v128_t)((squares > 0x1p-900) & (squares < 0x1p900))))
    return syn_root(squares);
  const syn_f64 scale = syn_scale_for_squares(x, y), a = x * scale, b = y * scale;
  return SYN_SELECT(syn_has_infinity(x, y), SYN_F64(INFINITY),
                    syn_root(a * a + b * b) * syn_inverse_scale(scale));
}
