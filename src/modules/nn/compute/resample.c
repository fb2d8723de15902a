#include "modules/nn/compute/resample.h"

#include "base/error.h"
#include "compute/temporary.h"
#include "modules/nn/kernels/row_loops.h"
#include "parallel/parallel.h"
#include <math.h>

typedef struct tap {
  int32_t row;
  float weight;
} tap;

// New row i has the taps from ends[i - 1] up to ends[i]. They are listed twice: first to count
// them, while `taps` is NULL.
typedef struct table {
  const syn_filter *filter;
  int32_t from, to; // the sizes of the forward pass
  uint32_t *ends;
  tap *taps;
} table;

static void add_tap(const table *t, int32_t pixel, int64_t old, double weight) {
  // A weight of zero must not take from an infinity.
  if (weight == 0) return;
  const int32_t inside = old < 0 ? 0 : old < t->from ? (int32_t)old : t->from - 1;
  const bool is_transposed = t->filter->is_transposed;
  const uint32_t at = t->ends[is_transposed ? inside : pixel]++;
  if (t->taps) t->taps[at] = (tap){is_transposed ? pixel : inside, (float)weight};
}

// A triangle, or Keys's cubic, whose parameter is PIL's when it antialiases.
static double weight_at(const syn_filter *filter, double distance) {
  const double x = fabs(distance), a = filter->antialias ? -0.5 : -0.75;
  if (filter->mode == SYN_RESAMPLING_BILINEAR) return x < 1 ? 1 - x : 0;
  if (x < 1) return ((a + 2) * x - (a + 3)) * x * x + 1;
  return x < 2 ? (((x - 5) * x + 8) * x - 4) * a : 0;
}

// The filter is widened to the spacing of the new pixels, and cut off at the image's edges.
static void add_smoothing_taps(const table *t, int32_t pixel, double scale, int radius) {
  const double width = scale > 1 ? scale : 1, centre = scale * (pixel + 0.5);
  const double low = centre - radius * width + 0.5, high = centre + radius * width + 0.5;
  const int32_t first = low > 0 ? (int32_t)low : 0, end = high < t->from ? (int32_t)high : t->from;
  double total = 0;
  for (int32_t old = first; old < end; old++)
    total += weight_at(t->filter, (old + 0.5 - centre) / width);
  for (int32_t old = first; old < end && total != 0; old++)
    add_tap(t, pixel, old, weight_at(t->filter, (old + 0.5 - centre) / width) / total);
}

static void list_taps(const table *t) {
  const syn_filter *filter = t->filter;
  const int radius = filter->mode == SYN_RESAMPLING_BICUBIC ? 2 : 1;
  const double scale = !filter->align_corners ? (double)t->from / t->to
                       : t->to > 1            ? (t->from - 1.0) / (t->to - 1)
                                              : 0;
  for (int32_t pixel = 0; pixel < t->to; pixel++) {
    if (filter->mode == SYN_RESAMPLING_NEAREST) {
      add_tap(t, pixel, (int64_t)syn_nearest_place(pixel, t->from, t->to), 1);
    } else if (filter->antialias) {
      add_smoothing_taps(t, pixel, scale, radius);
    } else {
      const double at = filter->align_corners ? scale * pixel : scale * (pixel + 0.5) - 0.5;
      const int64_t before = (int64_t)floor(at);
      for (int64_t old = before + 1 - radius; old <= before + radius; old++)
        add_tap(t, pixel, old, weight_at(filter, at - (double)old));
    }
  }
}

typedef struct resample_job {
  table table;
  const float *source;
  float *target;
  ptrdiff_t old_rows, new_rows, width;
} resample_job;

static void weigh_rows(float *out, const float *plane, ptrdiff_t width, const tap *first,
                       const tap *end) {
  ptrdiff_t i = 0;
  for (; i + 16 <= width; i += 16) {
    syn_f32 sums[4] = {0};
    for (const tap *t = first; t != end; t++) {
      const float *in = plane + t->row * width + i;
      SYN_FOUR(j) sums[j] += syn_load(in + 4 * j) * t->weight;
    }
    SYN_FOUR(j) syn_store(out + i + 4 * j, sums[j]);
  }
  for (; i < width; i += 4) {
    syn_f32 sum = {0};
    for (const tap *t = first; t != end; t++)
      sum += syn_get_padded(plane + t->row * width + i, width - i) * t->weight;
    syn_put(out + i, width - i, sum);
  }
}

static void make_rows(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const resample_job *job = context;
  const table *t = &job->table;
  (void)worker;
  for (ptrdiff_t task = begin; task < end; task++) {
    const ptrdiff_t plane = task / job->new_rows, row = task % job->new_rows;
    weigh_rows(job->target + task * job->width, job->source + plane * job->old_rows * job->width,
               job->width, t->taps + (row ? t->ends[row - 1] : 0), t->taps + t->ends[row]);
  }
}

static syn_status run_with_counts(resample_job *job, ptrdiff_t planes) {
  table *t = &job->table;
  memset(t->ends, 0, (size_t)job->new_rows * sizeof *t->ends);
  list_taps(t);
  uint64_t total = 0;
  for (ptrdiff_t row = 0; row < job->new_rows; row++) {
    const uint32_t count = t->ends[row];
    t->ends[row] = (uint32_t)total;
    total += count;
  }
  syn_storage *storage;
  void *taps;
  SYN_TRY(syn_new_scratch((total + 1) * sizeof(tap), &storage, &taps));
  t->taps = taps;
  list_taps(t);
  syn_parallel_for(planes * job->new_rows, (syn_work)total * planes * job->width / 8, make_rows,
                   job);
  syn_storage_release(storage);
  return SYN_OK;
}

syn_status syn_resample_rows(const syn_filter *filter, const syn_tensor *source,
                             const syn_tensor *target) {
  const int32_t rows[] = {source->shape[2], target->shape[2]};
  syn_storage *storage;
  void *ends;
  SYN_TRY(syn_new_scratch((uint64_t)rows[1] * sizeof(uint32_t), &storage, &ends));
  resample_job job = {{filter, rows[filter->is_transposed], rows[!filter->is_transposed], ends},
                      syn_data(source),
                      syn_data(target),
                      rows[0],
                      rows[1],
                      source->shape[3]};
  const syn_status status = run_with_counts(&job, (ptrdiff_t)source->shape[0] * source->shape[1]);
  syn_storage_release(storage);
  return status;
}
