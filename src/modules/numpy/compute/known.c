#include "modules/numpy/compute/known.h"

#include "base/dtype.h"
#include "base/error.h"
#include "compute/copy.h"
#include "compute/reduce.h"
#include "modules/numpy/kernels/known.h"
#include <math.h>

// What a total needs: nothing, or a pass in fp64 on the elements as they are, or scaled.
typedef enum remedy { NONE, AS_IT_IS, SCALED_DOWN, SCALED_UP, REMEDIES } remedy;

static const double scales[REMEDIES] = {1, 1, 0x1p-600, 0x1p600};

// The totals of one pass, in fp64. Those that an op has no use for stay empty.
enum { COUNTS, MEANS, SQUARES, OFFSETS, PARTS };

static bool is_centered(const syn_statistic *s) { return s->op == SYN_VAR || s->op == SYN_STD; }

static syn_status reduce(const syn_statistic *s, syn_known_total total, remedy care,
                         const syn_tensor *center, syn_tensor *totals) {
  syn_reducer reducer;
  syn_tensor narrow;
  syn_init_known_reducer(&reducer, total, care ? SYN_FP64 : syn_lane_dtype(s->a->dtype));
  if (care > AS_IT_IS) reducer.scale = &scales[care];
  SYN_TRY(syn_reduce_axes(&reducer, s->a, s->mask, center, &narrow));
  const syn_status status = syn_copy_as(&narrow, SYN_FP64, totals);
  syn_release(&narrow);
  return status;
}

static syn_status add_up(const syn_statistic *s, remedy care, syn_tensor *parts) {
  double zero = 0;
  const syn_tensor origin = {.base = &zero, .dtype = SYN_FP64};
  SYN_TRY(reduce(s, SYN_KNOWN_OFFSET, care, &origin, &parts[MEANS]));
  if (s->op == SYN_SUM) return SYN_OK;
  SYN_TRY(reduce(s, SYN_KNOWN_COUNT, care, NULL, &parts[COUNTS]));
  double *means = parts[MEANS].base;
  const double *counts = parts[COUNTS].base;
  for (ptrdiff_t i = syn_size(&parts[MEANS]); i--;) means[i] /= counts[i];
  if (!is_centered(s)) return SYN_OK;
  SYN_TRY(reduce(s, SYN_KNOWN_SPREAD, care, &parts[MEANS], &parts[SQUARES]));
  return care ? reduce(s, SYN_KNOWN_OFFSET, care, &parts[MEANS], &parts[OFFSETS]) : SYN_OK;
}

static double part_at(const syn_tensor *parts, int part, ptrdiff_t i) {
  return parts[part].base ? ((const double *)parts[part].base)[i] : 1;
}

static remedy diagnose(const syn_statistic *s, const syn_tensor *fast, ptrdiff_t i) {
  const bool is_wide = s->a->dtype == SYN_FP64;
  const double count = part_at(fast, COUNTS, i), mean = part_at(fast, MEANS, i);
  const double total = is_centered(s) ? part_at(fast, SQUARES, i) : mean;
  if (count == 0) return NONE;
  if (!isfinite(total)) return is_wide ? SCALED_DOWN : AS_IT_IS;
  if (!is_centered(s)) return NONE;
  if (total < (is_wide ? 0x1p-990 : 0x1p-94))
    return is_wide && fabs(mean) < 0x1p-300 ? SCALED_UP : AS_IT_IS;
  // A spread this small beside the mean is lost in the rounding of that.
  return total < mean * mean * count * (is_wide ? 0x1p-50 : 0x1p-22) ? AS_IT_IS : NONE;
}

static double finish(const syn_statistic *s, const syn_tensor *parts, remedy care, ptrdiff_t i) {
  const double scale = scales[care], count = part_at(parts, COUNTS, i);
  if (!is_centered(s)) return part_at(parts, MEANS, i) / scale;
  if (count == 0 || count <= s->ddof) return NAN;
  // The rounding of the mean adds to the squares, and is taken out of them again.
  const double offset = care ? part_at(parts, OFFSETS, i) : 0;
  const double squares = part_at(parts, SQUARES, i) - offset * (offset / count);
  const double variance = (squares < 0 ? 0 : squares) / (count - s->ddof);
  return (s->op == SYN_STD ? sqrt(variance) : variance / scale) / scale;
}

syn_status syn_compute_known(syn_statistic s, syn_tensor *totals) {
  if (s.op == SYN_MIN || s.op == SYN_MAX)
    return reduce(&s, s.op == SYN_MIN ? SYN_KNOWN_MIN : SYN_KNOWN_MAX, NONE, NULL, totals);
  syn_tensor passes[REMEDIES][PARTS] = {0};
  syn_status status = add_up(&s, NONE, passes[NONE]);
  // Each result takes the place of its mean, which nothing needs after it.
  syn_tensor *results = &passes[NONE][MEANS];
  for (ptrdiff_t i = status == SYN_OK ? syn_size(results) : 0; i--;) {
    const remedy care = diagnose(&s, passes[NONE], i);
    if (!passes[care][MEANS].base) status = add_up(&s, care, passes[care]);
    if (status != SYN_OK) break;
    ((double *)results->base)[i] = finish(&s, passes[care], care, i);
  }
  if (status == SYN_OK) *totals = syn_retain(results);
  for (int i = 0; i < REMEDIES * PARTS; i++) syn_release(&passes[i / PARTS][i % PARTS]);
  return status;
}
