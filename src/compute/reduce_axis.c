#include "compute/reduce_axis.h"

#include "base/dtype.h"
#include "compute/convert.h"
#include "compute/panels.h"
#include "layout/loop.h"
#include "layout/strides.h"
#include "parallel/parallel.h"

enum {
  STAGE_BYTES = 16384,
  TOTALS_BYTES = 4096, // of one tile's totals; each level of halving keeps one such row
  PAIRWISE_LINE = 4096,
  PAIRWISE_ROWS = 16,
  FOLDED_ROWS = 32, // where the order does not matter
  SPLIT_LEVELS = 5, // of the tree, that threads share when there are too few tiles
  SHORT_LINE = 32,  // shorter lines are cheaper to transpose and fold
};

// A task reduces a tile: up to `tile_width` neighbouring totals, over the whole axis.
typedef struct reduce_job {
  const syn_reducer *reducer;
  const syn_maker *maker;
  syn_converter converter;
  syn_loop loop; // over the totals; operand 0 is the input and operand 1 the totals
  char *in, *totals;
  const char *centers;
  ptrdiff_t length, step; // of the reduced axis
  ptrdiff_t in_size, total_size;
  ptrdiff_t tile_width, leaf_length;
  bool by_lines, is_staged, has_short_lines;
  syn_work split_work; // of one tile, if its tree is shared among threads; else 0
} reduce_job;

typedef struct reduce_tile {
  const reduce_job *job;
  char *in, *stage;
  const char *centers;
  ptrdiff_t width;
  int worker;
} reduce_tile;

static void reduce_leaf(const reduce_tile *tile, syn_window across, ptrdiff_t first,
                        ptrdiff_t length, char *totals) {
  const reduce_job *job = tile->job;
  if (job->has_short_lines && tile->width >= 2 * SYN_BLOCK) {
    // The last rows are left to the fold, as a vector of theirs could reach past the tensor.
    const ptrdiff_t done = (tile->width - SYN_BLOCK) & -4;
    job->reducer->short_line(&(syn_reduce_run){totals, across.data, across.col_step, done, length});
    reduce_leaf(&(reduce_tile){job, NULL, tile->stage, NULL, tile->width - done},
                syn_window_at(across, 0, done), first, length, totals + done * job->total_size);
    return;
  }
  syn_window window = job->by_lines ? syn_window_transposed(across) : across;
  const ptrdiff_t rows = job->by_lines ? tile->width : length;
  const ptrdiff_t cols = job->by_lines ? length : tile->width, padded = syn_max(cols, SYN_BLOCK);
  if (job->is_staged || padded != cols) {
    const syn_window staged = {tile->stage, padded * job->in_size, job->in_size};
    if (padded != cols) memset(staged.data, 0, (size_t)(rows * staged.row_step));
    if (job->reducer->scale)
      syn_stage_rows(&job->converter, job->reducer->scale, staged, window, rows, cols);
    else
      syn_convert_2d(&job->converter, staged, window, rows, cols);
    window = staged;
  }
  const syn_reduce_run run = {totals, window.data,   window.row_step, rows,
                              padded, tile->centers, (int32_t)first};
  (job->by_lines ? job->reducer->line : job->reducer->fold)(&run);
}

static ptrdiff_t first_half(const reduce_job *job, ptrdiff_t length) {
  return syn_round_up(length / 2, job->by_lines ? SYN_BLOCK : 8);
}

// A fold reads a whole block, however narrow the tile.
SYN_INLINE void pad_totals(const reduce_tile *tile, char *totals) {
  if (tile->width >= SYN_BLOCK) return;
  SYN_UNROLL for (ptrdiff_t at = 0; at < SYN_BLOCK * 8; at += SYN_VECTOR) {
    wasm_v128_store(totals + at, wasm_i32x4_splat(0));
  }
}

SYN_INLINE void merge_halves(const reduce_tile *tile, const char *halves, char *totals) {
  const syn_reduce_run run = {.out = totals,
                              .in = halves,
                              .row_step = TOTALS_BYTES,
                              .rows = 2,
                              .cols = syn_max(tile->width, SYN_BLOCK)};
  tile->job->reducer->merge->fold(&run);
}

