#include "compute/statistics.h"

#include "base/dtype.h"
#include "base/error.h"
#include "compute/map.h"
#include "compute/reduce.h"
#include "compute/temporary.h"
#include "kernels/arithmetic.h"
#include "kernels/range.h"
#include "layout/strides.h"
#include <math.h>

// What a total needs: nothing, or the careful pass on the elements as they are, or scaled.
typedef enum remedy { NONE, AS_IT_IS, SCALED_DOWN, SCALED_UP, REMEDIES } remedy;

static const double scales[REMEDIES] = {1, 1, 0x1p-600, 0x1p600};

// The tensors that one pass makes. Those that an op has no use for stay empty.
typedef struct pass {
  syn_tensor source, means, offsets, totals;
} pass;

static void release_pass(pass *p) {
  syn_release(&p->source);
  syn_release(&p->means);
  syn_release(&p->offsets);
  syn_release(&p->totals);
}

static bool is_centered(syn_statistic s) { return s.op == SYN_VAR || s.op == SYN_STD; }
static bool is_of_squares(syn_statistic s) { return is_centered(s) || s.op == SYN_NORM; }

static void combine(syn_map_kernel *const *kernels, syn_dtype lanes, const syn_tensor *out,
                    const syn_tensor *a, const syn_tensor *b) {
  syn_map_apart(&(syn_map_call){kernels[lanes], 3, {out, a, b}, {lanes, lanes, lanes}});
}

// In fp64, which holds any count exactly. 64-bit integer totals become fp64 where they lie.
static void divide(syn_tensor *totals, double divisor) {
  const syn_tensor sums = *totals, by = {.base = &divisor, .dtype = SYN_FP64};
  if (totals->dtype == SYN_INT64) totals->dtype = SYN_FP64;
  combine(syn_div_kernels, SYN_FP64, totals, &sums, &by);
}

static syn_status reduce_with(const syn_reducer *reducer, syn_statistic s, const syn_tensor *center,
                              syn_tensor *totals) {
  syn_reducer scaled = *reducer;
  scaled.scale = s.scale;
  return syn_reduce_axes(&scaled, s.a, s.mask, center, totals);
}

// The sums of the elements, or of their squared distances from the mean or from zero.
static syn_status add_up(syn_statistic s, syn_dtype lanes, pass *p) {
  if (!is_of_squares(s)) return reduce_with(syn_sum_reducers[lanes], s, NULL, &p->totals);
  double zero = 0;
  const syn_tensor origin = {.base = &zero, .dtype = SYN_FP64};
  if (is_centered(s)) {
    SYN_TRY(reduce_with(syn_sum_reducers[lanes], s, NULL, &p->means));
    divide(&p->means, (double)syn_size(s.a) / syn_size(&p->means));
  }
  return reduce_with(syn_spread_reducers[syn_is_float(lanes) ? lanes : SYN_FP64], s,
                     is_centered(s) ? &p->means : &origin, &p->totals);
}

static void finish(syn_statistic s, syn_tensor *totals) {
  const double count = (double)syn_size(s.a) / syn_size(totals);
  if (s.op == SYN_MEAN) divide(totals, count);
  if (is_centered(s)) divide(totals, count > s.ddof ? count - s.ddof : 0);
  if (s.op == SYN_STD || s.op == SYN_NORM)
    syn_map_apart(&(syn_map_call){
        syn_sqrt_kernels[totals->dtype], 2, {totals, totals}, {totals->dtype, totals->dtype}});
}

// 64-bit integers lose their last digits in fp64, but their distances from the least need not.
static syn_status subtract_least(syn_statistic s, pass *p) {
  syn_tensor least;
  SYN_TRY(syn_new_tensor(s.a->shape, s.a->rank, SYN_UINT64, &p->source));
  SYN_TRY(syn_reduce_axes(syn_min_reducers[s.a->dtype], s.a, s.mask, NULL, &least));
  combine(syn_sub_kernels, SYN_UINT64, &p->source, s.a, &least);
  syn_release(&least);
  return SYN_OK;
}

// In fp64. The rounding of the mean adds to the squares, and is taken out of them again, as in the
// corrected two-pass algorithm of Chan, Golub and LeVeque.
static syn_status run_carefully(syn_statistic s, double scale, pass *p) {
  if (scale != 1) s.scale = &scale;
  if (is_centered(s) && syn_digits(s.a->dtype) > syn_digits(SYN_FP64)) {
    SYN_TRY(subtract_least(s, p));
    s.a = &p->source;
  }
  SYN_TRY(add_up(s, SYN_FP64, p));
  if (is_centered(s)) {
    SYN_TRY(reduce_with(&syn_offset_reducer, s, &p->means, &p->offsets));
    double *squares = p->totals.base;
    const double *offsets = p->offsets.base, count = (double)syn_size(s.a) / syn_size(&p->totals);
    for (ptrdiff_t i = syn_size(&p->totals); i--;) {
      const double excess = offsets[i] * (offsets[i] / count);
      squares[i] = excess > squares[i] ? 0 : squares[i] - excess;
    }
  }
  finish(s, &p->totals);
  if (scale != 1) divide(&p->totals, scale);
  if (scale != 1 && s.op == SYN_VAR) divide(&p->totals, scale);
  return SYN_OK;
}

