// Linear algebra, which also needs batches, rectangles and matrices that are far from singular.
#include "driver/calls.h"
#include "driver/operands.h"

// A slot, or a new batch of noise, of which half are square and heavy on the diagonal.
static const syn_tensor *draw_matrices(operands *all) {
  scene *s = all->s;
  if (draw_below(s, 2)) return draw_tensor(s);
  static const syn_dtype dtypes[] = {SYN_FP32, SYN_FP64, SYN_COMPLEX64, SYN_COMPLEX128};
  const int32_t rows = s->usual_size, cols = draw_below(s, 2) ? rows : draw_below(s, 10);
  const int32_t shape[] = {draw_below(s, rows > 8 ? 3 : 7), rows, cols};
  const syn_dtype dtype = dtypes[draw_below(s, SYN_COUNT(dtypes))];
  syn_tensor *a = new_operand(all, dtype, shape, 3);
  const double corner = draw_real(s);
  int noise = draw_below(s, 256);
  if (!a) return NULL;
  const ptrdiff_t parts = syn_is_complex(dtype) ? 2 : 1;
  for (ptrdiff_t at = 0; at < syn_size(a) * parts; at++) {
    const ptrdiff_t place = at / parts % ((ptrdiff_t)rows * cols);
    noise = (noise * 75 + 74) % 65537;
    const double x = noise / 65537.0 + (rows == cols && place % (rows + 1) == 0 ? 2 * rows : 0);
    store(syn_real_dtype(dtype), a->base, at, (value){.real = at ? x : x * corner});
  }
  return a;
}

syn_status call_solve(scene *s) {
  operands all = {s};
  const syn_tensor *a = draw_matrices(&all), *b = draw_matrices(&all);
  const int form = draw_below(s, 8);
  syn_tensor *out = draw_out(s);
  return RUN(form < 4 ? syn_solve(a, b, out) : syn_solve_triangular(a, b, form & 1, form & 2, out));
}

static syn_status factor(scene *s, const syn_tensor *a) {
  syn_tensor *out = draw_out(s);
  switch (draw_below(s, 5)) {
  case 0: return syn_inv(a, out);
  case 1: return syn_det(a, out);
  case 2: return syn_slogdet(a, out, s->results + 1);
  case 3: return syn_lu(a, s->results + 1, out, s->results + 2);
  default: return syn_cholesky(a, draw_below(s, 2), out);
  }
}

static syn_status orthogonalize(scene *s, const syn_tensor *a) {
  syn_tensor *out = draw_out(s);
  switch (draw_below(s, 4)) {
  case 0: return syn_qr(a, draw_below(s, 2), out, s->results + 1);
  case 1: return syn_qr_triangle(a, out);
  case 2: return syn_svd(a, draw_below(s, 2), out, s->results + 1, s->results + 2);
  default: return syn_svdvals(a, out);
  }
}

static syn_status diagonalize(scene *s, const syn_tensor *a) {
  syn_tensor *out = draw_out(s);
  switch (draw_below(s, 4)) {
  case 0: return syn_eigh(a, draw_below(s, 2), s->results + 1, out);
  case 1: return syn_eigvalsh(a, draw_below(s, 2), out);
  case 2: return syn_eig(a, s->results + 1, out);
  default: return syn_eigvals(a, out);
  }
}

static syn_status with_matrices(scene *s, syn_status (*run)(scene *s, const syn_tensor *a)) {
  operands all = {s};
  const syn_tensor *a = draw_matrices(&all);
  return RUN(run(s, a));
}

syn_status call_factors(scene *s) { return with_matrices(s, factor); }
syn_status call_orthogonal(scene *s) { return with_matrices(s, orthogonalize); }
syn_status call_eigen(scene *s) { return with_matrices(s, diagonalize); }
