// Large matrices go by panels, after Quintana-Orti and van de Geijn. A panel's reflections make
// Q = I - Z V^H, and so A Q = A - Y V^H, where Y = A Z.
#include "modules/linalg/eigen/hessenberg.h"

enum { PANEL = SYN_PANEL_COLUMNS };

static void multiply_part(const syn_matrix *a, const void *x, ptrdiff_t part, ptrdiff_t parts,
                          void *sum) {
  const ptrdiff_t first = a->cols * part / parts, end = a->cols * (part + 1) / parts;
  syn_combine_columns(syn_submatrix(*a, 0, first, a->rows, end - first),
                      (const char *)x + first * a->width, sum);
}

// c -= V Z^H c
static __attribute__((noinline)) syn_status subtract_through(char *v, char *z, syn_matrix c) {
  // Y's room follows Z's, and is free by now.
  const syn_matrix narrow = syn_matrix_over(z, c.rows, PANEL, c.dtype, SYN_BY_COLUMNS);
  const syn_matrix dots =
      syn_matrix_over(z + PANEL * c.rows * c.width, PANEL, c.cols, c.dtype, SYN_BY_COLUMNS);
  SYN_TRY(syn_multiply(1, syn_adjoint(narrow), c, 0, dots));
  return syn_multiply(-1, syn_matrix_over(v, c.rows, PANEL, c.dtype, SYN_BY_COLUMNS), dots, 1, c);
}

// Finds and applies the PANEL reflectors from `k` on.
static syn_status reduce_panel(const syn_matrix *a, ptrdiff_t k, syn_scalar *taus, char *room) {
  const syn_dtype dtype = a->dtype;
  const syn_vectors *vectors = syn_vectors_for(dtype);
  const ptrdiff_t n = a->rows - k, width = a->width, bytes = n * width;
  char *v = memset(room, 0, (size_t)(PANEL * bytes)), *z = v + PANEL * bytes,
       *y = z + PANEL * bytes;
  syn_panel panel = {syn_submatrix(*a, k, k, n, n), multiply_part, y + PANEL * bytes};
  for (ptrdiff_t j = 0; j < PANEL; j++) {
    char *column = syn_at(*a, k, k + j - 1), *head = column + j * width;
    char *v_j = v + j * bytes, *z_j = z + j * bytes, *y_j = y + j * bytes;
    if (j) syn_panel_subtract(&panel, y, v + (j - 1) * width, j, NULL, column);
    syn_panel_subtract(&panel, v, z, j, column, column);
    const syn_scalar tau = taus[k + j] = syn_make_reflector(n - j, head, dtype);
    memcpy(v_j + j * width, head, (size_t)(bytes - j * width));
    syn_scalar_store(v_j + j * width, dtype, syn_real_scalar(1));
    vectors->scale(n, tau, memcpy(z_j, v_j, (size_t)bytes));
    syn_panel_multiply(&panel, z_j, y_j);
    syn_panel_subtract(&panel, y, v, j, z_j, y_j);
    syn_panel_subtract(&panel, z, v, j, z_j, z_j);
  }
  const syn_matrix rest = syn_submatrix(*a, k, k + PANEL - 1, n, n - PANEL + 1);
  SYN_TRY(syn_panel_update(&panel, y, v + (PANEL - 1) * width, rest));
  // The rest takes Q^H from the left, and the rows above it take Q from the right.
  SYN_TRY(subtract_through(v, z, rest));
  // Transposed, that is conj(V) conj(Z)^H from the left.
  vectors->conjugate(2 * PANEL * n, v);
  return subtract_through(v, z, syn_transposed(syn_submatrix(*a, 0, k, k, n)));
}

syn_status syn_reduce_to_hessenberg(syn_matrix a, syn_scalar *taus, void *room) {
  ptrdiff_t k = 1;
  for (; a.rows - k >= SYN_UNBLOCKED_HESSENBERG; k += PANEL)
    SYN_TRY(reduce_panel(&a, k, taus, room));
  for (; k + 1 < a.rows; k++) {
    void *v = syn_at(a, k, k - 1);
    const syn_scalar tau = taus[k] = syn_make_reflector(a.rows - k, v, a.dtype);
    if (syn_scalar_is_zero(tau)) continue;
    const syn_scalar beta = syn_scalar_load(v, a.dtype);
    syn_scalar_store(v, a.dtype, syn_real_scalar(1));
    const ptrdiff_t rest = a.rows - k;
    const syn_matrix columns = syn_submatrix(a, 0, k, a.rows, rest);
    syn_combine_columns(columns, v, room);
    syn_subtract_outer(columns, tau, room, v);
    syn_reflect(v, syn_scalar_conj(tau), syn_submatrix(a, k, k, rest, rest));
    syn_scalar_store(v, a.dtype, beta);
  }
  return SYN_OK;
}
