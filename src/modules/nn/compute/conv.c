#include "modules/nn/compute/conv.h"

#include "base/memory.h"
#include "compute/gemm.h"
#include "compute/temporary.h"
#include "modules/nn/kernels/activations.h"
#include "modules/nn/kernels/patches.h"

typedef struct patch_maker {
  syn_b_maker maker;
  const syn_conv_call *call;
  int32_t *taps;     // where each weight's input lies, from that of the first
  bool is_pointwise; // so that the image's planes are the rows of the product as they lie
} patch_maker;

static void pack_patches(const syn_b_maker *maker, const syn_b_block *block) {
  const patch_maker *job = (const patch_maker *)maker;
  const syn_tensor *x = job->call->x;
  const int32_t *stride = job->call->options->stride;
  const ptrdiff_t width = job->call->out->shape[3], tile_cols = block->tile_bytes / 4;
  const float *image = (const float *)block->batch;
  const ptrdiff_t whole = job->is_pointwise ? block->cols / tile_cols : 0;
  if (whole)
    syn_pack_rows(block->packed, block->tile_step,
                  (const char *)(image + job->taps[block->k] + block->col),
                  (ptrdiff_t)x->strides[1] * 4, block->depth, whole, block->tile_bytes);
  for (ptrdiff_t col = whole * tile_cols; col < syn_round_up(block->cols, tile_cols);
       col += SYN_PATCHES) {
    int32_t places[SYN_PATCHES];
    for (ptrdiff_t i = 0; i < SYN_PATCHES; i++) {
      const ptrdiff_t at = block->col + syn_min(col + i, block->cols - 1);
      places[i] = (int32_t)(at / width * stride[0] * x->strides[2] +
                            at % width * stride[1] * x->strides[3]);
    }
    float *tile = (float *)(block->packed + col / tile_cols * block->tile_step);
    syn_pack_patches(tile + col % tile_cols, tile_cols, image, job->taps + block->k, block->depth,
                     places);
  }
}

// `values` as [batches, groups, rows, cols], in row-major order.
static syn_tensor grouped(const void *values, syn_dtype dtype, int32_t batches, int32_t groups,
                          int32_t rows, int32_t cols) {
  return (syn_tensor){.base = (void *)values,
                      .dtype = dtype,
                      .rank = 4,
                      .shape = {batches, groups, rows, cols},
                      .strides = {groups * rows * cols, rows * cols, cols, 1}};
}

// Each image and group is a product of the filters with the patches, one patch to a column.
syn_status syn_run_conv(const syn_conv_call *call) {
  const syn_tensor *x = call->x, *out = call->out;
  const syn_conv_options *options = call->options;
  const int32_t *sizes = call->weight->shape, depth = sizes[1] * sizes[2] * sizes[3];
  const int32_t groups = options->groups, rows = sizes[0] / groups;
  const int32_t batches = out->shape[0], positions = out->shape[2] * out->shape[3];
  const syn_tensor filters =
      grouped(syn_data(call->weight), call->weight->dtype, 1, groups, rows, depth);
  const syn_tensor bias = grouped(call->bias, SYN_FP32, 1, groups, rows, 1);
  const syn_tensor planes = grouped(syn_data(out), SYN_FP32, batches, groups, rows, positions);
  const syn_tensor patches = {
      .base = syn_data(x),
      .dtype = SYN_FP32,
      .rank = 4,
      .shape = {batches, groups, 1, 1},
      .strides = {x->strides[0], groups > 1 ? sizes[1] * x->strides[1] : 0}};
  patch_maker job = {{pack_patches}, call};
  job.is_pointwise = depth == sizes[1] && positions == (int64_t)x->shape[2] * x->shape[3] &&
                     x->strides[3] == 1 && x->strides[2] == x->shape[3];
  syn_storage *storage;
  void *taps;
  SYN_TRY(syn_new_scratch(4 * (uint64_t)depth, &storage, &taps));
  int32_t *tap = job.taps = taps;
  for (int32_t channel = 0; channel < sizes[1]; channel++)
    for (int32_t row = 0; row < sizes[2]; row++)
      for (int32_t col = 0; col < sizes[3]; col++)
        *tap++ = channel * x->strides[1] + row * options->dilation[0] * x->strides[2] +
                 col * options->dilation[1] * x->strides[3];
  const syn_status status =
      syn_gemm(&(syn_product){&filters, &patches, &planes, SYN_FP32, 1, 0, &bias,
                              syn_activation_kernel(options->activation), &job.maker});
  syn_storage_release(storage);
  return status;
}
