#include "modules/onnx/compute/coded_linear.h"

#include "base/memory.h"
#include "compute/gemm.h"
#include "compute/temporary.h"
#include "parallel/parallel.h"

enum {
  FEW_TOKENS = 8, // up to here, dot products with the codes beat decoding them
  STRIP = 16,     // rows of weights that every token passes while they are in the cache
};

typedef struct dot_job {
  const syn_coded_matrix *weight;
  const syn_input_segment *inputs;
  ptrdiff_t tokens, segments;
  float *out;
} dot_job;

static void dot_strips(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const dot_job *job = context;
  const ptrdiff_t rows = job->weight->rows;
  (void)worker;
  for (ptrdiff_t row = begin * STRIP; row < end * STRIP; row += STRIP)
    for (ptrdiff_t token = 0; token < job->tokens; token++)
      syn_dot_coded_rows(job->out + token * rows, job->inputs + token * job->segments, job->weight,
                         row, syn_min(row + STRIP, rows));
}

static syn_status multiply_few(const syn_tensor *x, const syn_coded_matrix *weight, float *out) {
  const ptrdiff_t tokens = x->shape[0], length = x->shape[1];
  const ptrdiff_t segments = weight->blocks * weight->block_segments;
  syn_storage *storage;
  void *room;
  SYN_TRY(
      syn_new_scratch((uint64_t)(tokens * segments) * sizeof(syn_input_segment), &storage, &room));
  syn_input_segment *inputs = room;
  for (ptrdiff_t token = 0; token < tokens; token++)
    syn_round_segments(inputs + token * segments, segments,
                       (const float *)syn_data(x) + token * length, length, weight->bits);
  const dot_job job = {weight, inputs, tokens, segments, out};
  syn_parallel_for(syn_ceil_div(weight->rows, STRIP),
                   (syn_work)tokens * weight->rows * segments * 2, dot_strips, &job);
  syn_storage_release(storage);
  return SYN_OK;
}

typedef struct decoder {
  syn_b_maker maker;
  const syn_coded_matrix *weight;
} decoder;

// The block's depth of four rows of weights, which are four columns of a tile.
static void decode_rows(const syn_coded_matrix *weight, ptrdiff_t row, const syn_b_block *block,
                        char *to) {
  const ptrdiff_t step = block->tile_bytes, end = block->k + block->depth;
  for (ptrdiff_t k = block->k; k < end;) {
    const ptrdiff_t skipped = k % SYN_SEGMENT, count = syn_min(SYN_SEGMENT - skipped, end - k);
    if (count == SYN_SEGMENT) {
      syn_decode_segment(to, step, weight, row, k / SYN_SEGMENT);
    } else {
      v128_t whole[SYN_SEGMENT];
      syn_decode_segment((char *)whole, SYN_VECTOR, weight, row, k / SYN_SEGMENT);
      for (ptrdiff_t i = 0; i < count; i++) wasm_v128_store(to + i * step, whole[skipped + i]);
    }
    k += count;
    to += count * step;
  }
}

static void decode_block(const syn_b_maker *maker, const syn_b_block *block) {
  const ptrdiff_t tile_cols = block->tile_bytes / 4;
  for (ptrdiff_t col = 0; col < syn_round_up(block->cols, tile_cols); col += 4)
    decode_rows(((const decoder *)maker)->weight, block->col + col, block,
                block->packed + col / tile_cols * block->tile_step + col % tile_cols * 4);
}

syn_status syn_run_coded_linear(const syn_tensor *x, const syn_coded_matrix *weight,
                                const syn_tensor *out) {
  if (x->shape[0] <= FEW_TOKENS) return multiply_few(x, weight, syn_data(out));
  const decoder job = {{decode_block}, weight};
  const syn_tensor one_batch = {
      .base = weight->codes.data, .dtype = SYN_FP32, .rank = 2, .shape = {1, 1}};
  return syn_gemm(&(syn_product){x, &one_batch, out, SYN_FP32, 1, 0, NULL, NULL, &job.maker});
}
