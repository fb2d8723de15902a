#include "ops/complex_statistics.h"

#include "base/dtype.h"
#include "base/error.h"
#include "compute/copy.h"
#include "compute/temporary.h"
#include "layout/parts.h"
#include "ops/apply.h"
#include <math.h>

// For a tensor with no room for an axis of parts.
static syn_status part_by_part(syn_statistic s, syn_tensor *pairs) {
  const syn_tensor *z = s.a;
  syn_shape shape = syn_shape_of(z);
  for (int i = 0; i < shape.rank; i++)
    if (s.mask >> i & 1) shape.sizes[i] = 1;
  SYN_TRY(syn_new_tensor(shape.sizes, shape.rank, z->dtype, pairs));
  syn_status status = SYN_OK;
  for (int part = 0; part < 2 && status == SYN_OK; part++) {
    const syn_tensor source = syn_part_of(z, part), target = syn_part_of(pairs, part);
    syn_tensor totals = {0};
    s.a = &source;
    status = syn_compute_statistic(s, &totals);
    if (status == SYN_OK) syn_copy_into(&target, &totals);
    syn_release(status == SYN_OK ? &totals : pairs);
  }
  return status;
}

// Makes complex `pairs`: the statistic of the real parts, and that of the imaginary parts.
static syn_status of_each_part(syn_statistic s, syn_tensor *pairs) {
  syn_tensor parts;
  if (!syn_both_parts(s.a, &parts)) return part_by_part(s, pairs);
  s.a = &parts;
  SYN_TRY(syn_compute_statistic(s, pairs));
  pairs->dtype = syn_complex_dtype(pairs->dtype);
  syn_row_major_strides(pairs->shape, --pairs->rank, pairs->strides);
  return SYN_OK;
}

static syn_status combine(syn_binary_op op, const syn_tensor *a, const syn_tensor *b,
                          syn_tensor *out) {
  return syn_apply(syn_binary_info(op), (const syn_tensor *[]){a, b}, 2, out);
}

syn_status syn_complex_statistic(syn_statistic s, syn_tensor *totals) {
  if (s.op == SYN_SUM || s.op == SYN_MEAN) return of_each_part(s, totals);
  syn_tensor parts, pairs;
  if (s.op == SYN_NORM && syn_both_parts(s.a, &parts))
    return syn_compute_statistic((syn_statistic){s.op, &parts, s.mask | 1U << s.a->rank}, totals);
  int32_t count = 1;
  for (int i = 0; i < s.a->rank; i++)
    if (s.mask >> i & 1) count *= s.a->shape[i];
  // A division by zero waits until the parts are joined, or a constant part would give NaN.
  const bool divides_by_zero = s.op != SYN_NORM && s.ddof >= count;
  if (divides_by_zero) s.ddof = 0;
  SYN_TRY(of_each_part(s, &pairs));
  const syn_tensor re = syn_part_of(&pairs, 0), im = syn_part_of(&pairs, 1);
  *totals = (syn_tensor){0};
  syn_status status = s.op == SYN_VAR ? combine(SYN_ADD, &re, &im, totals)
                                      : syn_apply(syn_unary_info(SYN_ABS),
                                                  (const syn_tensor *[]){&pairs}, 1, totals);
  syn_release(&pairs);
  if (status == SYN_OK && divides_by_zero)
    status = combine(SYN_MUL, totals, SYN_REAL(INFINITY), totals);
  if (status != SYN_OK) syn_release(totals);
  return status;
}
