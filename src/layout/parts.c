#include "layout/parts.h"

#include "base/dtype.h"
#include "layout/strides.h"

syn_tensor syn_part_of(const syn_tensor *z, int part) {
  syn_tensor view = *z;
  const bool is_empty = !syn_size(z);
  view.dtype = syn_real_dtype(z->dtype);
  view.offset = is_empty ? 0 : 2 * z->offset + part;
  // A stride that is never stepped along may be too large to double.
  for (int i = 0; i < z->rank; i++)
    if (!is_empty && z->shape[i] > 1) view.strides[i] *= 2;
  return view;
}

bool syn_both_parts(const syn_tensor *z, syn_tensor *parts) {
  if (z->rank == SYN_MAX_RANK || syn_size(z) > SYN_MAX_SIZE / 2) return false;
  *parts = syn_part_of(z, 0);
  syn_append_axis(parts, 2, 1);
  return true;
}
