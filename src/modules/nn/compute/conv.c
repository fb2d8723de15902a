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
  const ptrdiff_t tile_cols = block->tile_bytes / 4;
  const float *image = (const float *)block->batch;
  const ptrdiff_t whole = job->is_pointwise ? block->cols / tile_cols : 0;
  if (whole)
    syn_pack_rows(block->packed, block->tile_step,
                  (const char *)(image + job->taps[block->k] + block->col),
                  (ptrdiff_t)x->strides[1] * 4, block->depth, whole, block->tile_bytes);
  syn_patch_walk walk = syn_walk_patches(x, job->call->out->shape + 2, job->call->options->stride,
                                         block->col + whole * tile_cols);
  char *tile = block->packed + whole * block->tile_step;
  for (ptrdiff_t col = whole * tile_cols, in_tile = 0; col < block->cols || in_tile;
       col += SYN_PATCHES) {
    int32_t places[SYN_PATCHES];
    syn_next_patches(&walk, block->cols - col, places);
    syn_pack_patches((float *)tile + in_tile, tile_cols, image, job->taps + block->k, block->depth,
                     places);
    in_tile += SYN_PATCHES;
    if (in_tile == tile_cols) in_tile = 0, tile += block->tile_step;
  }
}

// `values` as [1, groups, rows, cols], in row-major order.
static syn_tensor grouped(const void *values, syn_dtype dtype, int32_t groups, int32_t rows,
                          int32_t cols) {
  return (syn_tensor){.base = (void *)values,
                      .dtype = dtype,
                      .rank = 4,
                      .shape = {1, groups, rows, cols},
                      .strides = {0, rows * cols, cols, 1}};
}

// Each image and group is a product of the filters with the patches, one patch to a column.
syn_status syn_run_conv(const syn_conv_call *call) {
  const syn_tensor *x = call->x, *out = call->out;
  const syn_conv_options *options = call->options;
  const int32_t *sizes = call->weight->shape, depth = sizes[1] * sizes[2] * sizes[3];
  const int32_t groups = options->groups, rows = sizes[0] / groups;
  const int32_t batches = out->shape[0], positions = out->shape[2] * out->shape[3];
  const syn_tensor filters =
      grouped(syn_data(call->weight), call->weight->dtype, groups, rows, depth);
  const syn_tensor bias = grouped(call->bias, SYN_FP32, groups, rows, 1);
  const syn_tensor planes = {
      .base = syn_data(out),
      .dtype = SYN_FP32,
      .rank = 4,
      .shape = {batches, groups, rows, positions},
      .strides = {out->strides[0], rows * out->strides[1], out->strides[1], out->strides[3]}};
  const syn_tensor patches = {
      .base = syn_data(x),
      .dtype = SYN_FP32,
      .rank = 4,
      .shape = {batches, groups, 1, 1},
      .strides = {x->strides[0], groups > 1 ? sizes[1] * x->strides[1] : 0}};
  patch_maker job = {{pack_patches}, call};
  job.is_pointwise = depth == sizes[1] && positions == (int64_t)x->shape[2] * x->shape[3] &&
                     x->strides[3] == 1 && (x->shape[2] == 1 || x->strides[2] == x->shape[3]);
  syn_storage *storage;
  void *taps;
  SYN_TRY(syn_new_scratch(4 * (uint64_t)depth, &storage, &taps));
  job.taps = taps;
  syn_find_taps(taps, x, sizes + 1, options->dilation);
  const syn_status status =
      syn_gemm(&(syn_product){&filters, &patches, &planes, SYN_FP32, 1, 0, &bias,
                              syn_activation_kernel(options->activation), &job.maker});
  syn_storage_release(storage);
  return status;
}
