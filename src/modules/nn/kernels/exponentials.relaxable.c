// Each step is taken on four vectors in turn, which share one load of its constant and hide each
// other's latency.
#include "modules/nn/kernels/exponentials.h"

#include "kernels/floats.h"
#include "kernels/gemm_loops.h"
#include "modules/nn/kernels/relaxable.h"
#include <synor/nn.h>

// scripts/fit-polynomials.py makes the polynomials.
const syn_exp_constants syn_exp_table = {
    .log2_e = 1.44269504f,
    .minus_log2_e = -1.44269504f,
    .lowest = -127,
    .shifter = 0x1.8p23f + 127,
    .exp2 = {0.0013264727f, 0.009671513f, 0.055507336f, 0.24022242f, 0.693147f, 1},
    .nearest = 5.5f,
    .widest = 16,
    .middle = 10,
    .near_tail = {1.04347116e-07f, -2.6547382e-06f, 2.6322765e-05f, -9.9455625e-05f, -0.0003940387f,
                  0.007459899f, -0.05281334f, -0.4590906f, -1.1511197f, -1},
    .far_tail = {-1.16316234e-10f, 1.1885724e-09f, -1.1046038e-08f, 1.5923418e-07f, -2.1986668e-06f,
                 2.9952687e-05f, -0.00042948296f, -0.71453416f, -14.568469f, -76.79651f},
    .least_gated = -200,
    .cubic = 0.0713548163f,
    .linear = 1.59576912f};

typedef syn_f32 block[4];

SYN_INLINE syn_f32 constant(const float *p) {
  return (syn_f32)syn_splat_in_order((const char *)p, 4);
}

SYN_INLINE void load_block(block x, const float *p) {
  SYN_FOUR(i) x[i] = (syn_f32)syn_load_in_order((const char *)(p + 4 * i));
}

SYN_INLINE void polynomial(block sum, const block x, const float *coefficients, ptrdiff_t count) {
  sum[0] = sum[1] = sum[2] = sum[3] = constant(coefficients);
  SYN_UNROLL for (ptrdiff_t power = 1; power < count; power++) {
    const syn_f32 coefficient = constant(coefficients + power);
    SYN_FOUR(i) {
      sum[i] = syn_multiply_add(sum[i], x[i], coefficient);
      SYN_PIN(sum[i]);
    }
  }
}

// 2^x for x up to 0, keeping NaN. From -126.5 down the exponent field is 0, and so is the result.
SYN_INLINE void power_of_two(block x, const syn_exp_constants *c, bool may_underflow) {
  const syn_f32 lowest = may_underflow ? constant(&c->lowest) : SYN_F32(0),
                shifter = constant(&c->shifter);
  block shifted, rest;
  SYN_FOUR(i) {
    const syn_f32 clamped = may_underflow ? syn_larger(lowest, x[i]) : x[i];
    shifted[i] = clamped + shifter;
    rest[i] = clamped - (shifted[i] - shifter);
    SYN_PIN(rest[i]);
  }
  polynomial(x, rest, c->exp2, SYN_COUNT(c->exp2));
  SYN_FOUR(i) x[i] *= (syn_f32)((syn_u32)shifted[i] << 23);
}

static void decay(const syn_decay_run *run, const syn_exp_constants *c) {
  const float *in = run->in, *tops = run->tops;
  float *out = run->out, *sums = run->sums;
  const ptrdiff_t step = run->step;
  for (ptrdiff_t left = run->blocks; left; left--, in += step, out += step) {
    const syn_f32 log2_e = constant(&c->log2_e);
    block x;
    SYN_FOUR(i) x[i] = (syn_load(in + 4 * i) - syn_load(tops + 4 * i)) * log2_e;
    power_of_two(x, c, true);
    SYN_FOUR(i) syn_store(out + 4 * i, x[i]);
    SYN_FOUR(i) syn_store(sums + 4 * i, syn_load(sums + 4 * i) + x[i]);
  }
}

// (1 + tanh u) / 2 is the sigmoid of 2u.
SYN_INLINE syn_f32 gate_of(syn_f32 x, syn_activation kind, const syn_exp_constants *c) {
  return kind == SYN_ACTIVATION_GELU_TANH
             ? x * syn_multiply_add(x * x, constant(&c->cubic), constant(&c->linear))
             : x;
}

