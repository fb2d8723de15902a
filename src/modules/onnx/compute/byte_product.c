#include "modules/onnx/compute/byte_product.h"

#include "base/error.h"
#include "compute/copy.h"
#include "compute/partition.h"
#include "compute/scratch.h"
#include "compute/temporary.h"
#include "kernels/floats.h"

enum {
  STRIP = 32,         // columns that are finished and written together
  PASS_ROWS = 128,    // that pass each panel, from the second-level cache
  BLOCK_DEPTH = 1024, // of a panel, which stays in the first-level cache even when widened
  SPAN_ROWS = 4,      // from here on, spans repay working out their starts
};

typedef struct workspace {
  int32_t sums[STRIP / SYN_BYTE_COLS][PASS_ROWS * SYN_BYTE_COLS];
  int32_t results[PASS_ROWS * STRIP];
  char staged[2 * SYN_BYTE_COLS * BLOCK_DEPTH];
} workspace;

typedef struct byte_job {
  const syn_byte_product *product;
  syn_byte_kernel *kernel;
  const char *a;   // as the kernel reads it
  ptrdiff_t width; // of its elements
  int32_t center;  // what it has less than the product's A, with what the kernel takes off
  syn_partition partition;
} byte_job;

void syn_flip_bytes(uint8_t *to, const uint8_t *from, ptrdiff_t count) {
  ptrdiff_t i = 0;
  for (const v128_t top = syn_held(0x80808080); i + SYN_VECTOR <= count; i += SYN_VECTOR)
    wasm_v128_store(to + i, wasm_v128_load(from + i) ^ top);
  for (; i < count; i++) to[i] = from[i] ^ 0x80;
}

static void widen(char *wide, const char *codes, ptrdiff_t depth, const int16_t *zeros) {
  const v128_t zero[] = {wasm_v128_load(zeros), wasm_v128_load(zeros + 8)};
  for (const char *end = codes + depth * SYN_BYTE_COLS; codes != end;
       codes += SYN_BYTE_STEP, wide += 2 * SYN_BYTE_STEP) {
    SYN_UNROLL for (ptrdiff_t half = 0; half < 2; half++) {
      const char *from = codes + half * SYN_VECTOR;
      const v128_t low = wasm_i16x8_load8x8(from), high = wasm_i16x8_load8x8(from + 8);
      const v128_t later = wasm_i32x4_shuffle(low, high, 1, 3, 5, 7);
      char *to = wide + half * SYN_VECTOR;
      wasm_v128_store(to, wasm_i16x8_sub(syn_low_words(low, high), zero[half]));
      wasm_v128_store(to + SYN_BYTE_STEP, wasm_i16x8_sub(later, zero[half]));
    }
  }
}

static void add_outliers(const syn_byte_product *product, const syn_byte_panel *facts,
                         const uint8_t *a, ptrdiff_t rows, uint32_t *sums) {
  const syn_outlier *outlier = syn_outliers(product->weights) + facts->first_outlier;
  const ptrdiff_t padded = syn_padded_depth(product->weights), row_step = product->row_step;
  const int32_t zero = product->zero;
  for (const syn_outlier *end = outlier + facts->outliers; outlier != end; outlier++) {
    const ptrdiff_t place = outlier->chunk * SYN_BYTE_CHUNK + (outlier->rest >> 3 & 15);
    const uint8_t *column = a + product->tap_offsets[place / padded] + place % padded;
    const int32_t value = outlier->rest >> 7;
    uint32_t *sum = sums + (outlier->rest & 7);
    for (ptrdiff_t row = 0; row < rows; row++)
      sum[row * SYN_BYTE_COLS] += (uint32_t)((column[row * row_step] - zero) * value);
  }
}

static void sum_panel(const byte_job *job, syn_part strip, ptrdiff_t panel, int32_t *sums,
                      char *staged) {
  const syn_byte_product *product = job->product;
  const syn_byte_weights *weights = product->weights;
  const syn_byte_panel *facts = syn_byte_panels(weights) + panel;
  const ptrdiff_t first = strip.batch * product->line_step + strip.row * product->row_step;
  const ptrdiff_t padded = syn_padded_depth(weights), width = job->width;
  const v128_t shift = wasm_i32x4_splat(job->center - product->zero);
  const v128_t low = wasm_i32x4_mul(shift, wasm_v128_load(facts->totals));
  const v128_t high = wasm_i32x4_mul(shift, wasm_v128_load(facts->totals + 4));
  for (int32_t *row = sums; row != sums + strip.rows * SYN_BYTE_COLS; row += SYN_BYTE_COLS) {
    wasm_v128_store(row, low);
    wasm_v128_store(row + 4, high);
  }
  const char *codes = syn_byte_codes(weights, panel);
  for (ptrdiff_t tap = 0; tap < weights->taps; tap++) {
    for (ptrdiff_t k = 0; k < padded; k += BLOCK_DEPTH) {
      const ptrdiff_t depth = syn_min(BLOCK_DEPTH, padded - k);
      if (width == 2) widen(staged, codes, depth, facts->zeros);
      job->kernel(&(syn_byte_run){strip.rows, product->row_step * width, depth * width,
                                  job->a + (first + product->tap_offsets[tap] + k) * width,
                                  width == 2 ? staged : codes, sums, weights->span, staged});
      codes += depth * SYN_BYTE_COLS;
    }
  }
  if (facts->outliers)
    add_outliers(product, facts, product->a + first, strip.rows, (uint32_t *)sums);
}

