#include "modules/linalg/eigen/tridiagonal.h"

#include "modules/linalg/base/matrix.h"
#include "modules/linalg/eigen/pairs.h"
#include "modules/linalg/eigen/secular.h"
#include <math.h>
#include <string.h>

// Up to this size, iterating is faster than dividing.
#define LEAF_SIZE 16
#define MOST_STEPS 60
// After this many steps, an element need only be small beside the whole matrix.
#define PATIENT_STEPS 12

// (x, y) becomes (c x - s y, s x + c y).
static void rotate_rows(double *x, double *y, ptrdiff_t count, double c, double s) {
  ptrdiff_t j = 0;
  for (; j + 2 <= count; j += 2) {
    const syn_pair a = syn_load_pair(x + j), b = syn_load_pair(y + j);
    syn_store_pair(x + j, c * a - s * b);
    syn_store_pair(y + j, s * a + c * b);
  }
  if (j == count) return;
  const double a = x[j], b = y[j];
  x[j] = c * a - s * b;
  y[j] = s * a + c * b;
}

// One step on the rows from `first` to `last`, which chases a bulge from the bottom to the top.
static __attribute__((noinline)) void step_ql(const syn_tridiagonal *matrix, ptrdiff_t first,
                                              ptrdiff_t last) {
  double *d = matrix->diagonal, *e = matrix->beside;
  const double slope = (d[first + 1] - d[first]) / (2 * e[first]);
  const double shift = d[first] - e[first] / (slope + copysign(sqrt(slope * slope + 1), slope));
  double pivot = d[last] - shift, c = 1, s = 1, moved = 0;
  ptrdiff_t i = last;
  for (; i > first; i--) {
    const double bulge = s * e[i - 1], kept = c * e[i - 1];
    const double squares = bulge * bulge + pivot * pivot;
    // The squares have underflowed, so the matrix splits here.
    if (squares < 0x1p-980) {
      pivot = 0;
      break;
    }
    // Each step waits for the last, so the division runs beside the root, and not after it.
    const double inverse = 1 / squares, length = e[i] = sqrt(squares), lower = d[i] - moved;
    const double mixed = ((d[i - 1] - lower) * bulge + 2 * pivot * kept) * inverse;
    s = bulge * inverse * length;
    c = pivot * inverse * length;
    moved = bulge * mixed;
    d[i] = lower + moved;
    pivot = pivot * mixed - kept;
    if (!matrix->vectors) continue;
    double *row = matrix->vectors + i * matrix->step;
    rotate_rows(row - matrix->step, row, matrix->size, c, s);
  }
  d[i] -= moved;
  e[i] = pivot;
  if (i > first) e[i - 1] *= c;
  e[last] = 0;
}

bool syn_iterate_tridiagonal(const syn_tridiagonal *matrix) {
  const double *d = matrix->diagonal, *e = matrix->beside, epsilon = matrix->epsilon;
  for (ptrdiff_t first = 0; first < matrix->size; first++)
    for (int steps = 0;; steps++) {
      const double least = steps < PATIENT_STEPS ? 0x1p-240 : epsilon;
      ptrdiff_t last = first;
      while (last + 1 < matrix->size &&
             fabs(e[last]) > least + epsilon / 2 * (fabs(d[last]) + fabs(d[last + 1])))
        last++;
      matrix->beside[last] = 0;
      if (last == first) break;
      if (steps == MOST_STEPS) return false;
      step_ql(matrix, first, last);
    }
  return true;
}

void syn_ascending_order(const double *values, ptrdiff_t count, int32_t *order) {
  for (int32_t i = 0; i < count; i++) {
    ptrdiff_t j = i;
    for (; j && values[order[j - 1]] > values[i]; j--) order[j] = order[j - 1];
    order[j] = i;
  }
}

// The halves of the columns in which a row of `vectors` is not zero.
enum { DEFLATED, LEFT, RIGHT, BOTH };

// Drops the rows whose eigenpair is final: those with a negligible z, and one of any two whose
// eigenvalues are so close that a rotation can move all of its z to the other.
static void deflate(const syn_tridiagonal *matrix, double rho, double tolerance, double *z,
                    const int32_t *order, int32_t *halves) {
  double *d = matrix->diagonal;
  for (ptrdiff_t i = 0, before = -1; i < matrix->size; i++) {
    const ptrdiff_t row = order[i];
    if (rho * fabs(z[row]) <= tolerance) {
      halves[row] = DEFLATED;
      continue;
    }
    if (before >= 0) {
      const double length = sqrt(z[row] * z[row] + z[before] * z[before]);
      const double c = z[row] / length, s = z[before] / length, gap = d[row] - d[before];
      if (fabs(gap * c * s) <= tolerance) {
        rotate_rows(matrix->vectors + before * matrix->step, matrix->vectors + row * matrix->step,
                    matrix->size, c, s);
        z[row] = length;
        d[before] += gap * s * s;
        d[row] -= gap * s * s;
        halves[row] |= halves[before];
        halves[before] = DEFLATED;
      }
    }
    before = row;
  }
}