// The exponential of minus the gate's size neither overflows nor loses the small tail.
SYN_INLINE void gated_block(float *out, const float *in, syn_activation kind,
                            const syn_exp_constants *c) {
  block x, small;
  const syn_f32 minus_log2_e = constant(&c->minus_log2_e);
  SYN_FOUR(i) small[i] = syn_abs_f32(gate_of(syn_load(in + 4 * i), kind, c)) * minus_log2_e;
  power_of_two(small, c, true);
  load_block(x, in);
  const syn_f32 one = constant(&c->exp2[5]), least = constant(&c->least_gated);
  SYN_FOUR(i) {
    const syn_f32 share =
        syn_larger((syn_f32)((syn_u32)(x[i] > 0) & (syn_u32)one), small[i]) / (small[i] + one);
    // Minus infinity times a share of zero is to give zero.
    syn_store(out + 4 * i,
              kind == SYN_ACTIVATION_SIGMOID ? share : syn_larger(least, x[i]) * share);
  }
}

// x P(X < x) is relu(x) less |x| P(X > |x|), and the logarithm of that tail is nearly a parabola.
// Far out it has a polynomial of its own. The near values get the same bits either way.
SYN_INLINE void gelu_in_range(float *out, const float *in, block size, const syn_exp_constants *c,
                              bool reaches_far) {
  block x, tail;
  polynomial(tail, size, c->near_tail, SYN_COUNT(c->near_tail));
  if (reaches_far) {
    block far;
    SYN_FOUR(i) x[i] = size[i] - constant(&c->middle);
    polynomial(far, x, c->far_tail, SYN_COUNT(c->far_tail));
    SYN_FOUR(i) tail[i] = SYN_SELECT(size[i] > constant(&c->nearest), far[i], tail[i]);
  }
  power_of_two(tail, c, reaches_far);
  // Read again, as there are no registers to keep them in.
  load_block(x, in);
  SYN_FOUR(i)
  syn_store(out + 4 * i,
            syn_larger(SYN_F32(0), x[i]) - (reaches_far ? size[i] : syn_abs_f32(x[i])) * tail[i]);
}

SYN_INLINE void gelu_block(float *out, const float *in, const syn_exp_constants *c) {
  block size;
  SYN_FOUR(i) size[i] = syn_abs_f32(syn_load(in + 4 * i));
  // As integers, NaN is the largest.
  const v128_t most = wasm_i32x4_max(wasm_i32x4_max((v128_t)size[0], (v128_t)size[1]),
                                     wasm_i32x4_max((v128_t)size[2], (v128_t)size[3]));
  if (__builtin_expect(!SYN_ANY(wasm_i32x4_gt(most, (v128_t)constant(&c->nearest))), 1)) {
    gelu_in_range(out, in, size, c, false);
    return;
  }
  SYN_FOUR(i) size[i] = syn_smaller(constant(&c->widest), size[i]);
  gelu_in_range(out, in, size, c, true);
}

#define ACTIVATION(name, call)                                                                     \
  static void name(const syn_map_run *run, const syn_exp_constants *c) {                           \
    const float *in = (const float *)run->in[0];                                                   \
    const ptrdiff_t step = run->step[0] / 4;                                                       \
    for (float *out = (float *)run->out, *end = out + run->blocks * SYN_BLOCK; out != end;         \
         out += SYN_BLOCK, in += step)                                                             \
      call;                                                                                        \
  }
ACTIVATION(sigmoid, gated_block(out, in, SYN_ACTIVATION_SIGMOID, c))
ACTIVATION(silu, gated_block(out, in, SYN_ACTIVATION_SILU, c))
ACTIVATION(gelu_tanh, gated_block(out, in, SYN_ACTIVATION_GELU_TANH, c))
ACTIVATION(gelu, gelu_block(out, in, c))

const syn_exp_kernel_set syn_exponentials = {decay, sigmoid, silu, gelu, gelu_tanh};

syn_any_kernel *syn_relaxable_exp_kernel(int index) {
  SYN_PICK(decay);
  SYN_PICK(silu);
  SYN_PICK(gelu);
  return NULL;
}
