// A task transforms a stretch of every channel, and then one panel of filters after another, so
// that neither is ever stored whole. The pieces of a long filter count as further channels.
#include "modules/onnx/compute/vocoder.h"

#include "compute/gemm.h"
#include "compute/gemm_plan.h"
#include "compute/partition.h"
#include "compute/scratch.h"
#include "modules/onnx/kernels/vocoder.h"
#include <stdatomic.h>

enum {
  TERMS_BYTES = 1 << 18, // of a stretch, to fit the second-level cache
  FEWEST_TILES = 16,     // that repay the filters' transform
  MOST_TILES = 64,
  PANEL_DEPTH = 128, // so that the panels of all terms fit the first-level cache
  LINE = SYN_CACHE_LINE / 4,
};

typedef struct vocoder_job {
  const syn_vocoder_call *call;
  const syn_gemm_kernels *kernels;
  syn_partition partition; // stretches, by filters
  syn_signal_tiles tiles;
  ptrdiff_t pieces, stretches, quarter, reach; // the last, of a quarter's windows
  int32_t starts[MOST_TILES], slots[MOST_TILES];
  // Of the product's tiles, in floats.
  ptrdiff_t cols, tile_cols, tile_step, term_step;
  atomic_bool *is_spoilt;
} vocoder_job;

typedef struct workspace {
  float *panels, *terms, *sums, *line, *quarters;
} workspace;

// Four channels of one piece lie together, as syn_transform_taps has them.
static ptrdiff_t depth_of(const vocoder_job *job, ptrdiff_t channel, ptrdiff_t piece) {
  return (channel / 4 * job->pieces + piece) * 4 + channel % 4;
}

static void transform_stretch(const vocoder_job *job, const workspace *space, const float *x,
                              ptrdiff_t first) {
  const syn_vocoder_call *call = job->call;
  const ptrdiff_t start = first - call->taps / 2 * call->dilation;
  const ptrdiff_t size = 3 * job->quarter + job->reach;
  const ptrdiff_t begin = syn_max(start, 0), end = syn_min(start + size, call->length);
  syn_signal_tiles tiles = job->tiles;
  tiles.count = job->cols / 4;
  memset(space->line, 0, (size_t)size * 4);
  for (ptrdiff_t channel = 0; channel < call->channels; channel++, x += call->length) {
    syn_leak_samples(space->line + (begin - start), x + begin, end - begin, call->slope);
    syn_to_quarters(space->quarters, space->line, job->quarter, job->reach);
    for (ptrdiff_t piece = 0; piece < job->pieces; piece++)
      syn_transform_samples(&tiles, space->quarters + piece * tiles.taps * tiles.step,
                            space->terms + depth_of(job, channel, piece) * job->tile_cols,
                            job->slots, job->term_step);
  }
}

static void multiply_panel(const vocoder_job *job, const workspace *space, ptrdiff_t filter,
                           ptrdiff_t rows) {
  const syn_vocoder_call *call = job->call;
  const ptrdiff_t most = syn_even_blocks(call->channels, PANEL_DEPTH / job->pieces, 4);
  for (ptrdiff_t channel = 0; channel < call->channels; channel += most) {
    const ptrdiff_t channels = syn_min(most, call->channels - channel);
    for (ptrdiff_t row = 0; row < rows; row++)
      syn_transform_taps(space->panels + row * SYN_POINT_ROW_STEP,
                         call->weight + ((filter + row) * call->channels + channel) * call->taps,
                         channels, call->taps, job->tiles.taps);
    syn_tile_run run = {channels * job->pieces,
                        job->cols / job->tile_cols,
                        .b_row_step = 4 * job->tile_cols,
                        .b_tile_step = 4 * job->tile_step,
                        .c_row_step = 4 * SYN_POINTS * job->cols,
                        .accumulates = channel > 0};
    const float *terms = space->terms + depth_of(job, channel, 0) * job->tile_cols;
    for (ptrdiff_t term = 0; term < SYN_POINTS; term++) {
      run.a = (const char *)(space->panels + term * SYN_POINT_PANEL_STEP);
      run.b = (const char *)(terms + term * job->term_step);
      run.c = (char *)(space->sums + term * job->cols);
      job->kernels->tile[rows - 1](&run);
    }
  }
}

static workspace lay_out(const vocoder_job *job, float *scratch) {
  workspace space = {scratch, scratch + SYN_POINTS * SYN_POINT_PANEL_STEP};
  space.sums = space.terms + SYN_POINTS * job->term_step;
  space.quarters = space.sums + SYN_MAX_TILE_ROWS * SYN_POINTS * job->cols;
  space.line = space.quarters + 4 * job->reach;
  return space;
}