// Joins the solutions of the first `half` rows and of the rest, which `link` had coupled.
static syn_status merge(const syn_tridiagonal *matrix, ptrdiff_t half, double link, double *room) {
  const ptrdiff_t size = matrix->size, step = matrix->step;
  double *d = matrix->diagonal, *vectors = matrix->vectors;
  double *rows = room, *mixes = rows + size * size, *z = mixes + size * size, *poles = z + size,
         *weights = poles + size, *values = weights + size, *spare = values + size;
  int32_t *order = (int32_t *)(spare + 2 * size), *halves = order + size, *places = halves + size,
          *moves = places + size;
  const double rho = 2 * fabs(link);
  double scale = syn_larger(rho, 0x1p-240);
  for (ptrdiff_t i = 0; i < size; i++) {
    halves[i] = i < half ? LEFT : RIGHT;
    z[i] = vectors[i * step + half - (i < half)] * (i < half || link > 0 ? sqrt(0.5) : -sqrt(0.5));
    scale = syn_larger(scale, fabs(d[i]));
  }
  syn_ascending_order(d, size, order);
  deflate(matrix, rho, 4 * matrix->epsilon * scale, z, order, halves);

  // Rows are grouped by their halves, so that the products skip the blocks of zeros.
  static const int32_t GROUPS[] = {LEFT, BOTH, RIGHT, DEFLATED};
  int32_t ends[4], moved = 0;
  for (int group = 0; group < 4; ends[group++] = moved)
    for (ptrdiff_t i = 0; i < size; i++)
      if (halves[i] == GROUPS[group]) moves[i] = moved++;
  ptrdiff_t count = 0;
  for (ptrdiff_t i = 0; i < size; i++) {
    const ptrdiff_t row = order[i];
    memcpy(rows + moves[row] * size, vectors + row * step, (size_t)size * sizeof *rows);
    values[moves[row]] = d[row];
    if (halves[row] == DEFLATED) continue;
    poles[count] = d[row] / scale;
    weights[count] = z[row];
    places[count++] = moves[row];
  }
  const syn_secular secular = {count,  poles, weights, rho / scale, matrix->epsilon / 2,
                               places, d,     mixes,   spare};
  if (!syn_solve_secular(&secular)) return SYN_ERROR_LINALG;
  for (ptrdiff_t i = 0; i < size; i++) {
    d[i] = i < count ? d[i] * scale : values[i];
    if (i >= count) memcpy(vectors + i * step, rows + i * size, (size_t)size * sizeof *rows);
  }
  const syn_matrix mix = syn_matrix_over(mixes, count, count, SYN_FP64, SYN_BY_ROWS),
                   old = syn_matrix_over(rows, size, size, SYN_FP64, SYN_BY_ROWS),
                   mixed = syn_matrix_over(vectors, size, step, SYN_FP64, SYN_BY_ROWS);
  for (int side = 0; side < 2; side++) {
    const ptrdiff_t row = side ? ends[0] : 0, depth = ends[side + 1] - row, col = side ? half : 0,
                    cols = side ? size - half : half;
    SYN_TRY(syn_multiply(1, syn_submatrix(mix, 0, row, count, depth),
                         syn_submatrix(old, row, col, depth, cols), 0,
                         syn_submatrix(mixed, 0, col, count, cols)));
  }
  return SYN_OK;
}

syn_status syn_divide_tridiagonal(const syn_tridiagonal *matrix, double *room) {
  if (matrix->size <= LEAF_SIZE) return syn_iterate_tridiagonal(matrix) ? SYN_OK : SYN_ERROR_LINALG;
  const ptrdiff_t half = matrix->size / 4 * 2;
  const double link = matrix->beside[half - 1];
  syn_tridiagonal part = *matrix;
  part.size = half;
  part.diagonal[half - 1] -= fabs(link);
  part.diagonal[half] -= fabs(link);
  SYN_TRY(syn_divide_tridiagonal(&part, room));
  part.size = matrix->size - half;
  part.diagonal += half;
  part.beside += half;
  part.vectors += half * (matrix->step + 1);
  SYN_TRY(syn_divide_tridiagonal(&part, room));
  return merge(matrix, half, link, room);
}
