#include "compute/gemm.h"

#include "base/dtype.h"
#include "base/error.h"
#include "base/memory.h"
#include "compute/copy.h"
#include "compute/gemm_complex.h"
#include "compute/gemm_deep.h"
#include "compute/gemm_run.h"
#include "compute/map.h"
#include "compute/temporary.h"
#include "kernels/arithmetic.h"
#include "layout/loop.h"
#include "layout/strides.h"
#include "parallel/parallel.h"
#include <stdatomic.h>

// With fewer columns than this, the transposed product fills the tiles better.
enum { NARROW = 5 };
// From this size on, 16-bit dot products repay the copies that pair up their operands.
enum { PAIRED = 24 };
// In elements: of a pair of matrices that counts as small, and of a batch that is worth a copy.
enum { SMALL_OPERANDS = 128, MOST_CONVERTED = 1 << 24 };

static atomic_int tile_family = SYN_TILES_X86;

void syn_use_tile_family(syn_tile_family family) {
  if ((unsigned)family < SYN_TILE_FAMILIES) tile_family = (int)family;
}

const syn_gemm_kernels *syn_float_kernels(void) { return syn_gemm_f32 + tile_family; }

syn_tile_family syn_host_tile_family(bool is_fused) {
  // Wasm cannot ask, but the NaN that x86 makes is negative, and ARM's is positive.
  volatile float zero = 0;
  const float nan = zero / zero; // NOLINT(misc-redundant-expression)
  uint32_t bits;
  memcpy(&bits, &nan, sizeof bits);
  if (!(bits >> 31)) return SYN_TILES_ARM;
  return is_fused ? SYN_TILES_X86_FUSED : SYN_TILES_X86;
}

typedef struct gemm_job {
  syn_gemm_plan plan;
  syn_partition partition;
  syn_loop batches; // operands: C, A, B and the bias
  syn_gemm_operands first;
  char *scratch;
} gemm_job;

static void multiply_batch(const gemm_job *job, const syn_gemm_plan *plan, syn_gemm_operands own,
                           ptrdiff_t batch, int worker) {
  ptrdiff_t offsets[SYN_MAX_OPERANDS];
  syn_loop_offsets(&job->batches, 0, batch, offsets);
  own.c.data += offsets[0];
  own.a.data += offsets[1];
  own.b.data += offsets[2];
  if (own.bias.data) own.bias.data += offsets[3];
  syn_gemm_run(plan, &own, job->scratch + worker * plan->scratch_bytes);
}

static void multiply_batches(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const gemm_job *job = context;
  for (; begin < end; begin++) multiply_batch(job, &job->plan, job->first, begin, worker);
}

static void multiply_parts(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const gemm_job *job = context;
  for (ptrdiff_t task = begin; task < end; task++) {
    const syn_part part = syn_partition_get(&job->partition, task);
    const syn_gemm_plan plan = syn_gemm_part(&job->plan, part);
    multiply_batch(job, &plan, syn_operands_at(&job->first, part.row, part.col), part.batch,
                   worker);
  }
}

static void scale(const syn_tensor *c, double beta) {
  const syn_tensor factor = {.base = &beta, .dtype = SYN_FP64};
  syn_map_apart(&(syn_map_call){
      syn_mul_kernels[c->dtype], 3, {c, c, &factor}, {c->dtype, c->dtype, c->dtype}});
}

static syn_status multiply_all(gemm_job *job, const syn_product *p) {
  const ptrdiff_t batches = syn_loop_count(&job->batches, 0);
  const syn_work work = syn_worker_count() > 1 ? syn_gemm_work(&job->plan, batches) : 0;
  const int threads = syn_workers_for(work);
  ptrdiff_t tasks = batches;
  if (threads > 1) {
    job->partition = syn_gemm_partition(&job->plan, batches);
    tasks = syn_partition_cut(&job->partition, threads);
  }
  syn_storage *storage;
  void *scratch;
  SYN_TRY(syn_new_scratch((uint64_t)(job->plan.scratch_bytes * threads), &storage, &scratch));
  job->scratch = scratch;
  if (p->beta != 0 && p->beta != 1) scale(p->c, p->beta);
  syn_parallel_for(tasks, threads > 1 ? work : 0,
                   tasks == batches ? multiply_batches : multiply_parts, job);
  syn_storage_release(storage);
  return SYN_OK;
}

