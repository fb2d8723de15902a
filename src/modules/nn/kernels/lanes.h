// Loads and stores for loops over a row whose length need not be a multiple of four.
#pragma once

#include "kernels/floats.h"

// Up to four of the `left` elements at `p`. The other lanes are zero.
SYN_INLINE syn_f32 syn_load_up_to(const float *p, ptrdiff_t left) {
  return left >= 4 ? syn_load(p) : syn_load_part(p, left, SYN_F32(0));
}

SYN_INLINE void syn_store_up_to(float *p, ptrdiff_t left, syn_f32 v) {
  if (left >= 4)
    syn_store(p, v);
  else
    syn_store_part(p, left, v);
}
