#include "kernels/complex_products.h"

#include "kernels/reals.h"

SYN_INLINE v128_t turned_64(v128_t z) {
  return wasm_v128_xor(wasm_i32x4_shuffle(z, z, 1, 0, 3, 2), wasm_f32x4_make(-0.0f, 0, -0.0f, 0));
}

SYN_INLINE v128_t turned_128(v128_t z) {
  return wasm_v128_xor(wasm_i64x2_shuffle(z, z, 1, 0), wasm_f64x2_make(-0.0, 0));
}

SYN_COMPACT_UNARY(times_i_64, 8, turned_64(a))
SYN_COMPACT_UNARY(times_i_128, 16, turned_128(a))
syn_kernel_table syn_times_i_kernels = {
    [SYN_COMPLEX64] = times_i_64, [SYN_COMPLEX128] = times_i_128};

// The factor is the one that is turned, as the next step waits on the product.
SYN_INLINE v128_t times(v128_t product, const char *at) {
  const v128_t factor = wasm_v128_load(at);
  return (v128_t)((syn_f64)syn_zip_low(product, product, 8) * (syn_f64)factor +
                  (syn_f64)syn_high_half(product) * (syn_f64)turned_128(factor));
}

// Products start from their first factor: starting from 1 would put a NaN beside an infinity.
static void multiply_out(const syn_reduce_run *run, ptrdiff_t count, ptrdiff_t step,
                         ptrdiff_t length, ptrdiff_t factor_step) {
  for (ptrdiff_t i = 0; i < count; i++) {
    const char *first = run->in + i * step;
    v128_t product = wasm_v128_load(first);
    for (ptrdiff_t j = 1; j < length; j++) product = times(product, first + j * factor_step);
    wasm_v128_store(run->out + i * SYN_VECTOR, product);
  }
}

static void line(const syn_reduce_run *run) {
  multiply_out(run, run->rows, run->row_step, run->cols, SYN_VECTOR);
}

static void fold(const syn_reduce_run *run) {
  multiply_out(run, run->cols, SYN_VECTOR, run->rows, run->row_step);
}

const syn_reducer syn_complex_prod_reducer = {SYN_COMPLEX128, SYN_COMPLEX128, line, fold,
                                              &syn_complex_prod_reducer};

void syn_running_complex_product(const syn_scan_tile *tile) {
  const syn_scan_tile t = *tile;
  for (ptrdiff_t col = 0; col < t.cols * SYN_VECTOR; col += SYN_VECTOR) {
    v128_t product =
        t.is_first ? wasm_v128_load(t.in + col) : times(wasm_v128_load(t.carry + col), t.in + col);
    wasm_v128_store(t.out + col, product);
    for (ptrdiff_t at = col + t.step; at < t.rows * t.step; at += t.step) {
      product = times(product, t.in + at);
      wasm_v128_store(t.out + at, product);
    }
    wasm_v128_store(t.carry + col, product);
  }
}
