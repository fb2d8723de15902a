// A block of queries meets all its keys at once, so its softmax is found once and no statistics of
// the forward pass are needed. That takes five products, against the forward pass's two.
#include "modules/grad/compute/attention.h"

#include "compute/gemm.h"
#include "compute/scratch.h"
#include "modules/grad/kernels/attention.h"
#include "modules/nn/compute/attention_head.h"

// How much of an inner axis a product takes at a time, for the first-level cache.
enum { DEPTH = 128 };

// The matrices in a thread's scratch. The first five belong to a head of keys, and the rest to a
// block of queries. A tile has a column for each query.
enum {
  KEYS,
  FINITE_KEYS, // scaled. A hidden key may hold anything, and meets a gradient of zero
  VALUES,
  BY_KEYS,
  BY_VALUES,
  QUERIES, // scaled
  GRADIENTS,
  QUERY_TILE,
  GRADIENT_TILE,
  SCORE_TILE,
  BY_SCORE_TILE,
  MATRICES
};

typedef struct backward_job {
  const syn_attention_pass *pass;
  ptrdiff_t keys, dims, out_dims;
  // What one task covers. Whatever adds to the same gradient is in one task, in a fixed order.
  ptrdiff_t batches, key_heads;
  int64_t starts[MATRICES + 1], widths[MATRICES]; // in floats
} backward_job;

typedef struct block {
  ptrdiff_t batch, head, first, rows;
} block;

static float *floats_of(syn_window matrix) { return (float *)matrix.data; }

// c = a b, or c += a b. The rows of `b` and `c` are padded to whole tiles.
static void multiply(syn_window c, syn_window a, syn_window b, ptrdiff_t rows, ptrdiff_t depth,
                     ptrdiff_t cols, bool accumulates) {
  const syn_gemm_kernels *kernels = syn_float_kernels();
  const syn_panels panels = {.kernels = kernels, .is_in_place = true};
  for (ptrdiff_t k = 0; k < depth; k += DEPTH) {
    const syn_tile_run run = {.depth = syn_min(DEPTH, depth - k),
                              .tiles = syn_ceil_div(cols * 4, kernels->tile_bytes),
                              .b = syn_window_at(b, k, 0).data,
                              .b_row_step = b.row_step,
                              .b_tile_step = kernels->tile_bytes,
                              .c = c.data,
                              .c_row_step = c.row_step,
                              .accumulates = accumulates || k > 0};
    syn_multiply_panels(&panels, syn_window_at(a, 0, k), rows, run);
  }
}

static void stage(syn_window staged, const syn_tensor *tensor, block at, ptrdiff_t cols) {
  const syn_head_matrix m = syn_matrix_of_head(tensor, at.batch, at.head, at.first, SYN_FP32);
  syn_convert_2d(&m.converter, staged, m.window, at.rows, cols);
}

static void scale_rows(syn_window out, syn_window in, ptrdiff_t rows, float scale,
                       bool drops_faults) {
  syn_scale_floats(floats_of(out), floats_of(in), rows * in.row_step / 4, scale, drops_faults);
}

// Where a block's rows go in a contiguous result of the shape of `like`.
static syn_window rows_in(float *result, const syn_tensor *like, block at) {
  const int32_t *sizes = like->shape;
  const ptrdiff_t row = (at.batch * sizes[1] + at.head) * sizes[2] + at.first;
  return (syn_window){(char *)(result + row * sizes[3]), (ptrdiff_t)sizes[3] * 4, 4};
}

// `spare` has room for the tile's transpose.
static void add_to_mask(const syn_tensor *by_mask, block at, syn_window tile, ptrdiff_t keys,
                        char *spare) {
  const syn_window rows = {spare, keys * 4, 4},
                   sums = syn_matrix_of_head(by_mask, at.batch, at.head, at.first, SYN_FP32).window;
  syn_copy_2d(rows, syn_window_transposed(tile), at.rows, keys, 4);
  for (ptrdiff_t i = 0; i < at.rows; i++)
    syn_add_bias(syn_window_at(sums, i, 0), syn_window_at(rows, i, 0), 1, keys);
}