// Pairwise: reduces each half, then folds the two rows of totals.
static void reduce_range(const reduce_tile *tile, ptrdiff_t first, ptrdiff_t length, char *totals) {
  const reduce_job *job = tile->job;
  if (length <= job->leaf_length) {
    syn_window leaf = {tile->in + first * job->step, job->step, job->loop.axes[0].step[0]};
    if (job->maker) leaf = job->maker->make(job->maker, leaf, length, tile->width, tile->worker);
    reduce_leaf(tile, leaf, first, length, totals);
    return;
  }
  _Alignas(64) char halves[2][TOTALS_BYTES];
  const ptrdiff_t half = first_half(job, length);
  pad_totals(tile, halves[0]);
  pad_totals(tile, halves[1]);
  reduce_range(tile, first, half, halves[0]);
  reduce_range(tile, first + half, length - half, halves[1]);
  merge_halves(tile, halves[0], totals);
}

// The ranges at one level of reduce_range's tree, so that sharing them out changes no bit.
typedef struct tree_level {
  const reduce_tile *tile;
  ptrdiff_t count, starts[(1 << SPLIT_LEVELS) + 1];
  char (*totals)[TOTALS_BYTES];
} tree_level;

// Goes a level down, unless some range is a leaf.
static bool descend(tree_level *level) {
  const reduce_job *job = level->tile->job;
  ptrdiff_t *starts = level->starts;
  for (ptrdiff_t i = 0; i < level->count; i++)
    if (starts[i + 1] - starts[i] <= job->leaf_length) return false;
  for (ptrdiff_t i = level->count; i--;) {
    starts[2 * i + 2] = starts[i + 1];
    starts[2 * i + 1] = starts[i] + first_half(job, starts[2 * i + 2] - starts[i]);
  }
  level->count *= 2;
  return true;
}

static void reduce_branches(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const tree_level *level = context;
  _Alignas(64) char stage[STAGE_BYTES];
  reduce_tile tile = *level->tile;
  tile.stage = stage;
  tile.worker = worker;
  for (ptrdiff_t i = begin; i < end; i++) {
    pad_totals(&tile, level->totals[i]);
    reduce_range(&tile, level->starts[i], level->starts[i + 1] - level->starts[i],
                 level->totals[i]);
  }
}

// Not inlined, as only the calling thread needs this much stack.
__attribute__((noinline)) static void reduce_shared(const reduce_tile *tile, char *totals) {
  _Alignas(64) char branches[1 << SPLIT_LEVELS][TOTALS_BYTES];
  tree_level level = {tile, 1, {0, tile->job->length}, branches};
  const ptrdiff_t wanted = syn_min(4 * syn_worker_count(), 1 << SPLIT_LEVELS);
  while (level.count < wanted && descend(&level)) continue;
  syn_parallel_for(level.count, tile->job->split_work, reduce_branches, &level);
  const ptrdiff_t bytes = syn_max(tile->width, SYN_BLOCK) * tile->job->total_size;
  for (ptrdiff_t count = level.count / 2; count; count /= 2) {
    for (ptrdiff_t i = 0; i < count; i++) {
      merge_halves(tile, branches[2 * i], totals);
      syn_copy_bytes(branches[i], totals, bytes);
    }
  }
  syn_copy_bytes(totals, branches[0], bytes);
}

static void reduce_tiles(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const reduce_job *job = context;
  const syn_loop_axis *across = &job->loop.axes[0];
  const ptrdiff_t tiles_across = syn_ceil_div(across->size, job->tile_width);
  const ptrdiff_t in_size = job->in_size, total_size = job->total_size;
  _Alignas(64) char stage[STAGE_BYTES], totals[TOTALS_BYTES], centers[TOTALS_BYTES];
  if (job->centers) memset(centers, 0, SYN_BLOCK * 8);
  for (ptrdiff_t index = begin; index < end; index++) {
    const ptrdiff_t start = index % tiles_across * job->tile_width;
    ptrdiff_t offsets[SYN_MAX_OPERANDS];
    syn_loop_offsets(&job->loop, 1, index / tiles_across, offsets);
    const reduce_tile tile = {job,     job->in + offsets[0] + start * across->step[0], stage,
                              centers, syn_min(job->tile_width, across->size - start), worker};
    const ptrdiff_t at = offsets[1] + start * across->step[1];
    if (job->centers) {
      const syn_window spread = {(char *)job->centers + at / total_size * in_size, 0,
                                 across->step[1] / total_size * in_size};
      syn_copy_2d((syn_window){centers, 0, in_size}, spread, 1, tile.width, in_size);
    }
    // Kernels write whole blocks of adjacent totals.
    const bool is_in_place = across->step[1] == total_size && tile.width >= SYN_BLOCK;
    char *target = is_in_place ? job->totals + at : totals;
    if (syn_worker_count() > 1 && job->split_work)
      reduce_shared(&tile, target);
    else
      reduce_range(&tile, 0, job->length, target);
    if (is_in_place) continue;
    syn_copy_2d((syn_window){job->totals + at, 0, across->step[1]},
                (syn_window){totals, 0, total_size}, 1, tile.width, total_size);
  }
}

