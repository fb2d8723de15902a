// Francis's double-shift sweeps serve real and complex matrices alike. They leave blocks of 2 x 2,
// which are then split in complex arithmetic.
#include "modules/linalg/eigen/schur.h"

#include <float.h>
#include <string.h>

#define NEGLIGIBLE 0x1p-900
// The sweeps that one eigenvalue may take, and those after which it gets an exceptional shift.
#define MOST_SWEEPS 600
#define STALLED_SWEEPS 10
// After this many, an element need only be small beside its whole block.
#define PATIENT_SWEEPS 30

// I - weight v v^H, for v = (1, second, third).
typedef struct mirror {
  syn_pair second, third;
  double weight;
} mirror;

// Reflects `count` triples. Their members are `apart` doubles apart, and they are `step` apart.
static __attribute__((noinline)) void reflect_complex(const mirror *by, double *x, ptrdiff_t apart,
                                                      ptrdiff_t step, ptrdiff_t count) {
  const syn_pair second = by->second, third = by->third;
  const double weight = by->weight;
  for (; count > 0; count--, x += step) {
    const syn_pair a = syn_load_pair(x), b = syn_load_pair(x + apart),
                   c = syn_load_pair(x + 2 * apart);
    const syn_pair sum = weight * (a + syn_pair_times(syn_pair_conjugate(second), b) +
                                   syn_pair_times(syn_pair_conjugate(third), c));
    syn_store_pair(x, a - sum);
    syn_store_pair(x + apart, b - syn_pair_times(second, sum));
    syn_store_pair(x + 2 * apart, c - syn_pair_times(third, sum));
  }
}

SYN_INLINE syn_pair load_two(const double *x, ptrdiff_t step, bool is_adjacent) {
  return is_adjacent ? syn_load_pair(x) : (syn_pair){x[0], x[step]};
}

SYN_INLINE void store_two(double *x, ptrdiff_t step, bool is_adjacent, syn_pair two) {
  if (is_adjacent) {
    syn_store_pair(x, two);
  } else {
    x[0] = two[0];
    x[step] = two[1];
  }
}

SYN_INLINE void reflect_twos(const mirror *by, double *x, ptrdiff_t apart, ptrdiff_t step,
                             ptrdiff_t count, bool is_adjacent) {
  const double second = by->second[0], third = by->third[0], weight = by->weight;
  for (; count > 0; count -= 2, x += 2 * step) {
    const syn_pair a = load_two(x, step, is_adjacent), b = load_two(x + apart, step, is_adjacent),
                   c = load_two(x + 2 * apart, step, is_adjacent);
    const syn_pair sum = weight * (a + second * b + third * c);
    store_two(x, step, is_adjacent, a - sum);
    store_two(x + apart, step, is_adjacent, b - second * sum);
    store_two(x + 2 * apart, step, is_adjacent, c - third * sum);
  }
}

// The same for real triples, whose count is rounded up to an even one.
static __attribute__((noinline)) void reflect_real(const mirror *by, double *x, ptrdiff_t apart,
                                                   ptrdiff_t step, ptrdiff_t count) {
  if (step == 1)
    reflect_twos(by, x, apart, 1, count, true);
  else
    reflect_twos(by, x, 1, step, count, false);
}

static void set(const syn_schur *form, ptrdiff_t row, ptrdiff_t column, syn_pair value) {
  double *at = syn_schur_at(form, row, column);
  at[form->parts - 1] = value[1];
  at[0] = value[0];
}

static double size_at(const syn_schur *form, ptrdiff_t row, ptrdiff_t column) {
  return syn_pair_size(syn_schur_element(form, row, column));
}