static syn_status run_kernels(const syn_gemm_kernels *kernels, const syn_product *p);

// For a C that the kernels cannot write as it lies, or that overlaps an operand.
static syn_status run_into_copy(const syn_gemm_kernels *kernels, const syn_product *p) {
  syn_tensor dense;
  SYN_TRY(syn_new_tensor(p->c->shape, p->c->rank, p->dtype, &dense));
  if (p->beta != 0) syn_copy_into(&dense, p->c);
  syn_product own = *p;
  own.c = &dense;
  const syn_status status = run_kernels(kernels, &own);
  if (status == SYN_OK) syn_copy_into(p->c, &dense);
  syn_release(&dense);
  return status;
}

static void find_operands(gemm_job *job, const syn_product *p) {
  syn_tensor batches[SYN_MAX_OPERANDS];
  const syn_tensor *const whole[] = {p->c, p->a, p->b, p->bias};
  const int count = p->bias ? 4 : 3;
  job->batches.rank = 0;
  for (int i = 0; i < count && p->c->rank > 2; i++) {
    batches[i] = *whole[i];
    batches[i].rank -= 2;
  }
  if (p->c->rank > 2)
    syn_loop_init(&job->batches,
                  (const syn_tensor *[]){batches, batches + 1, batches + 2, batches + 3}, count);
  job->first =
      (syn_gemm_operands){syn_first_matrix(p->a), syn_first_matrix(p->b), syn_first_matrix(p->c)};
  if (p->b_maker) job->first.b.row_step = job->first.b.col_step = 0;
  if (!p->bias) return;
  const int32_t *sizes = p->bias->shape + p->bias->rank - 2;
  job->first.bias = (syn_window){syn_data(p->bias), sizes[0] > 1 ? 4 : 0, sizes[1] > 1 ? 4 : 0};
}

// Small enough that its pairs are within the limit of a tensor, too.
static bool fits_pairs(const syn_tensor *t) {
  return (syn_width(t->dtype) == 1 || t->dtype == SYN_INT16) && syn_size(t) < SYN_MAX_SIZE / 4;
}

static bool has_short_operands(const syn_product *p) {
  return p->dtype == SYN_INT32 && fits_pairs(p->a) && fits_pairs(p->b);
}

static void use_kernels(syn_gemm_plan *plan, const syn_gemm_kernels *kernels, const syn_product *p,
                        syn_dtype operands) {
  plan->kernels = kernels;
  syn_converter_init(&plan->a_converter, p->a->dtype, operands);
  syn_converter_init(&plan->b_converter, p->b->dtype, operands);
}

static syn_status run_kernels(const syn_gemm_kernels *kernels, const syn_product *p) {
  const syn_tensor *c = p->c;
  if (syn_may_overlap(c, p->a) || syn_may_overlap(c, p->b)) return run_into_copy(kernels, p);
  gemm_job job;
  find_operands(&job, p);
  const ptrdiff_t size = syn_width(p->dtype);
  const bool is_writable = c->dtype == p->dtype && job.first.c.col_step == size;
  syn_converter c_converter;
  syn_converter_init(&c_converter, p->dtype, c->dtype);
  syn_gemm_plan *plan = &job.plan;
  use_kernels(plan, kernels, p, p->dtype);
  plan->rows = c->shape[c->rank - 2];
  plan->cols = c->shape[c->rank - 1];
  plan->depth = p->a->shape[p->a->rank - 1];
  plan->alpha = p->alpha == 1 ? NULL : &p->alpha;
  plan->accumulates = p->beta != 0;
  plan->has_gaps = is_writable && plan->rows > 1 && job.first.c.row_step != plan->cols * size;
  plan->c_converter = is_writable ? NULL : &c_converter;
  plan->activation = p->activation;
  plan->b_maker = p->b_maker;
  plan->has_short_operands = has_short_operands(p);
  syn_gemm_prepare(plan, job.first.b);
  // Dot products run along k, so 16-bit elements are in pairs as they lie.
  if (plan->path == SYN_GEMM_DOT && plan->has_short_operands)
    use_kernels(plan, &syn_gemm_pairs, p, SYN_INT16);
  if (!is_writable && (plan->path != SYN_GEMM_PACKED || plan->accumulates))
    return run_into_copy(kernels, p);
  return multiply_all(&job, p);
}

