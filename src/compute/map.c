#include "compute/map.h"

#include "base/dtype.h"
#include "compute/convert.h"
#include "compute/copy.h"
#include "compute/span.h"
#include "compute/tiling.h"
#include "layout/strides.h"
#include "parallel/parallel.h"

enum {
  STAGE_BYTES = 8192,  // per operand, so that all of them stay in the first cache
  DIRECT_TILE = 32768, // elements, when nothing is staged
  LONG_ROW = 128,      // shorter rows are joined into one run
};

typedef enum access {
  IN_PLACE,
  STAGED,
  REPEATED, // one value per row, staged as a single block
} access;

typedef struct map_job {
  syn_map_kernel *kernel;
  syn_tiling tiling;
  bool joins_rows;
  syn_span_sizes span_sizes;
  ptrdiff_t sizes[SYN_MAX_OPERANDS]; // of the kernel's elements
  access access[SYN_MAX_OPERANDS];
  syn_converter converters[SYN_MAX_OPERANDS];
} map_job;

typedef struct stage {
  _Alignas(64) char bytes[STAGE_BYTES];
  // What `bytes` holds, so that a broadcast operand is not staged again for each tile.
  const char *source;
  ptrdiff_t rows, cols;
} stage;

// Where the kernel finds operand `i` of `tile`.
static syn_window stage_operand(const map_job *job, const syn_patch *tile, int i, stage *buffer) {
  const syn_window window = tile->windows[i];
  if (job->access[i] == IN_PLACE) return window;
  const bool repeats = job->access[i] == REPEATED;
  const bool is_one_row = i > 0 && window.row_step == 0 && (repeats || !job->joins_rows);
  const ptrdiff_t rows = is_one_row ? 1 : tile->rows, cols = repeats ? SYN_BLOCK : tile->cols;
  const syn_window staged = {buffer->bytes, is_one_row ? 0 : cols * job->sizes[i], job->sizes[i]};
  if (i == 0 || (buffer->source == window.data && buffer->rows >= rows && buffer->cols == cols))
    return staged;
  syn_convert_2d(&job->converters[i], staged, window, rows, cols);
  buffer->source = window.data;
  buffer->rows = rows;
  buffer->cols = cols;
  return staged;
}

static void map_tiles(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const map_job *job = context;
  const int operands = job->tiling.operands;
  stage buffers[SYN_MAX_OPERANDS];
  (void)worker;
  for (int i = 0; i < operands; i++) buffers[i].source = NULL;
  for (ptrdiff_t index = begin; index < end; index++) {
    syn_patch tile;
    syn_tiling_get(&job->tiling, index, &tile);
    const syn_window out = stage_operand(job, &tile, 0, &buffers[0]);
    syn_window in[SYN_MAX_INPUTS];
    syn_map_run run = {0};
    // Where rows are adjacent, a ragged one may run on into the next, which then overwrites that.
    bool runs_on = out.row_step == tile.cols * job->sizes[0] && tile.cols >= SYN_BLOCK;
    for (int i = 1; i < operands; i++) {
      in[i - 1] = stage_operand(job, &tile, i, &buffers[i]);
      if (job->access[i] == REPEATED) continue;
      run.step[i - 1] = SYN_BLOCK * job->sizes[i];
      runs_on &= in[i - 1].row_step == tile.cols * job->sizes[i] && in[i - 1].data != out.data;
    }
    const ptrdiff_t runs = job->joins_rows ? 1 : tile.rows;
    const ptrdiff_t count = job->joins_rows ? tile.rows * tile.cols : tile.cols;
    run.blocks = syn_ceil_div(count, SYN_BLOCK);
    for (ptrdiff_t row = 0; row < runs; row++) {
      run.out = out.data + row * out.row_step;
      for (int i = 0; i < operands - 1; i++) run.in[i] = in[i].data + row * in[i].row_step;
      if (runs_on && row + 1 < runs)
        job->kernel(&run);
      else
        syn_run_span(job->kernel, job->span_sizes, &run, count);
    }
    if (job->access[0] == STAGED)
      syn_convert_2d(&job->converters[0], tile.windows[0], out, tile.rows, tile.cols);
  }
}

