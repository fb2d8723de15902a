#include "modules/nn/compute/attention.h"

#include "base/dtype.h"
#include "compute/gemm.h"
#include "compute/panels.h"
#include "compute/scratch.h"
#include "modules/nn/compute/attention_head.h"
#include "modules/nn/kernels/attention.h"
#include "modules/nn/kernels/rows.h"
#include <float.h>

enum {
  KEYS = 80,
  STREAMED_KEYS = 1024,
  FEW_QUERIES = 4,
  TILE_STEP = SYN_QUERIES * 4,
  ROW_TILE = 8
};

typedef struct attention_job {
  const syn_attention_call *call;
  ptrdiff_t heads, queries, keys, dims, out_dims;
  ptrdiff_t together; // queries in a task
} attention_job;

// One task's operands. The rows of `q`, `mask` and `out` start at its first query.
typedef struct head {
  syn_head_matrix q, k, v, mask;
  float *out, *weights;
  ptrdiff_t queries, keys; // the second, that any of them attends to
  ptrdiff_t horizon;       // the last key of the first query
} head;

static head head_of(const attention_job *job, ptrdiff_t task) {
  const syn_attention_call *call = job->call;
  const ptrdiff_t blocks = syn_ceil_div(job->queries, job->together),
                  first = task % blocks * job->together;
  const ptrdiff_t batch = task / blocks / job->heads, index = task / blocks % job->heads;
  const ptrdiff_t shared = index / (job->heads / call->k->shape[1]);
  head h = {syn_matrix_of_head(call->q, batch, index, first, SYN_FP32),
            syn_matrix_of_head(call->k, batch, shared, 0, SYN_FP32),
            syn_matrix_of_head(call->v, batch, shared, 0, SYN_FP32)};
  if (call->mask) h.mask = syn_matrix_of_head(call->mask, batch, index, first, SYN_FP32);
  h.out = call->out + (task / blocks * job->queries + first) * job->out_dims;
  if (call->weights) h.weights = call->weights + (task / blocks * job->queries + first) * job->keys;
  h.queries = syn_min(job->together, job->queries - first);
  h.horizon = call->is_causal ? first + job->keys - job->queries : job->keys;
  h.keys = h.horizon < job->keys - h.queries ? h.horizon + h.queries : job->keys;
  return h;
}

static syn_window tile_at(float *tile) { return (syn_window){(char *)tile, TILE_STEP, 4}; }

// Writes `left` times the tile `right` to the tile `sums`, or adds it if `col` is not the first.
static void add_product(float *sums, const syn_head_matrix *left, ptrdiff_t row, ptrdiff_t col,
                        ptrdiff_t rows, const float *right, ptrdiff_t depth, ptrdiff_t queries,
                        float *staging) {
  const syn_gemm_kernels *kernels = syn_float_kernels();
  const syn_panels panels = {kernels, &left->converter, (char *)staging, !left->converter.hops};
  for (ptrdiff_t k = 0; k < depth; k += SYN_PANEL_BYTES / 4) {
    const syn_tile_run run = {.depth = syn_min(SYN_PANEL_BYTES / 4, depth - k),
                              .tiles = syn_ceil_div(queries * 4, kernels->tile_bytes),
                              .b = (const char *)(right + k * SYN_QUERIES),
                              .b_row_step = TILE_STEP,
                              .b_tile_step = kernels->tile_bytes,
                              .c = (char *)sums,
                              .c_row_step = TILE_STEP,
                              .accumulates = col + k > 0};
    syn_multiply_panels(&panels, syn_window_at(left->window, row, col + k), rows, run);
  }
}

// The keys are cut into the fewest blocks, of about equal size.
static ptrdiff_t block_of(ptrdiff_t keys_left) {
  return syn_ceil_div(keys_left, syn_ceil_div(keys_left, KEYS));
}

// Each block of weights was written relative to the top score of its time, which `tops` has.
static void settle_weights(const head *h, const syn_running_softmax *state, float *tops) {
  const ptrdiff_t blocks = syn_ceil_div(h->keys, KEYS);
  for (ptrdiff_t query = 0; query < h->queries; query++) {
    float *factors = tops + query * blocks, *row = h->weights + query * h->keys;
    syn_row_decay(factors, factors, blocks, state->tops[query]);
    for (ptrdiff_t key = 0, count; key < h->keys; key += count) {
      count = block_of(h->keys - key);
      syn_scale_row(row + key, count, *factors++ / state->totals[query]);
    }
  }
}

