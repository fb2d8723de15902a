#include "modules/linalg/eigen/panel.h"

#include "parallel/parallel.h"

// A part has at least this many columns, which repay adding up its sum.
enum { PART_COLUMNS = 64 };

static void multiply_parts(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  (void)worker;
  const syn_panel *panel = context;
  for (ptrdiff_t i = begin; i < end; i++) {
    const ptrdiff_t part = panel->is_backward ? begin + end - 1 - i : i;
    panel->multiply(&panel->a, panel->x, part, panel->parts,
                    panel->sums + part * panel->a.rows * panel->a.width);
  }
}

void syn_panel_multiply(syn_panel *panel, const void *x, void *y) {
  const ptrdiff_t n = panel->a.rows, bytes = n * panel->a.width;
  // The parts depend on the size alone, so that threads change no bit.
  ptrdiff_t parts = SYN_PANEL_SUMS;
  while (parts > 1 && parts * PART_COLUMNS > n) parts /= 2;
  panel->parts = parts;
  panel->x = x;
  // What the last product read last is still in the cache.
  panel->is_backward = !panel->is_backward;
  syn_parallel_for(parts, SYN_WORK_OF_BYTES((syn_work)bytes * n), multiply_parts, panel);
  memcpy(y, panel->sums, (size_t)bytes);
  while (--parts)
    syn_vectors_for(panel->a.dtype)->axpy(n, syn_real_scalar(1), panel->sums + parts * bytes, y);
}

void syn_panel_subtract(const syn_panel *panel, char *left, const char *right, ptrdiff_t count,
                        const void *x, void *y) {
  const syn_dtype dtype = panel->a.dtype;
  const syn_vectors *vectors = syn_vectors_for(dtype);
  const ptrdiff_t n = panel->a.rows, width = panel->a.width;
  syn_scalar weights[SYN_PANEL_COLUMNS];
  for (ptrdiff_t j = 0; j < count; j++, right += n * width)
    syn_scalar_store((char *)weights + j * width, dtype,
                     x ? vectors->dot(n, right, x, true)
                       : syn_scalar_conj(syn_scalar_load(right, dtype)));
  syn_combine_columns(syn_matrix_over(left, n, count, dtype, SYN_BY_COLUMNS), weights, panel->sums);
  vectors->axpy(n, syn_real_scalar(-1), panel->sums, y);
}

syn_status syn_panel_update(const syn_panel *panel, char *left, char *right, syn_matrix c) {
  const ptrdiff_t n = panel->a.rows;
  return syn_multiply(
      -1, (syn_matrix){left, c.rows, SYN_PANEL_COLUMNS, 1, n, c.width, c.dtype},
      syn_adjoint((syn_matrix){right, c.cols, SYN_PANEL_COLUMNS, 1, n, c.width, c.dtype}), 1, c);
}