static access choose_access(const map_job *job, int i) {
  const syn_loop_axis *cols = &job->tiling.loop.axes[0], *rows = &job->tiling.loop.axes[1];
  if (i > 0 && cols->step[i] == 0 && (!job->joins_rows || rows->step[i] == 0)) return REPEATED;
  if (job->converters[i].hops || cols->step[i] != job->sizes[i]) return STAGED;
  return job->joins_rows && rows->step[i] != cols->size * job->sizes[i] ? STAGED : IN_PLACE;
}

// The commonest call, and the one where set-up would cost more than the work.
static bool run_if_small_and_plain(const syn_map_call *call) {
  const ptrdiff_t count = syn_dense_size(call->operands[0]);
  if (count < 0 || count > DIRECT_TILE) return false;
  syn_map_run run = {0};
  syn_span_sizes sizes = {0};
  _Alignas(SYN_VECTOR) char repeated[SYN_MAX_INPUTS][SYN_BLOCK * SYN_MAX_WIDTH];
  for (int i = 0; i < call->count; i++) {
    const syn_tensor *operand = call->operands[i];
    const ptrdiff_t own_count = syn_dense_size(operand), size = syn_width(operand->dtype);
    if (operand->dtype != call->kernel_dtypes[i] || (own_count != count && own_count != 1))
      return false;
    char *data = (char *)operand->base + operand->offset * size;
    if (i == 0) {
      run.out = data;
      sizes.out = (uint8_t)size;
      continue;
    }
    sizes.in[i - 1] = (uint8_t)size;
    run.in[i - 1] = own_count == count ? data : repeated[i - 1];
    run.step[i - 1] = own_count == count ? SYN_BLOCK * size : 0;
    for (ptrdiff_t at = 0; own_count != count && at < SYN_BLOCK * size; at += SYN_VECTOR)
      wasm_v128_store(repeated[i - 1] + at, syn_load_splat(data, size));
  }
  syn_run_span(call->kernel, sizes, &run, count);
  return true;
}

void syn_map_apart(const syn_map_call *call) {
  if (run_if_small_and_plain(call) || !syn_size(call->operands[0])) return;
  map_job job;
  job.span_sizes = (syn_span_sizes){0};
  for (int i = 0; i < call->count; i++) {
    job.sizes[i] = syn_width(call->kernel_dtypes[i]);
    *(i ? &job.span_sizes.in[i - 1] : &job.span_sizes.out) = (uint8_t)job.sizes[i];
  }
  job.kernel = call->kernel;
  syn_tiling_init(&job.tiling, call->operands, call->count);
  const syn_loop_axis *axes = job.tiling.loop.axes;
  job.joins_rows = axes[0].size < LONG_ROW && axes[1].size > 1;
  ptrdiff_t capacity = DIRECT_TILE, moved = 0;
  for (int i = 0; i < call->count; i++) {
    const syn_dtype stored = call->operands[i]->dtype, computed = call->kernel_dtypes[i];
    syn_converter_init(&job.converters[i], i ? stored : computed, i ? computed : stored);
    job.access[i] = choose_access(&job, i);
    if (job.access[i] != REPEATED) moved += job.sizes[i];
    const ptrdiff_t fits = STAGE_BYTES / job.sizes[i];
    if (job.access[i] == STAGED) capacity = syn_min(capacity, fits);
    if (job.access[i] == REPEATED && axes[1].step[i])
      capacity = syn_min(capacity, fits / SYN_BLOCK * syn_min(axes[0].size, DIRECT_TILE));
  }
  const bool is_tall = job.tiling.is_transposing && !job.joins_rows;
  syn_parallel_for(syn_tiling_cut(&job.tiling, capacity, is_tall ? 8 : 1),
                   SYN_WORK_OF_BYTES((int64_t)syn_size(call->operands[0]) * moved), map_tiles,
                   &job);
}

syn_status syn_map(const syn_map_call *call) {
  const syn_tensor *out = call->operands[0];
  syn_map_call safe = *call;
  syn_tensor copies[SYN_MAX_INPUTS];
  int copied = 0;
  syn_status status = SYN_OK;
  for (int i = 1; i < call->count && status == SYN_OK; i++) {
    if (syn_same_places(call->operands[i], out)) continue;
    status = syn_apart_from(call->operands[i], out, &copies[copied]);
    safe.operands[i] = &copies[copied++];
  }
  if (status == SYN_OK) syn_map_apart(&safe);
  while (copied) syn_release(&copies[--copied]);
  return status;
}