static void back_through_block(const backward_job *job, const syn_window *m, block at) {
  const syn_attention_pass *pass = job->pass;
  const ptrdiff_t dims = job->dims, out_dims = job->out_dims, queries = at.rows;
  // The last key of the first query.
  const ptrdiff_t horizon = pass->is_causal ? at.first + job->keys - pass->q->shape[2] : job->keys;
  const ptrdiff_t keys = horizon < job->keys - queries ? horizon + queries : job->keys;
  const syn_window by_q = rows_in(pass->by_q, pass->q, at);
  if (keys <= 0) {
    memset(by_q.data, 0, (size_t)(queries * by_q.row_step));
    return;
  }
  // The spare columns would otherwise go through the softmax again and again, and turn subnormal.
  if (queries < SYN_QUERIES)
    memset(m[QUERY_TILE].data, 0, (size_t)(job->starts[MATRICES] - job->starts[QUERY_TILE]) * 4);
  stage(m[QUERIES], pass->q, at, dims);
  stage(m[GRADIENTS], pass->gradient, at, out_dims);
  scale_rows(m[QUERIES], m[QUERIES], queries, pass->scale, false);
  syn_copy_2d(m[QUERY_TILE], syn_window_transposed(m[QUERIES]), dims, queries, 4);
  syn_copy_2d(m[GRADIENT_TILE], syn_window_transposed(m[GRADIENTS]), out_dims, queries, 4);

  float *scores = floats_of(m[SCORE_TILE]), *by_scores = floats_of(m[BY_SCORE_TILE]);
  multiply(m[SCORE_TILE], m[KEYS], m[QUERY_TILE], keys, dims, queries, false);
  if (pass->mask) {
    const syn_head_matrix mask =
        syn_matrix_of_head(pass->mask, at.batch, at.head, at.first, SYN_FP32);
    syn_convert_2d(&mask.converter, m[BY_SCORE_TILE], syn_window_transposed(mask.window), keys,
                   queries);
    syn_mask_scores(scores, by_scores, keys, pass->mask->dtype == SYN_BOOL);
  }
  if (pass->is_causal) syn_hide_future(scores, keys, -horizon);
  multiply(m[BY_SCORE_TILE], m[VALUES], m[GRADIENT_TILE], keys, out_dims, queries, false);
  for (ptrdiff_t first = 0; first < queries; first += SYN_BLOCK)
    syn_softmax_back(scores + first, by_scores + first, keys);

  multiply(m[BY_VALUES], m[SCORE_TILE], m[GRADIENTS], keys, queries, out_dims, true);
  multiply(m[BY_KEYS], m[BY_SCORE_TILE], m[QUERIES], keys, queries, dims, true);
  multiply(m[QUERIES], syn_window_transposed(m[BY_SCORE_TILE]), m[FINITE_KEYS], queries, keys, dims,
           false);
  syn_copy_2d(by_q, m[QUERIES], queries, dims, 4);
  if (pass->by_mask) add_to_mask(pass->by_mask, at, m[BY_SCORE_TILE], keys, m[SCORE_TILE].data);
}

// One head of keys, with every query that attends to it.
static void back_through_keys(const backward_job *job, const syn_window *m, ptrdiff_t batch,
                              ptrdiff_t head) {
  const syn_attention_pass *pass = job->pass;
  const int32_t *sizes = pass->q->shape, *of_k = pass->k->shape;
  const block all = {batch, head, 0, job->keys};
  // This clears the sums, and the padding of the rows.
  memset(m[KEYS].data, 0, (size_t)job->starts[QUERY_TILE] * 4);
  stage(m[KEYS], pass->k, all, job->dims);
  stage(m[VALUES], pass->v, all, job->out_dims);
  scale_rows(m[FINITE_KEYS], m[KEYS], job->keys, pass->scale, true);
  const ptrdiff_t batches = sizes[0] / of_k[0], heads = sizes[1] / of_k[1];
  for (ptrdiff_t i = 0; i < batches * heads; i++) {
    for (ptrdiff_t first = 0; first < sizes[2]; first += SYN_QUERIES)
      back_through_block(job, m,
                         (block){batch + i / heads, head * heads + i % heads, first,
                                 syn_min(SYN_QUERIES, sizes[2] - first)});
  }
  syn_copy_2d(rows_in(pass->by_k, pass->k, all), m[BY_KEYS], job->keys, job->dims, 4);
  syn_copy_2d(rows_in(pass->by_v, pass->v, all), m[BY_VALUES], job->keys, job->out_dims, 4);
}

static void run_task(const void *context, ptrdiff_t task, char *scratch) {
  const backward_job *job = context;
  syn_window m[MATRICES];
  for (int i = 0; i < MATRICES; i++)
    m[i] = (syn_window){scratch + job->starts[i] * 4, (ptrdiff_t)job->widths[i] * 4, 4};
  const ptrdiff_t across = job->pass->k->shape[1] / job->key_heads;
  for (ptrdiff_t i = 0; i < job->batches * job->key_heads; i++)
    back_through_keys(job, m, task / across + i / job->key_heads,
                      task % across + i % job->key_heads);
}

static void lay_out(backward_job *job) {
  const int64_t tile = syn_float_kernels()->tile_bytes / 4, keys = job->keys;
  const int64_t dims = (job->dims + tile - 1) / tile * tile,
                out_dims = (job->out_dims + tile - 1) / tile * tile;
  const int64_t shapes[MATRICES][2] = {
      [KEYS] = {keys, dims},
      [FINITE_KEYS] = {keys, dims},
      [VALUES] = {keys, out_dims},
      [BY_KEYS] = {keys, dims},
      [BY_VALUES] = {keys, out_dims},
      [QUERIES] = {SYN_QUERIES, dims},
      [GRADIENTS] = {SYN_QUERIES, out_dims},
      [QUERY_TILE] = {dims, SYN_QUERIES},
      [GRADIENT_TILE] = {out_dims, SYN_QUERIES},
      [SCORE_TILE] = {keys, SYN_QUERIES},
      [BY_SCORE_TILE] = {keys, SYN_QUERIES},
  };
  for (int i = 0; i < MATRICES; i++) {
    job->widths[i] = shapes[i][1];
    job->starts[i + 1] = job->starts[i] + shapes[i][0] * shapes[i][1];
  }
}

syn_status syn_attend_backward(const syn_attention_pass *pass) {
  const int32_t *sizes = pass->q->shape, *of_k = pass->k->shape;
  const syn_tensor *by_mask = pass->by_mask;
  backward_job job = {pass,
                      of_k[2],
                      sizes[3],
                      pass->v->shape[3],
                      by_mask && !by_mask->strides[0] ? of_k[0] : 1,
                      by_mask && !by_mask->strides[1] ? of_k[1] : 1};
  lay_out(&job);
  const double work = (double)syn_size(pass->q) * (double)job.keys * 0.25;
  return syn_run_tasks(of_k[0] / job.batches * (of_k[1] / job.key_heads),
                       (syn_work)(work < 1e15 ? work : 1e15), job.starts[MATRICES] * 4, run_task,
                       &job);
}