static double element(const syn_tensor *floats, ptrdiff_t i) {
  return floats->dtype == SYN_FP32 ? ((const float *)floats->base)[i]
                                   : ((const double *)floats->base)[i];
}

// Below this, squares that underflowed may be missing from a total.
static double least_total(syn_statistic s, const syn_tensor *totals) {
  if (!is_of_squares(s) || !syn_is_float(s.a->dtype)) return 0;
  return totals->dtype == SYN_FP32 ? 0x1p-94 : 0x1p-990;
}

// Writes the remedy of each total, and returns a bit for each that is needed.
static unsigned diagnose(syn_statistic s, const pass *fast, uint8_t *remedies) {
  const ptrdiff_t size = syn_size(&fast->totals);
  const double least = least_total(s, &fast->totals);
  // A spread this small beside the mean is lost in the rounding of that.
  const double share =
      (double)syn_size(s.a) / (double)size * (fast->totals.dtype == SYN_FP32 ? 0x1p-22 : 0x1p-50);
  unsigned needed = 0;
  for (ptrdiff_t i = 0; i < size; i++) {
    const double total = fabs(element(&fast->totals, i)),
                 mean = is_centered(s) ? fabs(element(&fast->means, i)) : 0;
    remedy found = total < mean * mean * share ? AS_IT_IS : NONE;
    if (total < least && mean < 0x1p-300)
      found = SCALED_UP;
    else if (total < least)
      found = AS_IT_IS;
    if (!isfinite(total)) found = SCALED_DOWN;
    // For narrower dtypes, fp64 has range enough.
    if (found != NONE && s.a->dtype != SYN_FP64) found = AS_IT_IS;
    remedies[i] = (uint8_t)found;
    needed |= 1U << found;
  }
  return needed;
}

// Only the totals in doubt are replaced, so that none depends on its neighbours.
static syn_status replace(syn_statistic s, remedy wanted, const uint8_t *remedies,
                          const syn_tensor *totals, ptrdiff_t first) {
  pass careful = {0};
  const syn_status status = run_carefully(s, scales[wanted], &careful);
  for (ptrdiff_t i = 0, size = status == SYN_OK ? syn_size(&careful.totals) : 0; i < size; i++)
    if (remedies[first + i] == wanted)
      syn_put_total(totals, first + i, element(&careful.totals, i));
  release_pass(&careful);
  return status;
}

// Takes the stretches of the first kept axis that have totals in doubt, and passes over long gaps.
static syn_status mend(syn_statistic s, remedy wanted, const uint8_t *remedies,
                       const syn_tensor *totals) {
  enum { LONG_GAP = 2048 }; // in elements
  int32_t axis = 0;
  while (axis < totals->rank && totals->shape[axis] == 1) axis++;
  if (axis == totals->rank) return replace(s, wanted, remedies, totals, 0);
  const syn_tensor *whole = s.a;
  const int32_t size = syn_size(totals), each = size / totals->shape[axis];
  const ptrdiff_t gap = SYN_BLOCK + LONG_GAP / (syn_size(whole) / totals->shape[axis]);
  for (int32_t i = 0; i < size; i++) {
    if (remedies[i] != wanted) continue;
    const int32_t first = i / each;
    int32_t last = first;
    for (; i < size && i / each - last <= gap; i++)
      if (remedies[i] == wanted) last = i / each;
    const syn_tensor part = syn_narrowed(whole, axis, first, last + 1 - first);
    s.a = &part;
    SYN_TRY(replace(s, wanted, remedies, totals, (ptrdiff_t)first * each));
    i--;
  }
  return SYN_OK;
}

static syn_status run(syn_statistic s, pass *fast) {
  // An exact sum of 64-bit integers could wrap.
  SYN_TRY(add_up(s, syn_width(s.a->dtype) == 8 ? SYN_FP64 : syn_lane_dtype(s.a->dtype), fast));
  syn_tensor *totals = &fast->totals;
  if (!syn_is_float(totals->dtype) ||
      (!is_centered(s) && syn_all_in_range(totals->base, syn_size(totals), syn_width(totals->dtype),
                                           least_total(s, totals)))) {
    finish(s, totals);
    return SYN_OK;
  }
  syn_tensor remedies;
  SYN_TRY(syn_new_tensor(totals->shape, totals->rank, SYN_UINT8, &remedies));
  const unsigned needed = diagnose(s, fast, remedies.base);
  finish(s, totals);
  syn_status status = SYN_OK;
  for (int wanted = AS_IT_IS; wanted < REMEDIES && status == SYN_OK; wanted++)
    if (needed >> wanted & 1) status = mend(s, (remedy)wanted, remedies.base, totals);
  syn_release(&remedies);
  return status;
}

syn_status syn_compute_statistic(syn_statistic s, syn_tensor *totals) {
  pass fast = {0};
  const syn_status status = run(s, &fast);
  if (fast.means.base) syn_release(&fast.means);
  if (status == SYN_OK)
    *totals = fast.totals;
  else
    syn_release(&fast.totals);
  return status;
}
