// With z for the standardised input and h for the gradient times the weight, the input's gradient
// is scale (h - mean(h) - z mean(h z)).
#include "modules/grad/compute/norms.h"

#include "parallel/parallel.h"
#include <string.h>

typedef struct totals {
  double plain, weighted; // by z
} totals;

// Where a stretch has its weight and its terms, or the first of them.
typedef struct stretch {
  ptrdiff_t start, weight, term;
} stretch;

// Adds to the terms, and gives the stretch's sums of h and h z.
SYN_INLINE totals add_up(const syn_norm_pass *pass, stretch s, syn_spread spread,
                         bool is_by_elements) {
  const syn_f32 zero = SYN_F32(0);
  totals all = {0, 0};
  for (ptrdiff_t at = 0; at < pass->cohorts.length; at += SYN_SUMMED_RUN) {
    const ptrdiff_t count = syn_min(SYN_SUMMED_RUN, pass->cohorts.length - at);
    const ptrdiff_t first = is_by_elements ? at : 0;
    const float *x = pass->x + s.start + at, *gradient = pass->gradient + s.start + at;
    const float *weights = pass->weights + s.weight + first;
    float *by_weight = pass->weight_terms + s.term + first;
    float *by_bias = pass->bias_terms + s.term + first;
    syn_f32 plain[4] = {0}, weighted[4] = {0};
    SYN_EACH_VECTOR(count, {
      const syn_f32 z = syn_standardised(syn_get(x + i, n, SYN_F32(spread.mean)), spread);
      syn_f32 h = syn_get(gradient + i, n, zero);
      if (is_by_elements) {
        syn_put(by_weight + i, n, syn_get(by_weight + i, n, zero) + h * z);
        syn_put(by_bias + i, n, syn_get(by_bias + i, n, zero) + h);
        h *= syn_get(weights + i, n, zero);
      }
      plain[j] += h;
      weighted[j] += h * z;
    });
    all.plain += syn_total_of(plain);
    all.weighted += syn_total_of(weighted);
  }
  if (is_by_elements) return all;
  pass->weight_terms[s.term] = (float)all.weighted;
  pass->bias_terms[s.term] = (float)all.plain;
  return (totals){all.plain * pass->weights[s.weight], all.weighted * pass->weights[s.weight]};
}

SYN_INLINE void write_by_x(const syn_norm_pass *pass, stretch s, syn_spread spread, totals all,
                           bool is_by_elements) {
  const ptrdiff_t length = pass->cohorts.length;
  const double share = 1 / (double)(pass->cohorts.pieces * length);
  const float level = pass->is_centered ? (float)(all.plain * share) : 0,
              slope = (float)(all.weighted * share);
  const float *x = pass->x + s.start, *gradient = pass->gradient + s.start,
              *weights = pass->weights + s.weight;
  const syn_f32 zero = SYN_F32(0), weight = SYN_F32(*weights);
  float *out = pass->by_x + s.start;
  SYN_EACH_VECTOR(length, {
    const syn_f32 z = syn_standardised(syn_get(x + i, n, zero), spread);
    const syn_f32 h =
        syn_get(gradient + i, n, zero) * (is_by_elements ? syn_get(weights + i, n, zero) : weight);
    syn_put(out + i, n, (h - level - z * slope) * spread.scale);
  });
}

static syn_spread measure(const syn_norm_pass *pass, ptrdiff_t cohort) {
  return syn_measure_cohort(&pass->cohorts, cohort, pass->x, pass->is_centered, pass->eps);
}

static stretch piece_of(const syn_norm_pass *pass, ptrdiff_t cohort, ptrdiff_t piece) {
  const ptrdiff_t index = syn_stretch_of(&pass->cohorts, cohort, piece);
  return (stretch){index * pass->cohorts.length, index % pass->width, index};
}

__attribute__((noinline)) static void back_through_pieces(const syn_norm_pass *pass,
                                                          ptrdiff_t cohort) {
  const syn_spread spread = measure(pass, cohort);
  totals all = {0, 0};
  for (ptrdiff_t piece = 0; piece < pass->cohorts.pieces; piece++) {
    const totals own = add_up(pass, piece_of(pass, cohort, piece), spread, false);
    all.plain += own.plain;
    all.weighted += own.weighted;
  }
  for (ptrdiff_t piece = 0; piece < pass->cohorts.pieces; piece++)
    write_by_x(pass, piece_of(pass, cohort, piece), spread, all, false);
}

__attribute__((noinline)) static void back_through_row(const syn_norm_pass *pass, ptrdiff_t row,
                                                       ptrdiff_t first_term) {
  const syn_spread spread = measure(pass, row);
  const ptrdiff_t start = row * pass->cohorts.length, weight = start % pass->width;
  const stretch s = {start, weight, first_term + weight};
  write_by_x(pass, s, spread, add_up(pass, s, spread, true), true);
}

static void run_cohorts(const void *pass, ptrdiff_t begin, ptrdiff_t end, int worker) {
  (void)worker;
  for (; begin < end; begin++) back_through_pieces(pass, begin);
}

static ptrdiff_t rows_in_a_term(const syn_norm_pass *pass) {
  const int64_t rows = (int64_t)(pass->width / pass->cohorts.length) * SYN_SAMPLES_IN_A_TERM;
  return rows < pass->cohorts.count ? (ptrdiff_t)rows : pass->cohorts.count;
}

static void run_terms(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const syn_norm_pass *pass = context;
  const ptrdiff_t rows = rows_in_a_term(pass), width = pass->width;
  (void)worker;
  for (ptrdiff_t term = begin; term < end; term++) {
    memset(pass->weight_terms + term * width, 0, (size_t)width * 4);
    memset(pass->bias_terms + term * width, 0, (size_t)width * 4);
    for (ptrdiff_t row = term * rows; row < syn_min((term + 1) * rows, pass->cohorts.count); row++)
      back_through_row(pass, row, term * width);
  }
}

static syn_work work_of(const syn_cohorts *cohorts) {
  return (syn_work)cohorts->count * cohorts->pieces * (cohorts->length + 16);
}

void syn_norm_back_by_stretches(const syn_norm_pass *pass) {
  syn_parallel_for(pass->cohorts.count, work_of(&pass->cohorts), run_cohorts, pass);
}

void syn_norm_back_by_elements(const syn_norm_pass *pass) {
  syn_parallel_for(syn_ceil_div(pass->cohorts.count, rows_in_a_term(pass)), work_of(&pass->cohorts),
                   run_terms, pass);
}
