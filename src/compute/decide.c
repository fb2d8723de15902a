#include "compute/decide.h"

#include "base/error.h"
#include "compute/map.h"
#include "compute/reduce.h"
#include "kernels/bits.h"
#include "layout/strides.h"

// In elements: the first stretch, and the shortest run of a line that is worth reading by itself.
enum { FIRST_STRETCH = 4096, SHORTEST_RUN = 64, GROWTH = 4 };

// The reduced axis whose steps are longest, so that a stretch of it lies together.
static int32_t outer_axis(const syn_tensor *a, unsigned mask) {
  int32_t outer = __builtin_ctz(mask);
  for (int32_t i = outer + 1; i < a->rank; i++)
    if (mask >> i & 1 && a->shape[i] > 1 &&
        (a->shape[outer] == 1 || syn_abs(a->strides[i]) > syn_abs(a->strides[outer])))
      outer = i;
  return outer;
}

static syn_status add_stretch(bool is_any, const syn_tensor *stretch, unsigned mask,
                              const syn_tensor *totals) {
  syn_tensor more;
  SYN_TRY(
      syn_reduce_axes(is_any ? &syn_any_reducer : &syn_all_reducer, stretch, mask, NULL, &more));
  syn_map_apart(&(syn_map_call){(is_any ? syn_or_kernels : syn_and_kernels)[SYN_BOOL],
                                3,
                                {totals, totals, &more},
                                {SYN_BOOL, SYN_BOOL, SYN_BOOL}});
  syn_release(&more);
  return SYN_OK;
}

// Stretches grow, so there are few, and an early answer costs a few times its own distance.
syn_status syn_decide(bool is_any, const syn_tensor *a, unsigned mask, syn_tensor *totals) {
  const int32_t axis = outer_axis(a, mask), length = a->shape[axis];
  const ptrdiff_t least = syn_abs(a->strides[axis]) == 1 ? SHORTEST_RUN : 1;
  int32_t done = (int32_t)syn_max(FIRST_STRETCH / (syn_size(a) / length), least);
  if (done > length / GROWTH) done = length;
  syn_tensor stretch = syn_narrowed(a, axis, 0, done);
  SYN_TRY(
      syn_reduce_axes(is_any ? &syn_any_reducer : &syn_all_reducer, &stretch, mask, NULL, totals));
  syn_status status = SYN_OK;
  while (status == SYN_OK && done < length) {
    // `any` is settled when all its totals are true, and `all` when none is.
    bool summary = false;
    status =
        syn_reduce_all(is_any ? &syn_all_reducer : &syn_any_reducer, totals, SYN_BOOL, &summary);
    if (status != SYN_OK || summary == is_any) break;
    const int32_t end = done > length / (2 * GROWTH) ? length : done * GROWTH;
    stretch = syn_narrowed(a, axis, done, end - done);
    status = add_stretch(is_any, &stretch, mask, totals);
    done = end;
  }
  if (status != SYN_OK) syn_release(totals);
  return status;
}
