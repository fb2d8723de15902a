#include "modules/nn/compute/pool.h"

#include "parallel/parallel.h"

typedef struct pool_job {
  const syn_tensor *x, *out;
  bool is_max;
} pool_job;

SYN_INLINE v128_t largest(const v128_t pixels[4]) {
  return wasm_f32x4_max(wasm_f32x4_max(pixels[0], pixels[1]), wasm_f32x4_max(pixels[2], pixels[3]));
}

SYN_INLINE syn_f32 scaled_sum(const v128_t pixels[4], float scale) {
  return ((syn_f32)pixels[0] * scale + (syn_f32)pixels[2] * scale) +
         ((syn_f32)pixels[1] * scale + (syn_f32)pixels[3] * scale);
}

// Dividing first would lose the bits of tiny pixels, so it is only for sums that overflow.
SYN_INLINE v128_t mean(const v128_t pixels[4]) {
  const syn_f32 sum = scaled_sum(pixels, 1);
  return (v128_t)SYN_SELECT(sum * 0 == 0, sum * 0.25f, scaled_sum(pixels, 0.25f));
}

// V8 optimises a function only between calls.
__attribute__((noinline)) static void pool_plane(const pool_job *job, ptrdiff_t plane) {
  const ptrdiff_t width = job->x->shape[3], rows = job->out->shape[2], cols = job->out->shape[3];
  const bool is_max = job->is_max;
  const float *in = (const float *)syn_data(job->x) + plane * job->x->shape[2] * width;
  float *out = (float *)syn_data(job->out) + plane * rows * cols;
  for (ptrdiff_t row = 0; row < rows; row++, in += 2 * width, out += cols) {
    for (ptrdiff_t col = 0; col < cols; col += 4) {
      const ptrdiff_t first = syn_min(col, cols - 2), second = syn_min(col + 2, cols - 2);
      v128_t pixels[4];
      syn_load_squares(in + 2 * first, in + 2 * second, width, pixels);
      const v128_t pooled = is_max ? largest(pixels) : mean(pixels);
      wasm_v128_store64_lane(out + first, pooled, 0);
      wasm_v128_store64_lane(out + second, pooled, 1);
    }
  }
}

static void pool_planes(const void *job, ptrdiff_t begin, ptrdiff_t end, int worker) {
  (void)worker;
  for (; begin < end; begin++) pool_plane(job, begin);
}

void syn_pool_squares(bool is_max, const syn_tensor *x, const syn_tensor *out) {
  const pool_job job = {x, out, is_max};
  syn_parallel_for(x->shape[0] * x->shape[1], syn_size(out), pool_planes, &job);
}