// Sets `values` to a strip's part of `all`, or to `absent` if that is NULL.
static void read_columns(syn_f32 *values, const void *all, syn_part strip, float absent) {
  SYN_UNROLL for (ptrdiff_t i = 0; i < STRIP / 4; i++) values[i] = SYN_F32(absent);
  if (all) syn_copy_bytes(values, (const float *)all + strip.col, 4 * strip.cols);
}

// Writes rows of a whole strip's width.
static void finish(const syn_byte_product *product, syn_part strip, const workspace *space,
                   syn_window out) {
  syn_f32 offsets[STRIP / 4], scales[STRIP / 4], bias[STRIP / 4];
  read_columns(offsets, product->offsets, strip, 0);
  read_columns(scales, product->scales, strip, 0);
  read_columns(bias, product->bias, strip, -0.0f);
  for (ptrdiff_t i = 0; i < STRIP / 4; i++) scales[i] *= product->scale;
  const bool is_scaled = product->scales;
  for (ptrdiff_t row = 0; row < strip.rows; row++) {
    const int32_t *sums = space->sums[0] + row * SYN_BYTE_COLS;
    SYN_UNROLL for (ptrdiff_t i = 0; i < STRIP / 4; i++) {
      const int32_t *four = sums + i / 2 * PASS_ROWS * SYN_BYTE_COLS + i % 2 * 4;
      v128_t sum = wasm_i32x4_add(wasm_v128_load(four), (v128_t)offsets[i]);
      if (is_scaled) sum = (v128_t)((syn_f32)wasm_f32x4_convert_i32x4(sum) * scales[i] + bias[i]);
      wasm_v128_store(out.data + row * out.row_step + i * SYN_VECTOR, sum);
    }
  }
}

static void run_strip(const byte_job *job, syn_part strip, workspace *space) {
  const syn_byte_product *product = job->product;
  for (ptrdiff_t i = 0; i * SYN_BYTE_COLS < strip.cols; i++)
    sum_panel(job, strip, strip.col / SYN_BYTE_COLS + i, space->sums[i], space->staged);
  syn_window out = syn_window_at(product->out, strip.row, strip.col);
  out.data += strip.batch * product->out_line_step;
  const syn_window results = {(char *)space->results, (ptrdiff_t)4 * STRIP, 4};
  const bool is_direct = strip.cols == STRIP && out.col_step == 4;
  finish(product, strip, space, is_direct ? out : results);
  if (!is_direct) syn_copy_2d(out, results, strip.rows, strip.cols, 4);
}

static void run_part(const void *context, ptrdiff_t task, char *scratch) {
  const byte_job *job = context;
  const syn_part part = syn_partition_get(&job->partition, task);
  const ptrdiff_t rows = syn_even_blocks(part.rows, PASS_ROWS, SYN_BYTE_ROWS);
  for (ptrdiff_t row = 0; row < part.rows; row += rows)
    for (ptrdiff_t col = 0; col < part.cols; col += STRIP)
      run_strip(job,
                (syn_part){part.batch, part.row + row, syn_min(rows, part.rows - row),
                           part.col + col, syn_min(STRIP, part.cols - col)},
                (workspace *)scratch);
}

// Picks the kernel. Where that needs A in another form, it is put in `staged`.
static syn_status prepare(byte_job *job, syn_byte_dot dot, syn_tensor *staged) {
  const syn_byte_product *product = job->product;
  const syn_byte_weights *weights = product->weights;
  const int32_t size = (int32_t)product->a_bytes;
  const bool saturates = dot == SYN_BYTE_DOT_SATURATING;
  if (dot == SYN_BYTE_DOT_NONE || weights->has_zeros || (saturates && !weights->span)) {
    const syn_tensor a = {
        .base = (void *)product->a, .dtype = SYN_UINT8, .rank = 1, .shape = {size}, .strides = {1}};
    SYN_TRY(syn_copy_as(&a, SYN_INT16, staged));
    *job = (byte_job){product, syn_byte_kernels.words, staged->base, 2, 0};
  } else if (dot == SYN_BYTE_DOT_SIGNED) {
    SYN_TRY(syn_new_tensor(&size, 1, SYN_INT8, staged));
    syn_flip_bytes(staged->base, product->a, size);
    *job = (byte_job){product, syn_byte_kernels.bytes, staged->base, 1, 128};
  } else if (saturates && product->rows >= SPAN_ROWS) {
    *job = (byte_job){product, syn_byte_kernels.spans, (const char *)product->a, 1, 128};
  } else {
    *job = (byte_job){product, syn_byte_kernels.bytes, (const char *)product->a, 1, 0};
  }
  return SYN_OK;
}

syn_status syn_multiply_bytes_with(const syn_byte_product *product, syn_byte_dot dot) {
  const syn_byte_weights *weights = product->weights;
  if (!product->lines || !product->rows || !weights->cols) return SYN_OK;
  byte_job job = {product};
  syn_tensor staged = {0};
  SYN_TRY(prepare(&job, dot, &staged));
  job.partition =
      (syn_partition){product->lines, product->rows, weights->cols, SYN_BYTE_ROWS, STRIP, 2, 2};
  const syn_work work = (syn_work)product->lines * (product->rows + 1) * weights->cols *
                        (weights->taps * weights->depth + 16) / 64;
  const syn_status status = syn_run_tasks(syn_partition_cut(&job.partition, syn_workers_for(work)),
                                          work, sizeof(workspace), run_part, &job);
  syn_release(&staged);
  return status;
}