// Applies, to both sides at `k`, the reflection that turns `x` to the first axis. Without a basis,
// only the block from `first` to `last` is kept up. Returns what becomes of x[0].
static __attribute__((noinline)) syn_pair reflect(const syn_schur *form, ptrdiff_t k,
                                                  ptrdiff_t first, ptrdiff_t last,
                                                  const syn_pair *x) {
  const double tail = syn_pair_size(x[1]) + syn_pair_size(x[2]), scale = syn_pair_size(x[0]) + tail;
  if (tail == 0) return x[0];
  const syn_pair a = x[0] / scale, b = x[1] / scale, c = x[2] / scale;
  const double head = sqrt(syn_pair_square(a)),
               length = sqrt(syn_pair_square(a) + syn_pair_square(b) + syn_pair_square(c));
  const syn_pair phase = head > 0x1p-400 ? a / head : (syn_pair){1, 0};
  const syn_pair inverse = syn_pair_conjugate(phase) / (head + length);
  mirror by = {syn_pair_times(inverse, b), syn_pair_times(inverse, c), 1 + head / length};

  void (*const kernel)(const mirror *, double *, ptrdiff_t, ptrdiff_t, ptrdiff_t) =
      form->parts == 2 ? reflect_complex : reflect_real;
  const ptrdiff_t top = form->basis ? 0 : first, end = form->basis ? form->size : last + 1;
  kernel(&by, syn_schur_at(form, k, k), form->step, form->parts, end - k);
  by.second = syn_pair_conjugate(by.second);
  by.third = syn_pair_conjugate(by.third);
  kernel(&by, syn_schur_at(form, top, k), form->parts, form->step, syn_min(k + 3, last) + 1 - top);
  if (form->basis) kernel(&by, form->basis + k * form->step, form->step, form->parts, form->size);
  return phase * (-length * scale);
}

// A square root of `z`, which is at most about 1.
static syn_pair square_root(syn_pair z) {
  const double size = syn_pair_size(z);
  if (size == 0) return z;
  const double larger = sqrt((sqrt(syn_pair_square(z / size)) * size + fabs(z[0])) / 2 + 0x1p-1074);
  const double smaller = z[1] / (2 * larger);
  return z[0] < 0 ? (syn_pair){smaller, larger} : (syn_pair){larger, smaller};
}

// The eigenvalues of the block of 2 x 2 at `k`, of which the second is nearer to its last element.
// Returns the first less that element.
static syn_pair solve_block(const syn_schur *form, ptrdiff_t k, bool is_real, syn_pair *values) {
  const syn_pair a = syn_schur_element(form, k, k), b = syn_schur_element(form, k, k + 1),
                 c = syn_schur_element(form, k + 1, k), d = syn_schur_element(form, k + 1, k + 1);
  const double scale = syn_pair_size(a - d) + syn_pair_size(b) + syn_pair_size(c);
  const syn_pair half = (a - d) / (2 * scale), product = syn_pair_times(b / scale, c / scale);
  const syn_pair root = square_root(syn_pair_times(half, half) + product), agreement = half * root;
  const syn_pair gap = agreement[0] + agreement[1] < 0 ? half - root : half + root;
  const syn_pair move = syn_pair_size(gap) == 0 ? gap : syn_pair_over(product, gap) * scale;
  values[0] = a + move;
  values[1] = d - move;
  if (is_real && root[1] != 0) {
    values[0] = (a + d) / 2 + root * scale;
    values[1] = syn_pair_conjugate(values[0]);
  }
  return gap * scale;
}

// Chases one bulge down the block from `first` to `last`, which has had `sweeps` with no split.
static __attribute__((noinline)) void sweep(const syn_schur *form, ptrdiff_t first, ptrdiff_t last,
                                            int sweeps) {
  syn_pair shifts[2];
  solve_block(form, last - 1, form->parts == 1, shifts);
  if (form->parts == 2 || shifts[0][1] == 0) shifts[0] = shifts[1];
  if (sweeps % STALLED_SWEEPS == 0) {
    // Any shift that has nothing to do with the matrix breaks a cycle. The ends take turns.
    const bool is_top = sweeps % (2 * STALLED_SWEEPS) == 0;
    const ptrdiff_t end = is_top ? first : last, row = is_top ? first + 1 : last - 1;
    const double reach = size_at(form, row, row - 1) + size_at(form, row + 1, row);
    shifts[0] = syn_schur_element(form, end, end) + (syn_pair){0.75, 0.66} * reach;
    shifts[1] = form->parts == 2 ? shifts[0] : syn_pair_conjugate(shifts[0]);
  }
  // The first column of (H - shifts[0])(H - shifts[1]), scaled so that it cannot underflow.
  const syn_pair corner = syn_schur_element(form, first, first), rest = corner - shifts[1];
  const double scale = syn_pair_size(rest) + size_at(form, first + 1, first);
  const syn_pair below = syn_schur_element(form, first + 1, first) / scale;
  syn_pair x[3] = {
      syn_pair_times(below, syn_schur_element(form, first, first + 1)) +
          syn_pair_times(corner - shifts[0], rest / scale),
      syn_pair_times(below, rest + (syn_schur_element(form, first + 1, first + 1) - shifts[0])),
      syn_pair_times(below, syn_schur_element(form, first + 2, first + 1))};
  if (form->parts == 1) x[0][1] = 0;
  reflect(form, first, first, last, x);
  for (ptrdiff_t k = first + 1; k < last; k++) {
    for (ptrdiff_t i = 0; i < 3; i++) {
      x[i] = syn_schur_element(form, k + i, k - 1);
      set(form, k + i, k - 1, (syn_pair){0});
    }
    set(form, k, k - 1, reflect(form, k, first, last, x));
  }
}

