// From a Hessenberg matrix to a triangular one with the same eigenvalues, and its eigenvectors.
#pragma once

#include "modules/linalg/eigen/pairs.h"

// Both matrices have rows with room for `size + 1` complex numbers, and a spare last row. What is
// spare holds zeros, so that loops need no tails.
typedef struct syn_schur {
  ptrdiff_t size, step; // `step` counts the doubles between rows
  ptrdiff_t parts;      // the doubles of an element: 1 or 2
  double *matrix;       // with no element much larger than 1
  double *basis;        // NULL, or the rows in whose terms `matrix` is given
} syn_schur;

static inline double *syn_schur_at(const syn_schur *form, ptrdiff_t row, ptrdiff_t column) {
  return form->matrix + row * form->step + column * form->parts;
}

static inline syn_pair syn_schur_element(const syn_schur *form, ptrdiff_t row, ptrdiff_t column) {
  const double *at = syn_schur_at(form, row, column);
  return form->parts == 2 ? syn_load_pair(at) : (syn_pair){*at, 0};
}

// Leaves both matrices complex, and the eigenvalues on the diagonal. Those of a real matrix are
// real or exact conjugates, with the upper one first. False if the sweeps did not converge.
bool syn_triangularize(syn_schur *form);

// Writes eigenvector `index` of a triangular form, at any scale. `room` holds as many elements.
void syn_schur_vector(const syn_schur *form, ptrdiff_t index, double *vector, double *room);
