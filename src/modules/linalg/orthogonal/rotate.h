// Real plane rotations, which turn (x, y) to (c x + s y, c y - s x).
#pragma once

#include "modules/linalg/base/linalg.h"

typedef struct syn_givens {
  double c, s, r;
} syn_givens;

// The rotation that turns finite (x, y) to (r, 0), with r >= 0.
static inline syn_givens syn_make_givens(double x, double y) {
  double squares = x * x + y * y, scale = 1;
  if (!(squares > 0x1p-900 && squares < 0x1p900)) {
    if (x == 0 && y == 0) return (syn_givens){1, 0, 0};
    scale = squares > 1 ? 0x1p600 : 0x1p-600;
    x /= scale, y /= scale;
    squares = x * x + y * y;
  }
  const double r = sqrt(squares);
  return (syn_givens){x / r, y / r, r * scale};
}

typedef struct syn_rotation {
  union {
    float singles[2];
    double doubles[2];
  } by; // c and s
  int32_t x, y;
} syn_rotation;

// Rotations that wait to be applied to pairs of a matrix's columns. Many sweeps then pass over one
// strip of rows while it is in the cache. Set the first three members, and zero the others.
typedef struct syn_rotations {
  syn_matrix matrix; // column-major, of any dtype; with no rows, rotations are dropped
  syn_rotation *queue;
  ptrdiff_t capacity; // about 32 for each column
  ptrdiff_t count;
  syn_status status; // the first failure
} syn_rotations;

// With no more rows and columns than this, nothing fails, and a task may rotate.
enum { SYN_FEW_ROTATED = 48 };

// Applies all that wait, and returns `status`.
syn_status syn_flush_rotations(syn_rotations *rotations);

// Queues a rotation of columns `x` and `y`. It is fastest if `x` is the last one's `y`.
static inline void syn_rotate(syn_rotations *rotations, ptrdiff_t x, ptrdiff_t y, double c,
                              double s) {
  if (!rotations->matrix.rows) return;
  if (rotations->count == rotations->capacity) syn_flush_rotations(rotations);
  syn_rotation *next = rotations->queue + rotations->count++;
  next->x = (int32_t)x, next->y = (int32_t)y;
  if (syn_is_single(rotations->matrix.dtype))
    next->by.singles[0] = (float)c, next->by.singles[1] = (float)s;
  else
    next->by.doubles[0] = c, next->by.doubles[1] = s;
}