// A copy of `source` in which each int32 is two int16 that follow each other along `axis`, the
// last two axes' k. An odd k ends with a zero.
static syn_status pair_up(const syn_tensor *source, int32_t axis, syn_tensor *pairs) {
  const int32_t last = source->rank - 1;
  if (axis != last && source->strides[axis] == 1) {
    // A transposed table is copied in its own order.
    syn_tensor table = *source;
    syn_swap_axes(&table, axis, last);
    SYN_TRY(pair_up(&table, last, pairs));
    syn_swap_axes(pairs, axis, last);
    return SYN_OK;
  }
  syn_shape shape = syn_shape_of(source);
  const int32_t depth = shape.sizes[axis];
  shape.sizes[axis] = depth - depth / 2;
  SYN_TRY(syn_new_tensor(shape.sizes, shape.rank, SYN_INT32, pairs));
  if (depth % 2) memset(pairs->base, 0, (size_t)syn_size(pairs) * 4);
  syn_tensor from = *source, to = *pairs;
  to.dtype = SYN_INT16;
  for (int i = 0; i < to.rank; i++) to.strides[i] *= 2;
  if (axis == last) {
    to.shape[axis] = depth;
    to.strides[axis] = 1;
    syn_copy_into(&to, &from);
    return SYN_OK;
  }
  from.strides[axis] *= 2;
  for (int half = 0; half < 2; half++, to.offset++, from.offset += source->strides[axis]) {
    from.shape[axis] = to.shape[axis] = (depth + 1 - half) / 2;
    syn_copy_into(&to, &from);
  }
  return SYN_OK;
}

// Copies both operands whole into the form that the kernels read.
static syn_status multiply_copies(const syn_gemm_kernels *kernels, const syn_product *p) {
  syn_tensor copies[2] = {0};
  syn_status status = SYN_OK;
  for (int i = 0; i < 2 && status == SYN_OK; i++) {
    const syn_tensor *source = i ? p->b : p->a;
    status = kernels == &syn_gemm_pairs ? pair_up(source, source->rank - 1 - i, copies + i)
                                        : syn_dense_as(source, p->dtype, copies + i);
  }
  syn_product own = *p;
  own.a = copies, own.b = copies + 1;
  if (status == SYN_OK) status = run_kernels(kernels, &own);
  syn_release(copies);
  syn_release(copies + 1);
  return status;
}

// Staging costs more for each small matrix than its product, so a batch is converted all at once.
static bool is_better_converted(const syn_product *p) {
  const int32_t *sizes = p->c->shape + p->c->rank - 2, depth = p->a->shape[p->a->rank - 1];
  const ptrdiff_t size = syn_width(p->dtype);
  return p->c->rank > 2 && !p->b_maker &&
         (syn_width(p->a->dtype) < size || syn_width(p->b->dtype) < size) &&
         ((int64_t)sizes[0] + sizes[1]) * depth <= SMALL_OPERANDS &&
         (int64_t)syn_size(p->a) + syn_size(p->b) <= MOST_CONVERTED;
}

static const syn_gemm_kernels *kernels_for(syn_dtype dtype) {
  if (syn_is_float(dtype)) return (dtype == SYN_FP32 ? syn_gemm_f32 : syn_gemm_f64) + tile_family;
  return syn_width(dtype) == 4 ? &syn_gemm_32 : &syn_gemm_64;
}

