// Convolution with 3x3 filters in 16 products for each square of 2x2 outputs, in place of 36.
// A task transforms a block of squares, and then one panel of filters after another, so that
// neither is ever stored whole. Each term of the two is then a matrix product over the channels.
#include "modules/nn/compute/conv.h"

#include "base/error.h"
#include "compute/gemm_plan.h"
#include "compute/scratch.h"
#include "compute/span.h"
#include "modules/nn/kernels/activations.h"
#include "modules/nn/kernels/winograd.h"
#include <stdatomic.h>

enum {
  BLOCK_SQUARES = 64,  // enough to repay the filters' transform, within the second-level cache
  BLOCK_FILTERS = 160, // whose sums wait for more channels, within 1 MB of scratch space in all
  FEWEST_CHANNELS = 8, // so that the filters of plain image processing stay direct
  LINE = SYN_CACHE_LINE / 4,
};

typedef struct winograd_job {
  const syn_conv_call *call;
  const syn_gemm_kernels *kernels;
  syn_converter converter; // of the weights
  syn_partition partition; // groups, by filters, by squares
  ptrdiff_t channels, block_depth;
  bool is_deep; // with more than one block of channels
  // In floats.
  ptrdiff_t tile_cols, tile_step, pixels_step, sums_step;
  atomic_bool *is_spoilt; // by a result that is not finite
} winograd_job;

typedef struct workspace {
  float panels[SYN_TERMS / SYN_TERMS_IN_ROW * SYN_TERM_PANEL_STEP];
  float widened[9 * SYN_TERM_DEPTH];
  float squares[4 * BLOCK_SQUARES];
  int32_t sources[BLOCK_SQUARES];
  syn_square_place targets[BLOCK_SQUARES];
  _Alignas(SYN_CACHE_LINE) float blocks[]; // the terms of the pixels, and then those of the sums
} workspace;

// A panel of filters, numbered across the groups, by a block of squares and of channels.
typedef struct block {
  ptrdiff_t filter, rows, cols, k, depth;
  float *sums;
} block;

static ptrdiff_t count_squares(const syn_tensor *out) {
  return out->shape[0] * syn_ceil_div(out->shape[2], 2) * syn_ceil_div(out->shape[3], 2);
}

// Whether the image must be copied, although the direct path would read it as it lies.
static bool needs_own_copy(const syn_conv_call *call) {
  const syn_tensor *x = call->x;
  const int32_t *padding = call->options->padding;
  return !padding[0] && !padding[1] && (x->shape[2] % 2 || x->shape[3] % 2 || x->strides[3] != 1);
}

// The times are for one group, in multiply-adds of the product, and err towards the direct path.
static bool is_faster(const syn_conv_call *call, ptrdiff_t tile_cols) {
  const int32_t *sizes = call->out->shape;
  const ptrdiff_t squares = count_squares(call->out), rows = sizes[1] / call->options->groups;
  const double channels = call->weight->shape[1], filters = (double)rows;
  const double patches = sizes[0] * (double)syn_ceil_div(sizes[2] * sizes[3], tile_cols);
  const double direct = patches * (double)tile_cols * 9 * channels * (filters + 4);
  const double each_pixel = needs_own_copy(call) ? 45 : 25;
  const double each_square = (SYN_TERMS * filters + 4 * each_pixel) * channels + 150 * filters;
  const double each_block = 70 * channels * filters + 300 * filters + 3000;
  const double winograd =
      (double)syn_ceil_div(squares, tile_cols) * (double)tile_cols * each_square +
      (double)syn_ceil_div(squares, BLOCK_SQUARES) * each_block;
  return 1.1 * winograd < direct;
}

bool syn_suits_winograd(const syn_conv_call *call) {
  const int32_t *sizes = call->weight->shape;
  for (int i = 0; i < 2; i++)
    if (sizes[2 + i] != 3 || call->options->stride[i] != 1 || call->options->dilation[i] != 1)
      return false;
  // The choice shows in the last bits, so it is made for every host's tiles at once.
  return sizes[1] >= FEWEST_CHANNELS && is_faster(call, 8) && is_faster(call, 16);
}