// The first row of the block that ends at `last`, which it cuts off from those above.
static ptrdiff_t split(const syn_schur *form, ptrdiff_t last, bool is_patient) {
  double largest = 0;
  for (ptrdiff_t k = last; !is_patient && k && size_at(form, k, k - 1) != 0; k--)
    largest = syn_larger(largest, size_at(form, k, k - 1) + size_at(form, k - 1, k - 1));
  for (ptrdiff_t k = last; k; k--) {
    double around = largest + size_at(form, k - 1, k - 1) + size_at(form, k, k);
    if (around == 0) around = size_at(form, k + 1, k) + (k > 1 ? size_at(form, k - 1, k - 2) : 0);
    if (size_at(form, k, k - 1) > DBL_EPSILON / 2 * around + NEGLIGIBLE) continue;
    set(form, k, k - 1, (syn_pair){0});
    return k;
  }
  return 0;
}

static void make_complex(const syn_schur *form, double *rows) {
  for (ptrdiff_t i = 0; rows && i < form->size; i++, rows += form->step)
    for (ptrdiff_t j = form->size; j--;) syn_store_pair(rows + 2 * j, (syn_pair){rows[j], 0});
}

bool syn_triangularize(syn_schur *form) {
  int sweeps = 0;
  for (ptrdiff_t last = form->size - 1; last > 0;) {
    const ptrdiff_t first = split(form, last, sweeps < PATIENT_SWEEPS);
    if (last - first < 2) {
      last = first - 1;
      sweeps = 0;
    } else {
      if (++sweeps > MOST_SWEEPS) return false;
      sweep(form, first, last, sweeps);
    }
  }
  const bool is_real = form->parts == 1;
  if (is_real) {
    make_complex(form, form->matrix);
    make_complex(form, form->basis);
    form->parts = 2;
  }
  for (ptrdiff_t k = 0; k + 1 < form->size; k++) {
    if (size_at(form, k + 1, k) == 0) continue;
    syn_pair values[2];
    const syn_pair vector[3] = {solve_block(form, k, is_real, values),
                                syn_schur_element(form, k + 1, k)};
    reflect(form, k, k, k + 1, vector);
    set(form, k, k, values[0]);
    set(form, k + 1, k + 1, values[1]);
    set(form, k + 1, k, (syn_pair){0});
  }
  return true;
}

void syn_schur_vector(const syn_schur *form, ptrdiff_t index, double *vector, double *room) {
  const syn_pair value = syn_schur_element(form, index, index);
  // A repeated eigenvalue is moved by a rounding error, so that there is something to divide by.
  const double least = syn_larger(DBL_EPSILON * syn_pair_size(value), NEGLIGIBLE);
  syn_store_pair(room + 2 * index, (syn_pair){1, 0});
  for (ptrdiff_t i = index; i--;) {
    const double *row = syn_schur_at(form, i, 0);
    syn_pair sum = {0}, gap = value - syn_load_pair(row + 2 * i);
    for (ptrdiff_t j = i + 1; j <= index; j++)
      sum += syn_pair_times(syn_load_pair(row + 2 * j), syn_load_pair(room + 2 * j));
    if (syn_pair_size(gap) < least) gap = (syn_pair){least, 0};
    const syn_pair element = syn_pair_over(sum, gap);
    syn_store_pair(room + 2 * i, element);
    // No element stays above 1, so the next cannot overflow.
    const double size = syn_pair_size(element);
    for (ptrdiff_t j = i; size > 1 && j <= index; j++)
      syn_store_pair(room + 2 * j, syn_load_pair(room + 2 * j) / size);
  }
  memset(vector, 0, (size_t)form->size * sizeof(syn_pair));
  for (ptrdiff_t i = 0; i <= index; i++) {
    const syn_pair weight = syn_load_pair(room + 2 * i);
    const double *row = form->basis + i * form->step;
    for (ptrdiff_t j = 0; j < 2 * form->size; j += 2)
      syn_store_pair(vector + j,
                     syn_load_pair(vector + j) + syn_pair_times(weight, syn_load_pair(row + j)));
  }
}
