#include "compute/copy.h"

#include "base/dtype.h"
#include "base/error.h"
#include "compute/convert.h"
#include "compute/temporary.h"
#include "compute/tiling.h"
#include "layout/strides.h"
#include "parallel/parallel.h"

enum { TILE = 65536, REVISITED_TILE = 4096 };

typedef struct copy_job {
  syn_tiling tiling;
  syn_converter converter;
} copy_job;

static void copy_tiles(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const copy_job *job = context;
  (void)worker;
  for (ptrdiff_t index = begin; index < end; index++) {
    syn_patch tile;
    syn_tiling_get(&job->tiling, index, &tile);
    syn_convert_2d(&job->converter, tile.windows[0], tile.windows[1], tile.rows, tile.cols);
  }
}

void syn_copy_into(const syn_tensor *target, const syn_tensor *source) {
  const ptrdiff_t size = syn_dense_size(target);
  if (!size) return;
  const syn_work work = SYN_WORK_OF_BYTES((int64_t)syn_size(target) *
                                          (syn_width(target->dtype) + syn_width(source->dtype)));
  if (size > 0 && syn_dense_size(source) == size && (size <= TILE || syn_workers_for(work) == 1)) {
    syn_convert_elements(syn_data(target), target->dtype, syn_data(source), source->dtype, size);
    return;
  }
  copy_job job;
  syn_tiling_init(&job.tiling, (const syn_tensor *[]){target, source}, 2);
  syn_converter_init(&job.converter, source->dtype, target->dtype);
  // Short rows are copied column by column, so their tiles must stay in the first cache too.
  const bool revisits = job.tiling.is_transposing || job.tiling.loop.axes[0].size < SYN_BLOCK;
  const ptrdiff_t tiles = syn_tiling_cut(&job.tiling, revisits ? REVISITED_TILE : TILE,
                                         job.tiling.is_transposing ? 32 : 1);
  syn_parallel_for(tiles, work, copy_tiles, &job);
}

syn_status syn_copy_as(const syn_tensor *source, syn_dtype dtype, syn_tensor *copy) {
  SYN_TRY(syn_new_tensor(source->shape, source->rank, dtype, copy));
  syn_copy_into(copy, source);
  return SYN_OK;
}

syn_status syn_dense_as(const syn_tensor *source, syn_dtype dtype, syn_tensor *dense) {
  if (source->dtype != dtype || !syn_is_contiguous(source))
    return syn_copy_as(source, dtype, dense);
  *dense = syn_borrow(source);
  return SYN_OK;
}

syn_status syn_apart_from(const syn_tensor *source, const syn_tensor *target, syn_tensor *apart) {
  if (syn_may_overlap(source, target)) return syn_copy_as(source, source->dtype, apart);
  *apart = syn_borrow(source);
  return SYN_OK;
}

syn_status syn_copy_overlapping(const syn_tensor *target, const syn_tensor *source) {
  if (source->dtype == target->dtype && syn_same_places(source, target)) return SYN_OK;
  syn_tensor apart;
  SYN_TRY(syn_apart_from(source, target, &apart));
  syn_copy_into(target, &apart);
  syn_release(&apart);
  return SYN_OK;
}
