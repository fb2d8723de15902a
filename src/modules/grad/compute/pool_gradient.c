// Finds each window's largest pixel again, so that the forward pass need not keep its place.
#include "modules/grad/compute/windows.h"

#include "modules/nn/compute/pool.h"
#include "parallel/parallel.h"

enum { LANES = 4 };

typedef struct pool_job {
  const float *x, *gradient;
  float *out;
  const syn_pool_options *options;
  ptrdiff_t planes, height, width, rows, cols;
  bool has_squares;
} pool_job;

// Updates `top`, and tells in which lanes.
SYN_INLINE v128_t overtakes(v128_t pixels, v128_t *top) {
  const v128_t wins = wasm_v128_or(wasm_f32x4_gt(pixels, *top), wasm_f32x4_ne(pixels, pixels));
  *top = wasm_v128_bitselect(pixels, *top, wins);
  return wins;
}

// The lanes are neighbouring squares. V8 optimises a function only between calls.
__attribute__((noinline)) static void route_squares(const pool_job *job, ptrdiff_t plane) {
  const ptrdiff_t width = job->width, rows = job->rows, cols = job->cols;
  const float *in = job->x + plane * job->height * width,
              *gradient = job->gradient + plane * rows * cols;
  float *out = job->out + plane * job->height * width;
  for (ptrdiff_t row = 0; row < rows; row++, in += 2 * width, out += 2 * width, gradient += cols) {
    for (ptrdiff_t col = 0; col < cols; col += 4) {
      const ptrdiff_t first = syn_min(col, cols - 2), second = syn_min(col + 2, cols - 2);
      v128_t pixels[4], wins[4], shares[4];
      syn_load_squares(in + 2 * first, in + 2 * second, width, pixels);
      SYN_UNROLL for (ptrdiff_t i = 1; i < 4; i++) wins[i] = overtakes(pixels[i], pixels);
      shares[0] =
          wasm_v128_load64_lane(gradient + second, wasm_v128_load64_zero(gradient + first), 1);
      SYN_UNROLL for (ptrdiff_t i = 3; i > 0; i--) {
        shares[i] = wasm_v128_and(shares[0], wins[i]);
        shares[0] = wasm_v128_andnot(shares[0], wins[i]);
      }
      SYN_UNROLL for (ptrdiff_t i = 0; i < 2; i++) {
        wasm_v128_store(out + i * width + 2 * first,
                        syn_zip_low(shares[2 * i], shares[2 * i + 1], 4));
        wasm_v128_store(out + i * width + 2 * second,
                        syn_zip_high(shares[2 * i], shares[2 * i + 1], 4));
      }
    }
  }
}

typedef struct extent {
  ptrdiff_t begin, end;
} extent;

static extent window_of(const syn_pool_options *options, int axis, ptrdiff_t index,
                        ptrdiff_t size) {
  const ptrdiff_t start = index * options->stride[axis] - options->padding[axis];
  return (extent){syn_max(start, 0), syn_min(start + options->size[axis], size)};
}

// The lanes are planes, so all have the same borders.
__attribute__((noinline)) static void route_row(const pool_job *job, ptrdiff_t plane,
                                                ptrdiff_t count, ptrdiff_t row) {
  const ptrdiff_t width = job->width, area = job->height * width;
  const extent down = window_of(job->options, 0, row, job->height);
  const float *in[LANES];
  SYN_FOUR(i) in[i] = job->x + (plane + syn_min(i, count - 1)) * area;
  for (ptrdiff_t col = 0; col < job->cols; col++) {
    const extent across = window_of(job->options, 1, col, width);
    v128_t top = wasm_f32x4_splat(-__builtin_inff());
    v128_t places = wasm_i32x4_splat((int32_t)(down.begin * width + across.begin));
    for (ptrdiff_t line = down.begin * width; line < down.end * width; line += width) {
      for (ptrdiff_t at = line + across.begin; at < line + across.end; at++) {
        const v128_t wins =
            overtakes(wasm_f32x4_make(in[0][at], in[1][at], in[2][at], in[3][at]), &top);
        places = wasm_v128_bitselect(wasm_i32x4_splat((int32_t)at), places, wins);
      }
    }
    int32_t found[LANES];
    wasm_v128_store(found, places);
    for (ptrdiff_t i = 0; i < count; i++)
      job->out[(plane + i) * area + found[i]] +=
          job->gradient[((plane + i) * job->rows + row) * job->cols + col];
  }
}

static void route_planes(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  (void)worker;
  const pool_job *job = context;
  const ptrdiff_t area = job->height * job->width;
  for (ptrdiff_t plane = begin * LANES; plane < end * LANES; plane += LANES) {
    const ptrdiff_t count = syn_min(LANES, job->planes - plane);
    if (!job->has_squares || area != 4 * job->rows * job->cols)
      memset(job->out + plane * area, 0, (size_t)(count * area) * 4);
    if (job->has_squares)
      for (ptrdiff_t i = 0; i < count; i++) route_squares(job, plane + i);
    else
      for (ptrdiff_t row = 0; row < job->rows; row++) route_row(job, plane, count, row);
  }
}

void syn_run_max_pool_gradient(const syn_tensor *x, const syn_tensor *gradient,
                               const syn_pool_options *options, const syn_tensor *out) {
  const pool_job job = {syn_data(x),
                        syn_data(gradient),
                        syn_data(out),
                        options,
                        (ptrdiff_t)x->shape[0] * x->shape[1],
                        x->shape[2],
                        x->shape[3],
                        gradient->shape[2],
                        gradient->shape[3],
                        syn_has_squares(options, gradient->shape)};
  syn_parallel_for(syn_ceil_div(job.planes, LANES), syn_size(x) / 2, route_planes, &job);
}
