#include "modules/linalg/eigen/balance.h"

#include "modules/linalg/base/scalar.h"

#define LARGEST_SCALE 0x1p300
// Balancing only helps accuracy, so it may stop early.
#define MOST_ROUNDS 100

// The 2-norm of row or column `line`, from `first` up to `end`, off the diagonal.
static __attribute__((noinline)) double weight_of(const syn_schur *form, ptrdiff_t line,
                                                  bool is_row, ptrdiff_t first, ptrdiff_t end) {
  double largest = 0, squares = 0;
  for (ptrdiff_t i = first; i < end; i++) {
    const syn_pair element = syn_schur_element(form, is_row ? line : i, is_row ? i : line);
    const double size = syn_pair_size(element);
    if (i == line || size == 0) continue;
    if (size > largest) {
      squares *= largest / size * (largest / size);
      largest = size;
    }
    squares += syn_pair_square(element / largest);
  }
  return sqrt(squares) * largest;
}

static void swap(double *a, double *b) {
  const double kept = *a;
  *a = *b;
  *b = kept;
}

static void exchange(const syn_schur *form, ptrdiff_t a, ptrdiff_t b, int32_t *origins) {
  for (ptrdiff_t j = 0; j < form->size * form->parts; j++)
    swap(syn_schur_at(form, a, 0) + j, syn_schur_at(form, b, 0) + j);
  for (ptrdiff_t i = 0; i < form->size; i++)
    for (ptrdiff_t part = 0; part < form->parts; part++)
      swap(syn_schur_at(form, i, a) + part, syn_schur_at(form, i, b) + part);
  const int32_t origin = origins[a];
  origins[a] = origins[b];
  origins[b] = origin;
}

// Brings the weights of a row and its column together by a power of 2, if that gains enough. The
// diagonal counts, as in James, Langou and Lowery, or nearly triangular matrices would suffer.
static bool even_out(const syn_schur *form, ptrdiff_t line, ptrdiff_t first, ptrdiff_t end,
                     double *scale) {
  const double own = syn_pair_size(syn_schur_element(form, line, line));
  double row = syn_safe_hypot(own, weight_of(form, line, true, first, end)),
         column = syn_safe_hypot(own, weight_of(form, line, false, first, end)), factor = 1;
  const double before = row + column;
  if (row == 0 || column == 0) return false;
  while (2 * column < row && *scale * factor < LARGEST_SCALE) factor *= 2, column *= 2, row /= 2;
  while (column > 2 * row && *scale * factor > 1 / LARGEST_SCALE)
    factor /= 2, column /= 2, row *= 2;
  if (row + column >= 0.95 * before) return false;
  *scale *= factor;
  for (ptrdiff_t i = 0; i < form->size; i++)
    for (ptrdiff_t part = 0; i != line && part < form->parts; part++) {
      syn_schur_at(form, line, i)[part] /= factor;
      syn_schur_at(form, i, line)[part] *= factor;
    }
  return true;
}

void syn_balance(const syn_schur *form, double *scales, int32_t *origins) {
  for (int32_t i = 0; i < form->size; i++) {
    scales[i] = 1;
    origins[i] = i;
  }
  // A row or a column that is empty off the diagonal shows an eigenvalue, and is moved aside.
  ptrdiff_t first = 0, end = form->size;
  for (int is_row = 1; is_row >= 0; is_row--)
    for (ptrdiff_t width = 0; width != end - first;) {
      width = end - first;
      for (ptrdiff_t i = 0, from = is_row ? end - 1 : first; i < width; i++) {
        const ptrdiff_t line = is_row ? from - i : from + i;
        if (weight_of(form, line, is_row, first, end) == 0)
          exchange(form, line, is_row ? --end : first++, origins);
      }
    }
  bool has_changed = true;
  for (int round = 0; has_changed && round < MOST_ROUNDS; round++) {
    has_changed = false;
    for (ptrdiff_t i = first; i < end; i++)
      has_changed |= even_out(form, i, first, end, scales + i);
  }
}