// A block of queries meets the keys a block at a time, with a running softmax.
static void attend_tiled(const void *context, ptrdiff_t task, char *scratch) {
  const attention_job *job = context;
  head h = head_of(job, task);
  float *staging = (float *)scratch, *scores = staging + SYN_STAGING_BYTES / 4,
        *mask = scores + KEYS * SYN_QUERIES;
  float *queries = mask + KEYS * SYN_QUERIES, *output = queries + job->dims * SYN_QUERIES;
  float *tops = output + job->out_dims * SYN_QUERIES, factors[SYN_QUERIES];
  syn_running_softmax state;
  for (int i = 0; i < SYN_QUERIES; i++) {
    factors[i] = job->call->scale;
    // Finite, so that a hidden score's distance from it is never NaN.
    state.tops[i] = -FLT_MAX;
    state.totals[i] = 0;
  }
  // The products fill whole tiles only as far as there are queries.
  if (h.queries < SYN_QUERIES || h.keys <= 0) {
    const size_t tile_bytes = (size_t)syn_min(job->keys, KEYS) * TILE_STEP;
    memset(scores, 0, tile_bytes);
    memset(mask, 0, tile_bytes);
    memset(queries, 0, (size_t)(job->dims + job->out_dims) * TILE_STEP);
  }
  syn_convert_2d(&h.q.converter, tile_at(queries), syn_window_transposed(h.q.window), job->dims,
                 h.queries);
  syn_scale_columns(queries, job->dims, factors);
  h.v.window = syn_window_transposed(h.v.window);
  for (ptrdiff_t key = 0, block = 0, count; key < h.keys; key += count, block++) {
    count = block_of(h.keys - key);
    add_product(scores, &h.k, key, 0, count, queries, job->dims, h.queries, staging);
    if (job->call->mask) {
      syn_convert_2d(&h.mask.converter, tile_at(mask),
                     syn_window_transposed(syn_window_at(h.mask.window, 0, key)), count, h.queries);
      syn_apply_mask(scores, mask, count * SYN_QUERIES, h.mask.converter.from == SYN_BOOL);
    }
    if (job->call->is_causal) syn_hide_future(scores, count, key - h.horizon);
    syn_weigh_scores(&state, scores, count, output, key ? job->out_dims : 0, h.queries);
    add_product(output, &h.v, 0, key, job->out_dims, scores, count, h.queries, staging);
    if (!h.weights) continue;
    syn_copy_2d((syn_window){(char *)(h.weights + key), h.keys * 4, 4},
                syn_window_transposed(tile_at(scores)), h.queries, count, 4);
    for (ptrdiff_t i = 0; i < h.queries; i++)
      tops[i * syn_ceil_div(h.keys, KEYS) + block] = state.tops[i];
  }
  if (h.weights) settle_weights(&h, &state, tops);
  for (int i = 0; i < SYN_QUERIES; i++) factors[i] = 1 / state.totals[i];
  syn_scale_columns(output, job->out_dims, factors);
  syn_copy_2d((syn_window){(char *)h.out, job->out_dims * 4, 4},
              syn_window_transposed(tile_at(output)), h.queries, job->out_dims, 4);
}

// One query, as in generating text, streams its keys and values.
static void attend_once(const void *context, ptrdiff_t task, char *scratch) {
  const attention_job *job = context;
  const head h = head_of(job, task);
  const syn_gemm_kernels *kernels = syn_float_kernels();
  const ptrdiff_t room = syn_round_up(job->keys, 4);
  float *scores = (float *)scratch, *mask = scores + room, *query = mask + room,
        *piece = query + job->dims;
  memset(h.out, 0, (size_t)job->out_dims * 4);
  if (h.keys <= 0) return;
  syn_convert_2d(&h.q.converter, (syn_window){(char *)query, 0, 4}, h.q.window, 1, job->dims);
  syn_scale_row(query, job->dims, job->call->scale);
  kernels->dot[0](&(syn_dot_run){job->dims, h.keys, (char *)query, h.k.window.data, (char *)scores,
                                 0, h.k.window.row_step});
  if (job->call->mask) {
    syn_convert_2d(&h.mask.converter, (syn_window){(char *)mask, 0, 4}, h.mask.window, 1, h.keys);
    syn_apply_mask(scores, mask, h.keys, h.mask.converter.from == SYN_BOOL);
  }
  const float top = syn_row_top(scores, h.keys);
  const float total = syn_row_decay(scores, scores, h.keys, top > -FLT_MAX ? top : -FLT_MAX);
  // In pieces, as one long sum would drift.
  for (ptrdiff_t key = 0; key < h.keys; key += STREAMED_KEYS) {
    kernels->row(&(syn_tile_run){syn_min(STREAMED_KEYS, h.keys - key), job->out_dims / ROW_TILE,
                                 (char *)(scores + key), syn_window_at(h.v.window, key, 0).data,
                                 h.v.window.row_step, 0, (char *)piece});
    syn_add_bias((syn_window){(char *)h.out}, (syn_window){(char *)piece, 0, 4}, 1, job->out_dims);
  }
  syn_scale_row(h.out, job->out_dims, 1 / total);
  if (!h.weights) return;
  syn_scale_row(scores, h.keys, 1 / total);
  syn_copy_bytes(h.weights, scores, h.keys * 4);
}

static bool has_plain_rows(const syn_tensor *tensor) {
  return tensor->dtype == SYN_FP32 && tensor->strides[3] == 1 && tensor->shape[3] % ROW_TILE == 0;
}

syn_status syn_attend_quickly(const syn_attention_call *call) {
  const int32_t *sizes = call->q->shape;
  const bool streams =
      sizes[2] <= FEW_QUERIES && has_plain_rows(call->k) && has_plain_rows(call->v);
  const attention_job job = {call,
                             sizes[1],
                             sizes[2],
                             call->k->shape[2],
                             sizes[3],
                             call->v->shape[3],
                             streams ? 1 : SYN_QUERIES};
  const ptrdiff_t tasks = sizes[0] * job.heads * syn_ceil_div(job.queries, job.together);
  const int64_t dims = (int64_t)job.dims + job.out_dims;
  const int64_t tops = call->weights ? syn_ceil_div(job.keys, KEYS) : 0;
  const int64_t floats = streams ? 2 * ((int64_t)job.keys + 4) + dims
                                 : SYN_STAGING_BYTES / 4 + (2 * KEYS + dims + tops) * SYN_QUERIES;
  const double work = (double)tasks * (double)job.keys * (double)dims * (streams ? 0.15 : 1.5);
  return syn_run_tasks(tasks, (syn_work)(work < 1e15 ? work : 1e15), 4 * floats,
                       streams ? attend_once : attend_tiled, &job);
}
