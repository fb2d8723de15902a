// Fills a plan's tables.
#include "modules/fft/compute/plan.h"

#include "base/error.h"
#include "compute/temporary.h"
#include "modules/fft/compute/roots.h"
#include "modules/fft/compute/smooth.h"

// The imaginary part goes `gap` bytes after the real one.
static void put_apart(const syn_fft_layout *plan, char *at, ptrdiff_t gap, syn_f64 z) {
  if (plan->key.is_double) {
    *(double *)at = z[0];
    *(double *)(at + gap) = z[1];
  } else {
    *(float *)at = (float)z[0];
    *(float *)(at + gap) = (float)z[1];
  }
}

static void put(const syn_fft_layout *plan, char *table, ptrdiff_t index, syn_f64 z) {
  const ptrdiff_t width = plan->kernels->width;
  put_apart(plan, table + index * width, width / 2, z);
}

// Fills a pack with the powers from `power` on, `step` apart.
static void put_pack(const syn_fft_layout *plan, char *at, const syn_fft_roots *roots,
                     int64_t power, int64_t step, bool is_turned) {
  for (ptrdiff_t lane = 0; lane < plan->kernels->lanes; lane++, power += step) {
    // Only a spare lane can pass the order.
    const syn_f64 z = syn_fft_root(roots, power < roots->order ? power : 0);
    put_apart(plan, at + lane * plan->kernels->width / 2, SYN_VECTOR,
              is_turned ? (syn_f64){z[1], -z[0]} : z);
  }
}

static void fill_stage(const syn_fft_layout *plan, syn_fft_stage stage,
                       const syn_fft_roots *roots) {
  char *table = plan->tables + stage.twiddles;
  for (ptrdiff_t rest = stage.length, index = 0; rest > 1;) {
    const ptrdiff_t radix = syn_fft_radix(rest);
    const int64_t unit = roots->order / rest;
    rest /= radix;
    for (ptrdiff_t i = 0; i < rest; i++)
      for (ptrdiff_t k = 1; k < radix; k++)
        put(plan, table, index++, syn_fft_root(roots, unit * i * k));
    for (ptrdiff_t k = 0; syn_fft_has_roots(radix) && k < radix; k++)
      put(plan, table, index++, syn_fft_root(roots, unit * rest * k));
  }
}

static void fill_smooth(const syn_fft_layout *plan, const syn_fft_roots *roots) {
  if (plan->whole.twiddles) fill_stage(plan, plan->whole, roots);
  if (!plan->between) return;
  fill_stage(plan, plan->first, roots);
  fill_stage(plan, plan->second, roots);
  // A joined row has its lanes along the first axis, and no twiddles for its first column.
  const ptrdiff_t across = plan->is_joined ? plan->first.length : plan->second.length;
  const ptrdiff_t along = plan->kept ? plan->kept : plan->whole.length / across;
  const int64_t unit = roots->order / plan->whole.length;
  char *at = plan->tables + plan->between;
  const ptrdiff_t lines = plan->kept ? syn_round_up(across, 2 * plan->kernels->lanes) : across;
  for (ptrdiff_t line = 0; line < lines; line += plan->kernels->lanes)
    for (ptrdiff_t k = plan->is_joined; k < along; k++, at += SYN_FFT_PACK)
      put_pack(plan, at, roots, unit * k * line, unit * k, false);
}

// The roots' order is twice the length.
static void fill_fold(const syn_fft_layout *plan, const syn_fft_roots *roots) {
  for (ptrdiff_t k = 0; plan->is_folded && k < plan->length / 2; k += plan->kernels->lanes)
    put_pack(plan, plan->tables + plan->fold + k * plan->kernels->width, roots, k + 1, 1, true);
}

// The chirp is exp(-πik² / length), and the taps are its conjugate.
static void fill_bluestein(const syn_fft_layout *plan, const syn_fft_roots *roots, char *taps) {
  for (ptrdiff_t k = 0; k < plan->length; k++) {
    const syn_f64 z = syn_fft_root(roots, (int64_t)k * k % roots->order), tap = {z[0], -z[1]};
    put(plan, plan->tables + plan->chirp, k, z);
    if (k < plan->terms) put(plan, taps, k, tap);
    put(plan, taps, k ? plan->whole.length - k : 0, tap);
  }
}

// The least number whose powers, with their negatives, are all the residues of a prime but 0.
static int64_t generator_of(int64_t prime) {
  for (int64_t base = 2;; base++) {
    int64_t count = 1;
    for (int64_t power = base; power != 1 && power != prime - 1; count++)
      power = power * base % prime;
    if (count == prime / 2) return base;
  }
}

// The taps are the roots of unity, in the order of the generator's powers.
static void fill_rader(const syn_fft_layout *plan, const syn_fft_roots *roots, char *taps) {
  const int64_t base = generator_of(plan->length);
  uint32_t *powers = (uint32_t *)(plan->tables + plan->powers);
  int64_t power = 1;
  for (ptrdiff_t k = 0; k < plan->length - 2; k++, power = power * base % plan->length) {
    if (k < plan->length / 2) powers[k] = (uint32_t)power;
    put(plan, taps, k, syn_fft_root(roots, 2 * power));
  }
}

// The filter is the transform of the taps.
static syn_status fill_filter(const syn_fft_layout *plan, const syn_fft_roots *roots) {
  const ptrdiff_t whole = plan->whole.length, bytes = whole * plan->kernels->width;
  syn_storage *storage;
  void *taps;
  SYN_TRY(syn_new_scratch((uint64_t)bytes, &storage, &taps));
  memset(taps, 0, (size_t)bytes);
  (plan->powers ? fill_rader : fill_bluestein)(plan, roots, taps);
  const double scale = (plan->powers ? 0.25 : 1) / (double)whole;
  const syn_fft_rows row = {taps, plan->tables + plan->filter, 0, 0, 1, false, scale};
  const syn_status status = syn_fft_smooth_rows(plan, &row);
  syn_storage_release(storage);
  return status;
}

static syn_status fill(const syn_fft_layout *plan) {
  syn_fft_roots roots;
  SYN_TRY(syn_fft_find_roots(plan->filter ? plan->whole.length : plan->key.n, &roots));
  fill_smooth(plan, &roots);
  if (plan->filter) {
    syn_storage_release(roots.storage);
    SYN_TRY(syn_fft_find_roots(2 * (int64_t)plan->length, &roots));
  }
  fill_fold(plan, &roots);
  const syn_status status = plan->filter ? fill_filter(plan, &roots) : SYN_OK;
  syn_storage_release(roots.storage);
  return status;
}

syn_status syn_fft_build(syn_fft_layout *plan, syn_tensor *tensor) {
  SYN_TRY(syn_new_tensor(&plan->words, 1, SYN_INT32, tensor));
  plan->tables = syn_data(tensor);
  memset(plan->tables, 0, (size_t)plan->words * 4);
  memcpy(plan->tables, &plan->key, sizeof plan->key);
  const syn_status status = fill(plan);
  if (status != SYN_OK) syn_release(tensor);
  return status;
}