// Squares are numbered along rows, and on through the batch. The last one fills up its tile.
static void find_places(const winograd_job *job, workspace *space, syn_part part) {
  const syn_tensor *x = job->call->x, *out = job->call->out;
  const ptrdiff_t height = out->shape[2], width = out->shape[3];
  const ptrdiff_t down = syn_ceil_div(height, 2), across = syn_ceil_div(width, 2);
  for (ptrdiff_t i = 0; i < syn_round_up(part.cols, job->tile_cols); i++) {
    const ptrdiff_t square = part.col + syn_min(i, part.cols - 1), image = square / across / down;
    const ptrdiff_t row = square / across % down * 2, col = square % across * 2;
    const ptrdiff_t top = image * out->strides[0] + row * width + col;
    space->sources[i] = (int32_t)(image * x->strides[0] + row * x->strides[2] + col);
    space->targets[i] = (syn_square_place){
        (int32_t)top, (int32_t)(row + 1 < height ? top + width : top), col + 1 == width};
  }
}

static void transform_pixels(const winograd_job *job, workspace *space, ptrdiff_t group, block at) {
  const syn_tensor *x = job->call->x;
  const syn_pixels_run run = {syn_round_up(at.cols, job->tile_cols),
                              space->sources,
                              x->strides[2],
                              job->tile_cols,
                              job->tile_step,
                              job->pixels_step};
  const float *planes = (const float *)syn_data(x) + (group * job->channels + at.k) * x->strides[1];
  for (ptrdiff_t k = 0; k < at.depth; k++)
    syn_transform_pixels(&run, space->blocks + k * job->tile_cols, planes + k * x->strides[1]);
}

static void transform_filters(const winograd_job *job, workspace *space, block at) {
  const ptrdiff_t bytes = 9 * (ptrdiff_t)job->converter.sizes[0], step = job->channels * bytes;
  const char *first = (const char *)syn_data(job->call->weight) + at.filter * step + at.k * bytes;
  syn_fetch_filters(first, step, at.rows, at.depth * bytes);
  for (ptrdiff_t row = 0; row < at.rows; row++) {
    const void *filter = first + row * step;
    if (job->converter.hops) {
      syn_convert_2d(&job->converter, (syn_window){(char *)space->widened, 0, 4},
                     (syn_window){(char *)filter, 0, job->converter.sizes[0]}, 1, 9 * at.depth);
      filter = space->widened;
    }
    syn_transform_filter(space->panels + row * SYN_TERM_ROW_STEP, filter, at.depth);
  }
}

static void multiply_terms(const winograd_job *job, const workspace *space, block at) {
  syn_tile_run run = {at.depth,
                      syn_ceil_div(at.cols, job->tile_cols),
                      .b_row_step = 4 * job->tile_cols,
                      .b_tile_step = 4 * job->tile_step,
                      .c_row_step = 4 * job->sums_step * SYN_TERMS,
                      .accumulates = at.k > 0};
  for (ptrdiff_t term = 0; term < SYN_TERMS; term++) {
    run.a = (const char *)(space->panels + syn_term_panel(term));
    run.b = (const char *)(space->blocks + term * job->pixels_step);
    run.c = (char *)(at.sums + term * job->sums_step);
    job->kernels->tile[at.rows - 1](&run);
  }
}

static void finish(const winograd_job *job, workspace *space, block at) {
  const syn_conv_call *call = job->call;
  const ptrdiff_t count = syn_round_up(at.cols, 4);
  for (ptrdiff_t row = 0; row < at.rows; row++) {
    const ptrdiff_t filter = at.filter + row;
    if (!syn_transform_sums(space->squares, at.sums + row * SYN_TERMS * job->sums_step,
                            job->sums_step, count, call->bias[filter]))
      *job->is_spoilt = true;
    syn_activate_span(syn_activation_kernel(call->options->activation), space->squares, 4 * count);
    syn_place_squares((float *)syn_data(call->out) + filter * call->out->strides[1], space->squares,
                      space->targets, at.cols);
  }
}

