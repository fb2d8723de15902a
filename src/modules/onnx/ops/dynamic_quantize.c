#include "base/dtype.h"
#include "compute/copy.h"
#include "compute/temporary.h"
#include "kernels/floats.h"
#include "ops/arguments.h"
#include "parallel/parallel.h"
#include <synor/integer_product.h>

enum { BLOCK = 16, MOST_PARTS = 64, LEAST_PART = 4096 };

// Adding this rounds to even, and leaves the integer in the low bits.
#define SHIFTER 0x4b400000

typedef struct quantizing {
  const float *x;
  uint8_t *codes;
  ptrdiff_t count, part;
  syn_f32 (*ends)[2]; // the least and the greatest of each part, in some lane
  float scale;
  int32_t zero;
} quantizing;

// Skips NaN. The range always holds 0.
static void find_ends(const float *x, ptrdiff_t count, syn_f32 ends[2]) {
  syn_f32 least[4], most[4];
  SYN_FOUR(i) least[i] = most[i] = SYN_F32(0);
  for (; count >= BLOCK; count -= BLOCK, x += BLOCK) {
    SYN_FOUR(i) {
      least[i] = syn_smaller(syn_load(x + 4 * i), least[i]);
      most[i] = syn_larger(syn_load(x + 4 * i), most[i]);
    }
  }
  ends[0] = syn_smaller(syn_smaller(least[0], least[1]), syn_smaller(least[2], least[3]));
  ends[1] = syn_larger(syn_larger(most[0], most[1]), syn_larger(most[2], most[3]));
  for (ptrdiff_t i = 0; i < count; i++) {
    ends[0] = syn_smaller(SYN_F32(x[i]), ends[0]);
    ends[1] = syn_larger(SYN_F32(x[i]), ends[1]);
  }
}

// Narrowing saturates at both ends. The floor is for NaN, which becomes 0.
static void round_blocks(const quantizing *job, uint8_t *codes, const float *x, ptrdiff_t blocks) {
  const syn_f32 scale = SYN_F32(job->scale), floor = SYN_F32((float)-job->zero);
  const syn_f32 shifter = (syn_f32)syn_held(SHIFTER);
  const v128_t base = wasm_i32x4_splat(SHIFTER - job->zero);
  for (; blocks; blocks--, x += BLOCK, codes += BLOCK) {
    v128_t whole[4];
    SYN_FOUR(i) {
      const syn_f32 shifted = syn_larger(syn_load(x + 4 * i) / scale, floor) + shifter;
      whole[i] = wasm_i32x4_sub((v128_t)shifted, base);
    }
    wasm_v128_store(codes, wasm_u8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(whole[0], whole[1]),
                                                   wasm_i16x8_narrow_i32x4(whole[2], whole[3])));
  }
}

static void measure_parts(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const quantizing *job = context;
  (void)worker;
  for (ptrdiff_t i = begin; i < end; i++)
    find_ends(job->x + i * job->part, syn_min(job->part, job->count - i * job->part), job->ends[i]);
}

static void round_parts(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const quantizing *job = context;
  (void)worker;
  for (ptrdiff_t i = begin; i < end; i++) {
    const ptrdiff_t first = i * job->part, count = syn_min(job->part, job->count - first);
    const ptrdiff_t rest = count % BLOCK, last = first + count - rest;
    round_blocks(job, job->codes + first, job->x + first, count / BLOCK);
    if (!rest) continue;
    float x[BLOCK] = {0};
    uint8_t codes[BLOCK];
    memcpy(x, job->x + last, (size_t)rest * sizeof *x);
    round_blocks(job, codes, x, 1);
    memcpy(job->codes + last, codes, (size_t)rest);
  }
}

static void quantize(const syn_tensor *x, uint8_t *codes, float *scale, uint8_t *zero) {
  syn_f32 ends[MOST_PARTS][2], all[2];
  quantizing job = {syn_data(x), codes, syn_size(x), 0, ends};
  job.part = syn_round_up(syn_max(LEAST_PART, syn_ceil_div(job.count, MOST_PARTS)), BLOCK);
  const ptrdiff_t parts = syn_ceil_div(job.count, job.part);
  syn_parallel_for(parts, job.count / 12, measure_parts, &job);
  find_ends((const float *)ends, parts * 8, all);
  const float below = syn_lane_max(0 - all[0])[0], range = syn_lane_max(all[1])[0] + below;
  *scale = job.scale = range == 0 ? 1 : range / 255;
  // The zero point is the code of the range's negative part, in a range that starts at 0.
  uint8_t rounded[BLOCK];
  round_blocks(&job, rounded, (const float[BLOCK]){below}, 1);
  job.zero = *zero = rounded[0];
  syn_parallel_for(parts, job.count / 4, round_parts, &job);
}

syn_status syn_quantize_dynamically(const syn_tensor *x, syn_tensor *codes, syn_tensor *scale,
                                    syn_tensor *zero) {
  SYN_BEGIN("quantize_dynamically", TENSOR(x), RESULT(codes), RESULT(scale), RESULT(zero));
  SYN_TRY(syn_check_real(x->dtype));
  syn_tensor floats;
  SYN_TRY(syn_dense_as(x, SYN_FP32, &floats));
  *codes = *scale = *zero = (syn_tensor){0};
  syn_status status = syn_new_tensor(x->shape, x->rank, SYN_UINT8, codes);
  if (status == SYN_OK) status = syn_new_tensor(x->shape, 0, SYN_FP32, scale);
  if (status == SYN_OK) status = syn_new_tensor(x->shape, 0, SYN_UINT8, zero);
  if (status == SYN_OK) {
    quantize(&floats, codes->base, scale->base, zero->base);
  } else {
    syn_release(codes);
    syn_release(scale);
  }
  syn_release(&floats);
  return status;
}
