#include "kernels/floats.h"
#include "kernels/gemm.h"

void syn_add_bias(syn_window c, syn_window bias, ptrdiff_t rows, ptrdiff_t cols) {
  const ptrdiff_t whole = cols & -4, rest = cols - whole;
  for (ptrdiff_t row = 0; row < rows; row++) {
    float *sums = (float *)syn_window_at(c, row, 0).data;
    const float *terms = (const float *)syn_window_at(bias, row, 0).data;
    syn_f32 term = SYN_F32(*terms);
    if (bias.col_step) {
      for (ptrdiff_t i = 0; i != whole; i += 4)
        syn_store(sums + i, syn_load(sums + i) + syn_load(terms + i));
      if (rest) term = syn_load_part(terms + whole, rest, term);
    } else {
      for (ptrdiff_t i = 0; i != whole; i += 4) syn_store(sums + i, syn_load(sums + i) + term);
    }
    if (rest) syn_store_part(sums + whole, rest, syn_load_part(sums + whole, rest, term) + term);
  }
}
