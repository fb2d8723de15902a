#include "modules/numpy/compute/quantiles.h"

#include "compute/scratch.h"
#include <math.h>

// Hyndman and Fan's alpha and beta, for the methods after the linear one.
static const double plotting[][2] = {
    {0, 1}, {0.5, 0.5}, {0, 0}, {1.0 / 3, 1.0 / 3}, {0.375, 0.375}};

// Where a quantile lies among `n` sorted elements. It never falls as `q` rises.
static double position_of(syn_quantile_method method, double q, double n) {
  const double linear = (n - 1) * q, counted = n * q;
  switch (method) {
  case SYN_QUANTILE_LOWER: return floor(linear);
  case SYN_QUANTILE_HIGHER: return ceil(linear);
  case SYN_QUANTILE_NEAREST: return rint(linear);
  case SYN_QUANTILE_INVERTED_CDF: return ceil(counted) - 1;
  case SYN_QUANTILE_CLOSEST_OBSERVATION: return rint(counted) - 1;
  case SYN_QUANTILE_MIDPOINT: return (floor(linear) + ceil(linear)) / 2;
  case SYN_QUANTILE_AVERAGED_INVERTED_CDF: return (floor(counted) + ceil(counted) - 1) / 2;
  case SYN_QUANTILE_LINEAR: return linear;
  default: break;
  }
  const double *ends = plotting[method - SYN_QUANTILE_INTERPOLATED_INVERTED_CDF];
  return (n + 1) * q + (ends[0] * (1 - q) - ends[1] * q) - 1;
}

// Writes each quantile's position, and the ranks that those need. Returns how many ranks.
static ptrdiff_t plan(const syn_quantile_job *job, ptrdiff_t length, double *positions,
                      int32_t *ranks) {
  const double last = (double)length - 1;
  ptrdiff_t count = 0;
  double least = 0;
  for (ptrdiff_t i = 0; i < job->count; i++) {
    const int32_t which = job->order[i];
    const double position = position_of(job->method, job->q[which], (double)length);
    // Rounding must not put a position before the one that precedes it.
    positions[which] = least = position < least ? least : position > last ? last : position;
    for (int32_t rank = (int32_t)least; rank <= ceil(least); rank++)
      if (!count || rank > ranks[count - 1]) ranks[count++] = rank;
  }
  return count;
}

static double value_of(const syn_key_lines *lines, const char *keys, ptrdiff_t rank) {
  const int64_t key = syn_signed_key(keys, rank, lines->size), high = syn_highest_key(lines->size);
  const syn_dtype dtype = lines->keys.dtype;
  if (syn_is_unsigned(dtype)) return (double)((uint64_t)key + (uint64_t)high + 1);
  if (!syn_is_float(dtype)) return (double)key;
  const union {
    int64_t bits;
    float single;
    double real;
  } element = {key < 0 ? key ^ high : key};
  return dtype == SYN_FP32 ? element.single : element.real;
}

// NumPy's formulas, unless they would overflow or meet an infinity.
static double between(double a, double b, double share) {
  if (share == 0 || a == b) return a;
  const double gap = b - a;
  const double usual = share == 0.5  ? (a + b) / 2
                       : share < 0.5 ? a + gap * share
                                     : b - gap * (1 - share);
  return isfinite(usual) ? usual : a * (1 - share) + b * share;
}

static void find_batch(const void *context, ptrdiff_t task, char *scratch) {
  const syn_quantile_job *job = context;
  const syn_key_lines *lines = &job->lines;
  const ptrdiff_t size = lines->size, step = lines->length * size, first = task * lines->batch;
  const ptrdiff_t count = syn_min(lines->batch, lines->count - first);
  char *keys = (char *)lines->keys.base + first * step;
  const bool has_nan = syn_recode_keys(keys, lines->elements + first * step, count * lines->length,
                                       lines->keys.dtype, false);
  double *positions = (double *)scratch;
  int32_t *ranks = (int32_t *)(positions + job->count);
  ptrdiff_t planned = 0, rank_count = 0;
  for (ptrdiff_t line = first; line < first + count; line++, keys += step) {
    ptrdiff_t length = lines->length;
    if (has_nan) length = syn_split_keys(keys, length, size, syn_highest_key(size));
    if (length < lines->length && !job->skips_nan) length = 0;
    if (length && length != planned) rank_count = plan(job, planned = length, positions, ranks);
    if (length) syn_select_keys(keys, length, size, ranks, rank_count);
    for (ptrdiff_t i = 0; i < job->count; i++) {
      const ptrdiff_t at = i * lines->count + line, rank = length ? (ptrdiff_t)positions[i] : 0;
      if (job->is_exact) {
        const int64_t top = syn_is_unsigned(lines->keys.dtype) ? INT64_MIN : 0;
        ((int64_t *)job->results)[at] = syn_signed_key(keys, rank, 8) ^ top;
      } else if (length) {
        const double share = positions[i] - (double)rank;
        ((double *)job->results)[at] =
            between(value_of(lines, keys, rank), value_of(lines, keys, rank + (share > 0)), share);
      } else {
        ((double *)job->results)[at] = NAN;
      }
    }
  }
}

syn_status syn_find_quantiles(const syn_quantile_job *job) {
  const syn_key_lines *lines = &job->lines;
  return syn_run_tasks(syn_ceil_div(lines->count, lines->batch),
                       (syn_work)lines->count * lines->length * 2, (int64_t)job->count * 16,
                       find_batch, job);
}