static void plan_tiles(reduce_job *job) {
  syn_loop *loop = &job->loop;
  for (int axis = 1; axis < loop->rank; axis++)
    if (loop->axes[0].size < SYN_BLOCK && loop->axes[axis].size > loop->axes[0].size &&
        job->length < SHORT_LINE)
      syn_loop_swap(loop, 0, axis);
  const syn_loop_axis *across = &loop->axes[0];
  const bool is_narrow = across->size < SYN_BLOCK;
  const bool lies_along = syn_abs(job->step) < syn_abs(across->step[0]);
  job->by_lines = job->length >= SHORT_LINE && (is_narrow || lies_along);
  const ptrdiff_t col_step = job->by_lines ? job->step : across->step[0];
  job->is_staged = job->converter.hops || job->reducer->scale || col_step != job->in_size;

  job->has_short_lines = job->reducer->short_line && !job->converter.hops &&
                         job->step == job->in_size && job->length >= 2 && job->length <= 4 &&
                         across->step[0] >= job->in_size;

  const ptrdiff_t staged = STAGE_BYTES / job->in_size;
  const bool is_pairwise = job->reducer->is_pairwise;
  ptrdiff_t width = TOTALS_BYTES / syn_max(job->in_size, job->total_size);
  if (job->by_lines) {
    // Interleaved lines are staged together, so that memory is read once.
    const ptrdiff_t together = lies_along ? 1 : across->size;
    job->leaf_length = is_pairwise ? PAIRWISE_LINE : SYN_MAX_LINE;
    if (job->is_staged)
      job->leaf_length = syn_min(job->leaf_length, staged / together & -SYN_BLOCK);
    const ptrdiff_t per_tile = job->is_staged ? staged : SYN_MAX_LINE / 4;
    width = syn_min(width, per_tile / syn_min(job->length, job->leaf_length));
  } else {
    job->leaf_length = is_pairwise ? PAIRWISE_ROWS : FOLDED_ROWS;
    if (job->is_staged) width = syn_min(width, staged / syn_min(job->length, job->leaf_length));
  }
  job->tile_width = syn_max(width, 1);
}

bool syn_is_one_line(const syn_reducer *reducer, const syn_tensor *a, ptrdiff_t length) {
  return length >= SHORT_LINE && length <= PAIRWISE_LINE && a->dtype == reducer->input &&
         !reducer->scale && !a->is_number && syn_dense_size(a) == length;
}

void syn_reduce_axis(const syn_reducer *reducer, const syn_tensor *a, int32_t axis,
                     const void *centers, const syn_tensor *totals) {
  const ptrdiff_t length = a->shape[axis];
  if (syn_is_one_line(reducer, a, length)) {
    reducer->line(&(syn_reduce_run){syn_data(totals), syn_data(a), 0, 1, length, centers});
    return;
  }
  reduce_job job;
  job.reducer = reducer;
  job.maker = a->is_number == SYN_MADE ? a->base : NULL;
  job.in = syn_data(a);
  job.totals = syn_data(totals);
  job.centers = centers;
  job.length = length;
  job.step = a->strides[axis] * syn_width(a->dtype);
  job.in_size = syn_width(reducer->input);
  job.total_size = syn_width(reducer->total);
  syn_converter_init(&job.converter, a->dtype, reducer->input);
  syn_tensor firsts = *a;
  firsts.shape[axis] = 1;
  syn_loop_init(&job.loop, (const syn_tensor *[]){&firsts, totals}, 2);
  plan_tiles(&job);
  const ptrdiff_t tiles_across = syn_ceil_div(job.loop.axes[0].size, job.tile_width);
  const ptrdiff_t tiles = tiles_across * syn_loop_count(&job.loop, 1);
  const syn_work work = SYN_WORK_OF_BYTES((int64_t)syn_size(a) * job.in_size) +
                        (job.maker ? (syn_work)syn_size(a) * job.maker->cost / 64 : 0);
  const int workers = syn_workers_for(work / tiles);
  const bool splits = workers > 1 && tiles < 4 * workers && length > 4 * job.leaf_length;
  job.split_work = splits ? work / tiles : 0;
  syn_parallel_for(tiles, splits ? 0 : work, reduce_tiles, &job);
}
