// The elementwise steps of a backward pass, against scalar formulas.
#include "modules/grad/kernels/chain.h"
#include "modules/compile/draft.h"
#include "support/tensors.h"

#include <math.h>

static double absorbing(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

static void check_reals(syn_dtype dtype, layout order) {
  const syn_tensor g = new_tensor(dtype, LIST(9, 37), order, any_value),
                   derivative = new_tensor(dtype, LIST(37), ROW_MAJOR, any_value);
  syn_tensor out = new_tensor(dtype, LIST(9, 37), order, any_term);
  CHECK_OK(syn_chain(&g, &derivative, &out));
  for (int32_t i = 0; i < syn_size(&out); i++) {
    const value want = {.real = absorbing(element(&g, i).real, element(&derivative, i % 37).real)};
    CHECK_VALUE(dtype, element(&out, i), want);
  }
  free_buffers();
}

static void check_complexes(syn_dtype part) {
  static const double rows[][6] = {{1, 2, 3, -4, -5, 10},
                                   {0, 0, INFINITY, NAN, 0, 0},
                                   {INFINITY, 0, 2, 0, INFINITY, 0},
                                   {1, 0, 5, 7, 5, -7}};
  for (size_t row = 0; row < SYN_COUNT(rows); row++) {
    syn_tensor numbers[3];
    for (ptrdiff_t i = 0; i < 3; i++) {
      numbers[i] = (syn_tensor){.base = new_buffer(16), .dtype = syn_complex_dtype(part)};
      for (ptrdiff_t at = 0; i < 2 && at < 2; at++)
        store(part, numbers[i].base, at, (value){.real = rows[row][2 * i + at]});
    }
    CHECK_OK(syn_chain(numbers, numbers + 1, numbers + 2));
    for (ptrdiff_t at = 0; at < 2; at++)
      CHECK(load(part, numbers[2].base, at).real == rows[row][4 + at]);
  }
  free_buffers();
}

static void check_inlining(syn_dtype dtype) {
  syn_draft *draft = (syn_draft *)new_buffer(syn_draft_bytes(1));
  syn_tensor recorder;
  syn_draft_open(draft, LIST(32), &recorder);
  syn_recorder_in(&recorder)->chain_kernels = syn_chain_kernels;
  syn_tensor factor = new_tensor(dtype, LIST(32), ROW_MAJOR, any_term);
  factor.offset = syn_draft_load(draft, &factor, 0, 0, NULL, 0);
  const syn_elementwise op = {"chain", syn_chain_kernels, SYN_GIVES_FLOAT};
  CHECK_OK(syn_apply(&op, (const syn_tensor *[]){&factor, &factor}, 2, &recorder));
  CHECK(draft->values[syn_draft_latest(draft)].source == SYN_INSTRUCTION);
  free_buffers();
}

static double activated(syn_activation activation, double x) {
  if (activation == SYN_ACTIVATION_SILU) return x / (1 + exp(-x));
  if (activation == SYN_ACTIVATION_GELU) return x * erfc(-x / sqrt(2)) / 2;
  return x * (1 + tanh(0.7978845608028654 * (x + 0.044715 * x * x * x))) / 2;
}

static value any_activation_input(syn_dtype dtype) {
  return (value){.real = 8 * any_fraction(dtype).real};
}

static void check_slope(syn_activation activation, syn_dtype dtype) {
  const syn_tensor x = new_tensor(dtype, LIST(500), STRIDED, any_activation_input);
  syn_tensor out = new_tensor(SYN_FP32, LIST(500), ROW_MAJOR, any_term);
  CHECK_OK(syn_activation_slope(activation, &x, &out));
  for (int32_t i = 0; i < syn_size(&x); i++) {
    const double at = element(&x, i).real, step = 1e-5;
    const double rise = activated(activation, at + step) - activated(activation, at - step);
    CHECK(fabs(element(&out, i).real - rise / (2 * step)) < 5e-7);
  }
  free_buffers();
}

static void check_refusals(void) {
  const syn_tensor x = new_tensor(SYN_FP32, LIST(3), ROW_MAJOR, any_term),
                   wide = new_tensor(SYN_FP64, LIST(2), ROW_MAJOR, any_term);
  syn_tensor out = {0};
  CHECK(syn_chain(&x, &wide, &out) == SYN_ERROR_SHAPE);
  CHECK(syn_activation_slope(SYN_ACTIVATION_RELU, &x, &out) == SYN_ERROR_ARGUMENT);
  CHECK(syn_activation_slope(SYN_ACTIVATION_SILU, &wide, &out) == SYN_ERROR_DTYPE);
  free_buffers();
}

void test_modules_chain(void) {
  static const syn_dtype reals[] = {SYN_FP32, SYN_FP64};
  static const syn_activation smooth[] = {SYN_ACTIVATION_SILU, SYN_ACTIVATION_GELU,
                                          SYN_ACTIVATION_GELU_TANH};
  EACH(syn_dtype, dtype, reals) {
    EACH_LAYOUT(order) check_reals(*dtype, order);
    check_complexes(*dtype);
    check_inlining(*dtype);
  }
  check_reals(SYN_FP16, ROW_MAJOR);
  EACH(syn_activation, activation, smooth) {
    check_slope(*activation, SYN_FP32);
    check_slope(*activation, SYN_BF16);
  }
  check_refusals();
}