static void run_part(const void *context, ptrdiff_t task, char *scratch) {
  const winograd_job *job = context;
  const syn_part part = syn_partition_get(&job->partition, task);
  workspace *space = (workspace *)scratch;
  float *sums = space->blocks + SYN_TERMS * job->pixels_step;
  find_places(job, space, part);
  for (block at = {.cols = part.cols}; at.k < job->channels && !*job->is_spoilt; at.k += at.depth) {
    at.depth = syn_even_blocks(job->channels - at.k, SYN_TERM_DEPTH, 1); // so the last is not tiny
    transform_pixels(job, space, part.batch, at);
    for (ptrdiff_t row = 0; row < part.rows; row += at.rows) {
      at.filter = part.batch * job->partition.rows + part.row + row;
      at.rows = syn_min(job->kernels->tile_rows, part.rows - row);
      at.sums = sums + (job->is_deep ? row * SYN_TERMS * job->sums_step : 0);
      transform_filters(job, space, at);
      multiply_terms(job, space, at);
      if (at.k + at.depth == job->channels) finish(job, space, at);
    }
  }
}

// Cuts the work into blocks, and the filters further if there are too few of those for the threads.
static syn_partition cut_up(const winograd_job *job, int threads) {
  const ptrdiff_t groups = job->call->options->groups;
  syn_partition cut = {groups, job->call->out->shape[1] / groups, count_squares(job->call->out),
                       job->kernels->tile_rows, job->tile_cols};
  cut.col_parts = syn_ceil_div(cut.cols, BLOCK_SQUARES);
  cut.row_parts = job->is_deep ? syn_ceil_div(cut.rows, BLOCK_FILTERS) : 1;
  const ptrdiff_t blocks = groups * cut.col_parts, panels = syn_ceil_div(cut.rows, cut.row_unit);
  while (cut.row_parts < panels && blocks * cut.row_parts < 4 * (ptrdiff_t)threads &&
         blocks * cut.row_parts % threads)
    cut.row_parts++;
  return cut;
}

syn_status syn_run_winograd_conv(const syn_conv_call *call) {
  atomic_bool is_spoilt = false;
  winograd_job job = {call, syn_float_kernels(), .channels = call->weight->shape[1],
                      .is_spoilt = &is_spoilt};
  syn_converter_init(&job.converter, call->weight->dtype, SYN_FP32);
  job.block_depth = syn_even_blocks(job.channels, SYN_TERM_DEPTH, 1);
  job.is_deep = job.block_depth < job.channels;
  job.tile_cols = job.kernels->tile_bytes / 4;
  const syn_work work = (syn_work)syn_size(call->out) * job.channels / 5;
  const syn_partition cut = job.partition = cut_up(&job, syn_workers_for(work));
  const ptrdiff_t tiles = syn_ceil_div(syn_ceil_div(cut.cols, cut.col_unit), cut.col_parts);
  const ptrdiff_t panels =
      job.is_deep ? syn_ceil_div(syn_ceil_div(cut.rows, cut.row_unit), cut.row_parts) : 1;
  // The odd cache lines keep the tiles and the terms out of each other's cache sets.
  job.tile_step = job.block_depth * job.tile_cols + LINE;
  job.pixels_step = tiles * job.tile_step;
  job.sums_step = tiles * job.tile_cols;
  const ptrdiff_t floats = SYN_TERMS * (job.pixels_step + panels * cut.row_unit * job.sums_step);
  SYN_TRY(syn_run_tasks(cut.batches * cut.row_parts * cut.col_parts, work,
                        (int64_t)sizeof(workspace) + 4 * (int64_t)floats, run_part, &job));
  // The transforms turn an infinity into NaN, and can overflow where the plain sums do not.
  return is_spoilt ? syn_run_conv(call) : SYN_OK;
}
