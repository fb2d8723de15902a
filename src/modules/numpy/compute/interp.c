#include "modules/numpy/compute/interp.h"

#include "base/dtype.h"
#include "base/error.h"
#include "compute/convert.h"
#include "compute/temporary.h"
#include "kernels/reals.h"
#include "parallel/parallel.h"

enum { CHUNK = 256 };

// The range of the knots is cut into equal buckets. Each knows the last knot before it, so that on
// an even grid a search takes a step or two.
typedef struct interp_job {
  const syn_tensor *x, *result;
  const double *xp, *fp;
  const int32_t *firsts;
  int32_t last, buckets, stride; // `stride` is the first step of a search
  double scale, left, right;
} interp_job;

// A NaN goes to the first.
static void find_buckets(const interp_job *job, int32_t *buckets, const double *x,
                         ptrdiff_t count) {
  const syn_f64 start = SYN_F64(job->xp[0]), scale = SYN_F64(job->scale);
  const v128_t most = wasm_f64x2_splat(job->buckets - 1), zero = wasm_f64x2_splat(0);
  for (ptrdiff_t i = 0; i < count; i += 2) {
    const v128_t place = (v128_t)(((syn_f64)wasm_v128_load(x + i) - start) * scale);
    const v128_t inside = wasm_f64x2_pmin(most, wasm_f64x2_pmax(zero, place));
    wasm_v128_store64_lane(buckets + i, wasm_i32x4_trunc_sat_f64x2_zero(inside), 0);
  }
}

// NumPy's answers at the ends, on a knot, and beside an infinity.
static double special_value(const interp_job *job, double x, int32_t at) {
  const double *xp = job->xp + at, *fp = job->fp + at;
  if (x != x) return job->last ? x : *fp;
  if (x < *xp) return job->left;
  if (at == job->last) return x > *xp ? job->right : *fp;
  if (x == *xp) return *fp;
  const double slope = (fp[1] - fp[0]) / (xp[1] - xp[0]), value = slope * (x - xp[0]) + fp[0];
  if (value == value) return value;
  return fp[0] == fp[1] ? *fp : slope * (x - xp[1]) + fp[1];
}

static void interpolate(const interp_job *job, double *x, ptrdiff_t count) {
  const double *xp = job->xp, *fp = job->fp;
  const int32_t last = job->last;
  int32_t at[CHUNK];
  find_buckets(job, at, x, count);
  for (ptrdiff_t i = 0; i < count; i++) at[i] = job->firsts[at[i]];
  // All take each step together, so that their loads overlap.
  for (int32_t step = job->stride; step; step /= 2) {
    for (ptrdiff_t i = 0; i < count; i++) {
      const int32_t next = (int32_t)syn_min(at[i] + step, last);
      at[i] += (next - at[i]) & -(int32_t)(xp[next] <= x[i]);
    }
  }
  for (ptrdiff_t i = 0; i < count; i += 2) {
    const syn_f64 own = (syn_f64)wasm_v128_load(x + i);
    syn_f64 value = own;
    bool is_plain = last > 0;
    if (is_plain) {
      const ptrdiff_t a = syn_min(at[i], last - 1), b = syn_min(at[i + 1], last - 1);
      const v128_t xs[] = {wasm_v128_load(xp + a), wasm_v128_load(xp + b)},
                   fs[] = {wasm_v128_load(fp + a), wasm_v128_load(fp + b)};
      const syn_f64 x0 = (syn_f64)syn_zip_low(xs[0], xs[1], 8),
                    x1 = (syn_f64)syn_zip_high(xs[0], xs[1], 8),
                    f0 = (syn_f64)syn_zip_low(fs[0], fs[1], 8),
                    f1 = (syn_f64)syn_zip_high(fs[0], fs[1], 8);
      value = (f1 - f0) / (x1 - x0) * (own - x0) + f0;
      is_plain = wasm_i64x2_all_true((v128_t)((own > x0) & (own < x1) & (value == value)));
    }
    for (int lane = 0; lane < 2 && !is_plain; lane++)
      value[lane] = special_value(job, own[lane], at[i + lane]);
    wasm_v128_store(x + i, (v128_t)value);
  }
}

static void interp_chunks(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const interp_job *job = context;
  const syn_tensor *x = job->x, *result = job->result;
  const ptrdiff_t size = syn_size(x);
  (void)worker;
  for (ptrdiff_t chunk = begin; chunk < end; chunk++) {
    const ptrdiff_t first = chunk * CHUNK, count = syn_min(CHUNK, size - first);
    double values[CHUNK + 1];
    values[count] = 0;
    syn_convert_elements(values, SYN_FP64, (char *)syn_data(x) + first * syn_width(x->dtype),
                         x->dtype, count);
    interpolate(job, values, syn_round_up(count, 2));
    syn_convert_elements((char *)result->base + first * syn_width(result->dtype), result->dtype,
                         values, SYN_FP64, count);
  }
}

static void fill_buckets(interp_job *job, int32_t *firsts) {
  int32_t filled = 0, widest = 0;
  firsts[0] = 0;
  for (int32_t knot = 0; knot <= job->last; knot++) {
    int32_t own[2];
    find_buckets(job, own, (const double[]){job->xp[knot], 0}, 2);
    while (filled < own[0]) firsts[++filled] = (int32_t)syn_max(knot - 1, 0);
    widest = (int32_t)syn_max(widest, knot - firsts[filled]);
  }
  while (++filled < job->buckets) firsts[filled] = job->last;
  job->stride = widest ? 1 << (31 - __builtin_clz((unsigned)widest)) : 0;
  job->firsts = firsts;
}

syn_status syn_run_interp(const syn_tensor *x, const syn_tensor *xp, const syn_tensor *fp,
                          double left, double right, const syn_tensor *result) {
  const int32_t size = syn_size(x), last = xp->shape[0] - 1;
  interp_job job = {x, result, syn_data(xp), syn_data(fp), NULL, last, .left = left, right};
  job.buckets = (int32_t)syn_min(2 * (ptrdiff_t)last + 1, size);
  job.scale = job.buckets / (job.xp[last] - job.xp[0]);
  syn_storage *storage;
  void *firsts;
  SYN_TRY(syn_new_scratch(4 * (uint64_t)job.buckets, &storage, &firsts));
  fill_buckets(&job, firsts);
  syn_parallel_for(syn_ceil_div(size, CHUNK), 4 * (syn_work)size, interp_chunks, &job);
  syn_storage_release(storage);
  return SYN_OK;
}
