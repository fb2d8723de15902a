// The rows of attention that the fast way cannot give.
#include "modules/nn/compute/attention.h"

#include "base/error.h"
#include "compute/copy.h"
#include "compute/scratch.h"
#include "compute/temporary.h"
#include "kernels/elementary.h"
#include "kernels/range.h"
#include "modules/nn/compute/attention_head.h"

typedef struct careful_job {
  const syn_attention_call *call;
  // Whether each row of `v` has a value that is not finite; NULL if none has.
  const bool *is_tainted;
  ptrdiff_t room; // for a row of q, k or v in whole vectors
} careful_job;

static void read_row(const syn_head_matrix *m, ptrdiff_t row, ptrdiff_t count, double *values) {
  syn_convert_2d(&m->converter, (syn_window){(char *)values, 0, 8},
                 syn_window_at(m->window, row, 0), 1, count);
  values[count] = 0;
}

// What the mask adds to each score of a query: minus infinity where it hides the key.
static void read_mask(const syn_attention_call *call, const syn_head_matrix *mask, ptrdiff_t keys,
                      double *shifts) {
  if (!call->mask) {
    memset(shifts, 0, (size_t)keys * 8);
    return;
  }
  read_row(mask, 0, keys, shifts);
  for (ptrdiff_t i = 0; i < keys && call->mask->dtype == SYN_BOOL; i += 2)
    wasm_v128_store(shifts + i, (v128_t)SYN_SELECT((syn_f64)wasm_v128_load(shifts + i) == 0,
                                                   SYN_F64(-INFINITY), SYN_F64(0)));
}

static bool sees_any(const bool *is_tainted, const double *shifts, ptrdiff_t keys) {
  for (ptrdiff_t key = 0; key < keys; key++)
    if (is_tainted[key] && shifts[key] != -INFINITY) return true;
  return false;
}

static double dot(const double *a, const double *b, ptrdiff_t count) {
  syn_f64 sum = SYN_F64(0);
  for (ptrdiff_t i = 0; i < count; i += 2)
    sum += (syn_f64)wasm_v128_load(a + i) * (syn_f64)wasm_v128_load(b + i);
  return sum[0] + sum[1];
}

// One query in fp64, where nothing overflows, as if its hidden keys were absent.
static void attend_carefully(const void *context, ptrdiff_t task, char *scratch) {
  const careful_job *job = context;
  const syn_attention_call *call = job->call;
  const int32_t *sizes = call->q->shape, *of_v = call->v->shape;
  const ptrdiff_t query = task % sizes[2], head = task / sizes[2] % sizes[1],
                  batch = task / sizes[2] / sizes[1];
  const ptrdiff_t shared = head / (sizes[1] / of_v[1]), dims = sizes[3], out_dims = of_v[3];
  const ptrdiff_t keys = call->is_causal ? syn_max(query + 1 + of_v[2] - sizes[2], 0) : of_v[2];
  float *out = call->out + task * out_dims;
  const bool is_finite = syn_all_in_range(out, out_dims, 4, 0);
  if (is_finite && !job->is_tainted) return;
  double *q = (double *)scratch, *row = q + job->room, *sums = row + job->room,
         *scores = sums + job->room;
  const syn_head_matrix mask = call->mask
                                   ? syn_matrix_of_head(call->mask, batch, head, query, SYN_FP64)
                                   : (syn_head_matrix){0};
  if (keys) read_mask(call, &mask, keys, scores);
  if (is_finite &&
      !sees_any(job->is_tainted + (batch % of_v[0] * of_v[1] + shared) * of_v[2], scores, keys))
    return;

  const syn_head_matrix queries = syn_matrix_of_head(call->q, batch, head, query, SYN_FP64);
  const syn_head_matrix k = syn_matrix_of_head(call->k, batch, shared, 0, SYN_FP64),
                        v = syn_matrix_of_head(call->v, batch, shared, 0, SYN_FP64);
  read_row(&queries, 0, dims, q);
  double top = -INFINITY, total = 0;
  for (ptrdiff_t key = 0; key < keys && !isnan(top); key++) {
    if (scores[key] == -INFINITY) continue;
    read_row(&k, key, dims, row);
    scores[key] += dot(q, row, dims) * call->scale;
    if (!(scores[key] <= top)) top = scores[key];
  }
  memset(sums, 0, (size_t)job->room * 8);
  for (ptrdiff_t key = 0; key < keys && !isnan(top); key++) {
    if (scores[key] == -INFINITY) continue;
    const syn_f64 weight = syn_exp_f64(SYN_F64(scores[key] - top));
    total += weight[0];
    read_row(&v, key, out_dims, row);
    for (ptrdiff_t i = 0; i < out_dims; i += 2)
      wasm_v128_store(sums + i, (v128_t)((syn_f64)wasm_v128_load(sums + i) +
                                         weight * (syn_f64)wasm_v128_load(row + i)));
  }
  // A query that attends to nothing gives zeros.
  const double divisor = isnan(top) ? top : total == 0 ? 1 : total;
  for (ptrdiff_t i = 0; i < out_dims; i++) out[i] = (float)(sums[i] / divisor);
}

// Zeroes the rows of `values` that are not all finite, and notes which those were.
static bool clear_tainted_rows(const syn_tensor *values, bool *is_tainted) {
  const ptrdiff_t count = values->shape[3];
  bool has_any = false;
  for (ptrdiff_t i = syn_size(values) / count; i--;) {
    float *row = (float *)values->base + i * count;
    has_any |= is_tainted[i] = !syn_all_in_range(row, count, 4, 0);
    if (is_tainted[i]) memset(row, 0, (size_t)count * 4);
  }
  return has_any;
}

// Where the only trouble is in hidden rows of `v`, as in an unused cache, the fast way can go
// again.
static syn_status mend(const syn_attention_call *call, syn_tensor *clean, syn_tensor *flags) {
  careful_job job = {call, NULL,
                     syn_round_up(syn_max(call->q->shape[3], call->v->shape[3]) + 1, 2)};
  SYN_TRY(syn_copy_as(call->v, SYN_FP32, clean));
  SYN_TRY(syn_new_tensor(clean->shape, 3, SYN_BOOL, flags));
  if (clear_tainted_rows(clean, flags->base)) {
    syn_attention_call again = *call;
    if (clean->shape[0] == 1) clean->strides[0] = 0;
    again.v = clean;
    SYN_TRY(syn_attend_quickly(&again));
    job.is_tainted = flags->base;
  }
  const int32_t *sizes = call->q->shape, keys = call->v->shape[2];
  const ptrdiff_t rows = (ptrdiff_t)sizes[0] * sizes[1] * sizes[2];
  return syn_run_tasks(rows, (syn_work)rows * keys, 8 * (3 * (int64_t)job.room + keys + 2),
                       attend_carefully, &job);
}

syn_status syn_run_attention(const syn_attention_call *call) {
  SYN_TRY(syn_attend_quickly(call));
  const int32_t *sizes = call->q->shape;
  if (syn_all_in_range(call->out, (ptrdiff_t)sizes[0] * sizes[1] * sizes[2] * call->v->shape[3], 4,
                       0))
    return SYN_OK;
  syn_tensor clean = {0}, flags = {0};
  const syn_status status = mend(call, &clean, &flags);
  syn_release(&clean);
  syn_release(&flags);
  return status;
}
