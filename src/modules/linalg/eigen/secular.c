#include "modules/linalg/eigen/secular.h"

#include "modules/linalg/eigen/pairs.h"
#include "parallel/parallel.h"
#include <math.h>

// Enough for bisection alone to reach a root that is within epsilon squared of its pole.
#define MOST_STEPS 300

// The sum of z^2 / gap over some poles, and its derivative. A gap is measured from `origin` first,
// which keeps the small ones accurate.
static __attribute__((noinline)) syn_pair sum_terms(const syn_secular *problem, ptrdiff_t j,
                                                    ptrdiff_t end, double origin, double offset,
                                                    double *gaps) {
  const double *poles = problem->poles, *z = problem->z;
  syn_pair sums = {0}, slopes = {0};
  for (; j + 2 <= end; j += 2) {
    const syn_pair gap = syn_load_pair(poles + j) - origin - offset, top = syn_load_pair(z + j);
    const syn_pair ratio = top / gap;
    syn_store_pair(gaps + j, gap);
    sums += top * ratio;
    slopes += ratio * ratio;
  }
  const syn_pair total = {sums[0] + sums[1], slopes[0] + slopes[1]};
  if (j == end) return total;
  gaps[j] = poles[j] - origin - offset;
  const double ratio = z[j] / gaps[j];
  return total + (syn_pair){z[j], ratio} * ratio;
}

// Root `i` of 1 / rho + sum(z^2 / (pole - x)), by Li's "middle way": each step solves a model with
// only the two nearest poles, inside a bracket. `gaps` gets each pole's distance from the root.
static double find_root(const syn_secular *problem, ptrdiff_t i, double *gaps) {
  const double *poles = problem->poles, rho = problem->rho;
  const bool is_last = i == problem->count - 1;
  const ptrdiff_t left = i - is_last, right = left + 1;
  ptrdiff_t origin = i;
  double low = 0, high = is_last ? 2 * rho : poles[right] - poles[left], offset = high / 2;
  for (int step = 0; step < MOST_STEPS; step++) {
    const syn_pair below = sum_terms(problem, 0, right, poles[origin], offset, gaps),
                   above = sum_terms(problem, right, problem->count, poles[origin], offset, gaps);
    const double value = 1 / rho + below[0] + above[0];
    if (fabs(value) <= 4 * problem->epsilon * (1 / rho + fabs(below[0]) + fabs(above[0])))
      return poles[origin] + offset;
    if (!step && !is_last && value < 0) {
      origin = right;
      offset = -offset;
      high = 0;
    }
    *(value < 0 ? &low : &high) = offset;
    const double left_term = gaps[left] * below[1], right_term = gaps[right] * above[1];
    const double left_weight = left_term * gaps[left], right_weight = right_term * gaps[right];
    const double other = poles[left + right - origin] - poles[origin];
    // The model's root solves a x^2 - b x + c = 0.
    const double a = value - left_term - right_term, b = a * other + left_weight + right_weight,
                 c = (origin == left ? left_weight : right_weight) * other;
    const double half = (b + copysign(sqrt(fabs(b * b - 4 * a * c)), b)) / 2;
    double next = (b >= 0) != is_last ? c / half : half / a;
    const double resolution = 0x1p-51 * fabs(offset);
    if (step && (fabs(next - offset) <= resolution || high - low <= resolution))
      return poles[origin] + offset;
    if (!(next > low && next < high)) next = (low + high) / 2;
    offset = next;
  }
  return NAN;
}

static void find_roots(const void *job, ptrdiff_t begin, ptrdiff_t end, int worker) {
  (void)worker;
  const syn_secular *problem = job;
  for (ptrdiff_t i = begin; i < end; i++)
    problem->roots[i] = find_root(problem, i, problem->vectors + i * problem->count);
}

// products *= gaps / (poles - pole), from `j` to `end`.
static __attribute__((noinline)) void multiply_ratios(double *products, const double *gaps,
                                                      const double *poles, double pole, ptrdiff_t j,
                                                      ptrdiff_t end) {
  for (; j + 2 <= end; j += 2) {
    const syn_pair ratio = syn_load_pair(gaps + j) / (syn_load_pair(poles + j) - pole);
    syn_store_pair(products + j, syn_load_pair(products + j) * ratio);
  }
  if (j < end) products[j] *= gaps[j] / (poles[j] - pole);
}

// Turns a row of gaps into the unit vector along z / gaps.
static __attribute__((noinline)) void form_vector(const syn_secular *problem, const double *z,
                                                  double *row, double *ratios) {
  const ptrdiff_t count = problem->count;
  syn_pair squares = {0};
  for (ptrdiff_t j = 0; j + 2 <= count; j += 2) {
    const syn_pair ratio = syn_load_pair(z + j) / syn_load_pair(row + j);
    syn_store_pair(ratios + j, ratio);
    squares += ratio * ratio;
  }
  const double last = ratios[count - 1] = z[count - 1] / row[count - 1];
  const double scale = 1 / sqrt(squares[0] + squares[1] + (count % 2 ? last * last : 0));
  for (ptrdiff_t j = 0; j < count; j++) row[problem->places[j]] = ratios[j] * scale;
}

bool syn_solve_secular(const syn_secular *problem) {
  const ptrdiff_t count = problem->count;
  const double *poles = problem->poles;
  if (count == 1) {
    problem->roots[0] = poles[0] + problem->rho * problem->z[0] * problem->z[0];
    problem->vectors[0] = 1;
    return true;
  }
  syn_parallel_for(count, (syn_work)count * count * 4, find_roots, problem);
  // Gu and Eisenstat: the z for which the computed roots are exact gives orthogonal vectors.
  double *z = problem->room;
  for (ptrdiff_t i = 0; i < count; i++) z[i] = problem->vectors[i * count + i];
  for (ptrdiff_t i = 0; i < count; i++) {
    if (isnan(problem->roots[i])) return false;
    multiply_ratios(z, problem->vectors + i * count, poles, poles[i], 0, i);
    multiply_ratios(z, problem->vectors + i * count, poles, poles[i], i + 1, count);
  }
  for (ptrdiff_t i = 0; i < count; i++) z[i] = copysign(sqrt(fabs(z[i])), problem->z[i]);
  for (ptrdiff_t i = 0; i < count; i++)
    form_vector(problem, z, problem->vectors + i * count, z + count);
  return true;
}