static syn_status multiply(const syn_product *p) {
  const syn_gemm_kernels *kernels = kernels_for(p->dtype);
  const int32_t *sizes = p->c->shape + p->c->rank - 2;
  const bool pairs = has_short_operands(p) &&
                     syn_min(syn_min(sizes[0], sizes[1]), p->a->shape[p->a->rank - 1]) >= PAIRED;
  if (pairs || is_better_converted(p)) return multiply_copies(pairs ? &syn_gemm_pairs : kernels, p);
  return run_kernels(kernels, p);
}

static bool rows_continue(const syn_tensor *tensor, int back) {
  const int rows = tensor->rank - 2, axis = tensor->rank - back;
  return tensor->shape[rows] == 1 ||
         tensor->strides[axis] == (int64_t)tensor->strides[rows] * tensor->shape[rows];
}

static void join_to_rows(syn_tensor *tensor, int back) {
  const int rows = tensor->rank - 2, axis = tensor->rank - back;
  if (tensor->shape[rows] == 1) tensor->strides[rows] = tensor->strides[axis];
  tensor->shape[rows] *= tensor->shape[axis];
  tensor->shape[axis] = 1;
}

// Batches that share one B are just more rows, and then B is packed once for all of them.
static void join_batches(syn_tensor *a, const syn_tensor *b, syn_tensor *out) {
  for (int back = 3; back <= a->rank; back++) {
    if (back <= b->rank && b->shape[b->rank - back] != 1) return;
    if (a->shape[a->rank - back] == 1) continue;
    if (!rows_continue(a, back) || !rows_continue(out, back)) return;
    join_to_rows(a, back);
    join_to_rows(out, back);
  }
}

// Narrow results fill the tiles badly. And where B's columns are contiguous, as a layer's weights
// are, packing it means transposing it: the smaller operand should take that trouble.
static bool is_better_transposed(const syn_product *p) {
  const int32_t *sizes = p->c->shape + p->c->rank - 2;
  if (sizes[1] < NARROW) return sizes[0] >= 2 * NARROW;
  const int32_t *strides = p->b->strides + p->b->rank - 2;
  // Dot products are better for few rows, unless those all but fill one fp32 tile of 8 columns.
  const bool suits_tiles =
      sizes[0] > SYN_FEW_ROWS || (p->dtype == SYN_FP32 && (sizes[0] == 7 || sizes[0] == 8));
  return syn_is_float(p->dtype) && strides[0] == 1 && strides[1] != 1 && suits_tiles &&
         sizes[0] < sizes[1];
}

// A sum of no products is that of one product of zeros.
static void stand_in_zeros(syn_tensor *operand, int32_t axis, syn_dtype dtype) {
  static const uint64_t zero = 0;
  operand->base = (void *)&zero;
  operand->offset = 0;
  operand->dtype = dtype;
  operand->shape[axis] = 1;
  memset(operand->strides, 0, sizeof operand->strides);
}

syn_status syn_gemm(const syn_product *product) {
  if (!syn_size(product->c)) return SYN_OK;
  if (syn_is_complex(product->dtype)) return syn_complex_gemm(product);
  if (syn_is_deep(product)) return syn_deep_gemm(product);
  syn_tensor a = *product->a, b = *product->b, c = *product->c, bias;
  syn_product p = *product;
  p.a = &a, p.b = &b, p.c = &c;
  if (!a.shape[a.rank - 1]) {
    stand_in_zeros(&a, a.rank - 1, p.dtype);
    stand_in_zeros(&b, b.rank - 2, p.dtype);
    b.shape[b.rank - 1] = c.shape[c.rank - 1];
    p.b_maker = NULL;
  }
  if (p.b_maker) return multiply(&p);
  if (!p.bias || (p.bias->rank == 2 && p.bias->shape[0] == 1)) join_batches(&a, &b, &c);
  if (!is_better_transposed(&p)) return multiply(&p);
  syn_swap_axes(&a, a.rank - 2, a.rank - 1);
  syn_swap_axes(&b, b.rank - 2, b.rank - 1);
  syn_swap_axes(&c, c.rank - 2, c.rank - 1);
  p.a = &b, p.b = &a;
  if (p.bias) {
    bias = *p.bias;
    syn_swap_axes(&bias, bias.rank - 2, bias.rank - 1);
    p.bias = &bias;
  }
  return multiply(&p);
}