static int64_t scratch_bytes(const vocoder_job *job) {
  const int64_t of_term = SYN_POINT_PANEL_STEP + (int64_t)job->term_step +
                          SYN_MAX_TILE_ROWS * (int64_t)job->cols + job->reach;
  return 4 * of_term * SYN_POINTS;
}

static void run_part(const void *context, ptrdiff_t task, char *scratch) {
  const vocoder_job *job = context;
  const syn_vocoder_call *call = job->call;
  const syn_part part = syn_partition_get(&job->partition, task);
  const workspace space = lay_out(job, (float *)scratch);
  const ptrdiff_t batch = part.batch / job->stretches;
  const ptrdiff_t first = part.batch % job->stretches * 4 * job->quarter;
  transform_stretch(job, &space, call->x + batch * call->channels * call->length, first);
  const ptrdiff_t end = part.row + part.rows;
  for (ptrdiff_t filter = part.row, rows; filter < end; filter += rows) {
    rows = syn_min(job->kernels->tile_rows, end - filter);
    multiply_panel(job, &space, filter, rows);
    for (ptrdiff_t row = 0; row < rows; row++) {
      const ptrdiff_t at = (batch * call->filters + filter + row) * call->length + first;
      syn_transform_tile_sums(&job->tiles, space.quarters,
                              space.sums + row * SYN_POINTS * job->cols, job->cols);
      if (!syn_from_quarters(space.line, space.quarters, job->quarter)) *job->is_spoilt = true;
      syn_finish_line(call->out + at, space.line, call->bias ? call->bias[filter + row] : 0,
                      call->residual ? call->residual + at : NULL,
                      syn_min(4 * job->quarter, call->length - first));
    }
  }
}

// A group is one tile for each phase of the dilation. The cut shows in the last bits, so it depends
// on neither the host nor the threads.
static void cut_signal(vocoder_job *job) {
  const syn_vocoder_call *call = job->call;
  const ptrdiff_t dilation = call->dilation, taps = syn_ceil_div(call->taps, job->pieces);
  const ptrdiff_t group = (SYN_POINTS + 1 - taps) * dilation;
  const ptrdiff_t fitting = TERMS_BYTES / (SYN_POINTS * SYN_VECTOR) / call->channels / job->pieces;
  const ptrdiff_t most = syn_min(syn_max(fitting, FEWEST_TILES), MOST_TILES);
  // An odd count of tiles would leave half of the product's last tile idle.
  const ptrdiff_t unit = dilation % 2 && 2 * dilation <= most ? 2 : 1;
  const ptrdiff_t groups = syn_even_blocks(syn_ceil_div(call->length, 4 * group),
                                           syn_max(most / dilation / unit, 1) * unit, unit);
  job->quarter = groups * group;
  job->stretches = syn_ceil_div(call->length, 4 * job->quarter);
  job->reach = syn_round_up(job->quarter + (job->pieces * taps - 1) * dilation, 4);
  job->tiles = (syn_signal_tiles){groups * dilation, taps, 4 * dilation, job->starts};
  for (ptrdiff_t i = 0; i < job->tiles.count; i++)
    job->starts[i] = (int32_t)(4 * (i / dilation * group + i % dilation));
}

syn_status syn_run_vocoder_conv(const syn_vocoder_call *call, bool *is_finite) {
  atomic_bool is_spoilt = false;
  vocoder_job job = {call, syn_float_kernels(), .pieces = syn_ceil_div(call->taps, 5),
                     .is_spoilt = &is_spoilt};
  cut_signal(&job);
  job.tile_cols = job.kernels->tile_bytes / 4;
  job.cols = syn_round_up(4 * job.tiles.count, job.tile_cols);
  // The odd cache lines keep the tiles and the terms out of each other's cache sets.
  job.tile_step = call->channels * job.pieces * job.tile_cols + LINE;
  job.term_step = job.cols / job.tile_cols * job.tile_step;
  for (ptrdiff_t col = 0; col < job.cols; col += 4)
    job.slots[col / 4] = (int32_t)(col / job.tile_cols * job.tile_step + col % job.tile_cols);
  job.partition = (syn_partition){
      call->batches * job.stretches, call->filters, 1, job.kernels->tile_rows, 1, .extra_rows = 12};
  const syn_work work =
      (syn_work)call->batches * call->filters * call->length * call->channels * job.pieces / 12;
  const ptrdiff_t tasks = syn_partition_cut(&job.partition, syn_workers_for(work));
  const syn_status status = syn_run_tasks(tasks, work, scratch_bytes(&job), run_part, &job);
  *is_finite = !is_spoilt;
  return status;
}
