// The implicit QR iteration on a bidiagonal matrix, after Golub and Kahan, and Demmel and Kahan.
#include "modules/linalg/orthogonal/bidiagonal.h"

// Two sweeps for each value are usual.
enum { MOST_SWEEPS = 40 };

// A block with no zero above its diagonal, read from either end. Backwards it is its own transpose,
// so the two bases trade places.
typedef struct block {
  double *d, *e;
  ptrdiff_t step, last; // the indices of `d` are 0, step, ... last
  ptrdiff_t origin;     // the column of d[0]
  syn_rotations *left, *right;
} block;

static void queue(const block *b, ptrdiff_t i, syn_givens left, syn_givens right) {
  syn_rotate(b->left, b->origin + i, b->origin + i + b->step, left.c, left.s);
  syn_rotate(b->right, b->origin + i, b->origin + i + b->step, right.c, right.s);
}

static __attribute__((noinline)) void sweep_shifted(const block *b, double shift) {
  double *d = b->d, *e = b->e;
  const ptrdiff_t step = b->step, last = b->last;
  double x = (fabs(d[0]) - shift) * (copysign(1, d[0]) + shift / d[0]), bulge = e[0];
  double diagonal = d[0], above = e[0];
  for (ptrdiff_t i = 0; i != last; i += step) {
    const syn_givens right = syn_make_givens(x, bulge);
    if (i) e[i - step] = right.r;
    // A rotation depends only on a direction, so the second need not wait for the first's root,
    // unless its products could vanish.
    double length = right.r;
    if (fabs(x) + fabs(bulge) < 0x1p-300) x = right.c, bulge = right.s, length = 1;
    const syn_givens left = syn_make_givens(x * diagonal + bulge * above, bulge * d[i + step]);
    const double upper = right.c * above - right.s * diagonal, lower = right.c * d[i + step];
    const double next = i + step == last ? 0 : e[i + step];
    d[i] = left.r / length;
    x = left.c * upper + left.s * lower, bulge = left.s * next;
    diagonal = left.c * lower - left.s * upper, above = left.c * next;
    queue(b, i, left, right);
  }
  d[last] = diagonal, e[last - step] = x;
}

// This subtracts nothing, so tiny values keep their digits, and a zero comes out in one sweep.
static __attribute__((noinline)) void sweep_unshifted(const block *b) {
  double *d = b->d, *e = b->e;
  syn_givens left = {1, 0, 0}, right = left;
  for (ptrdiff_t i = 0; i != b->last; i += b->step) {
    right = syn_make_givens(d[i] * right.c, e[i]);
    if (i) e[i - b->step] = left.s * right.r;
    left = syn_make_givens(left.c * right.r, d[i + b->step] * right.s);
    d[i] = left.r;
    queue(b, i, left, right);
  }
  const double end = d[b->last] * right.c;
  d[b->last] = end * left.c, e[b->last - b->step] = end * left.s;
}

// The smaller singular value of the last 2 x 2. The matrix is scaled so that these squares are
// safe.
static double shift_of(const block *b) {
  const double f = fabs(b->d[b->last - b->step]), g = b->e[b->last - b->step],
               h = fabs(b->d[b->last]);
  return 2 * f * h / (sqrt((f + h) * (f + h) + g * g) + sqrt((f - h) * (f - h) + g * g));
}

static double larger(double a, double b) { return a > b ? a : b; }

bool syn_diagonalize(syn_bidiagonal b, syn_dtype dtype, syn_rotations *left, syn_rotations *right) {
  double *d = b.diagonal, *e = b.above, norm = 0;
  for (ptrdiff_t i = 0; i < b.size; i++) norm = larger(norm, fabs(d[i]) + fabs(e[i]));
  const double tolerance = syn_is_single(dtype) ? FLT_EPSILON / 4 : DBL_EPSILON * 2;
  const double negligible = norm * tolerance * tolerance;
  int64_t steps_left = (int64_t)MOST_SWEEPS * b.size * b.size;
  ptrdiff_t old_first = b.size;
  bool is_forward = true;
  for (ptrdiff_t last = b.size - 1; last > 0;) {
    ptrdiff_t first = last;
    double least = fabs(d[last]), most = least;
    for (; first > 0; first--) {
      const double above = fabs(e[first - 1]), before = fabs(d[first - 1]);
      if (above <= tolerance * (before + fabs(d[first])) + negligible) {
        e[first - 1] = 0;
        break;
      }
      least = before < least ? before : least, most = larger(most, larger(before, above));
    }
    if (first == last) {
      last--;
      continue;
    }
    steps_left -= last - first;
    if (steps_left < 0) return false;
    // A new block is chased from its larger end, which suits a graded matrix.
    if (last <= old_first) is_forward = fabs(d[first]) >= fabs(d[last]);
    old_first = first;
    const block part = is_forward
                           ? (block){d + first, e + first, 1, last - first, first, left, right}
                           : (block){d + last, e + last - 1, -1, first - last, last, right, left};
    if (least <= most * 0x1p-40)
      sweep_unshifted(&part);
    else
      sweep_shifted(&part, shift_of(&part));
  }
  return true;
}
