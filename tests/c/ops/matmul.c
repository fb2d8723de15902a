// syn_matmul on every path, tile family, layout and dtype.
#include "compute/gemm_plan.h"
#include "support/tensors.h"

typedef struct dimensions {
  int32_t rows, depth, cols;
} dimensions;

typedef struct typing {
  syn_dtype a, b, result;
} typing;

// Either side of the limits of each path, and of a block in each direction.
static const dimensions sizes[] = {
    {1, 1, 1},   {1, 3, 203}, {1, 2, 201},  {2, 3, 4},    {4, 6, 16},  {5, 5, 17},  {1, 16, 37},
    {1, 70, 3},  {2, 17, 33}, {10, 19, 13}, {11, 19, 13}, {20, 9, 35}, {21, 9, 35}, {37, 21, 1},
    {37, 21, 3}, {23, 1, 19}, {3, 0, 5},    {0, 4, 5},    {4, 3, 0},
};
static const dimensions large_sizes[] = {{21, 515, 17}, {3, 4101, 5},  {1, 35, 530},
                                         {3, 19, 1043}, {21, 7, 1043}, {22, 257, 259}};

static const typing floats[] = {
    {SYN_FP32, SYN_FP32, SYN_FP32}, {SYN_FP64, SYN_FP64, SYN_FP64}, {SYN_FP16, SYN_FP16, SYN_FP16},
    {SYN_BF16, SYN_BF16, SYN_BF16}, {SYN_FP32, SYN_FP16, SYN_FP32}, {SYN_FP32, SYN_FP64, SYN_FP64},
};
static const typing integers[] = {
    {SYN_INT8, SYN_INT8, SYN_INT32},      {SYN_INT32, SYN_INT32, SYN_INT32},
    {SYN_INT64, SYN_INT64, SYN_INT64},    {SYN_UINT8, SYN_INT16, SYN_INT32},
    {SYN_UINT16, SYN_UINT16, SYN_INT32},  {SYN_UINT32, SYN_UINT32, SYN_UINT32},
    {SYN_UINT64, SYN_UINT64, SYN_UINT64}, {SYN_INT4, SYN_INT4, SYN_INT32},
    {SYN_BOOL, SYN_BOOL, SYN_BOOL},
};

static syn_tile_family family;

// Each operand has either all of the result's batches, or one.
static void check_product(const syn_tensor *a, const syn_tensor *b, const syn_tensor *c,
                          dimensions d) {
  const value *left = elements_of(a), *right = elements_of(b);
  for (int32_t at = 0; at < syn_size(c); at++) {
    const int32_t batch = at / (d.rows * d.cols), row = at / d.cols % d.rows, col = at % d.cols;
    const int32_t a_at = d.depth ? (batch * d.rows + row) * d.depth % syn_size(a) : 0;
    const int32_t b_at = d.depth ? (batch * d.depth * d.cols + col) % syn_size(b) : 0;
    value sum = small_value(0);
    for (int32_t k = 0; k < d.depth; k++)
      sum = plus(sum, times(left[a_at + k], right[b_at + k * d.cols]));
    CHECK_VALUE(c->dtype, element(c, at), sum);
  }
}

static void check_matrices(typing t, dimensions d, layout a_order, layout b_order) {
  describe("%s by %s, %dx%dx%d, layouts %d and %d, family %d", syn_dtype_name(t.a),
           syn_dtype_name(t.b), d.rows, d.depth, d.cols, a_order, b_order, family);
  const syn_tensor a = new_tensor(t.a, LIST(d.rows, d.depth), a_order, any_term);
  const syn_tensor b = new_tensor(t.b, LIST(d.depth, d.cols), b_order, any_term);
  // A given `out` is guarded, and holds values that must not leak into the sums.
  syn_tensor c = new_tensor(t.result, LIST(d.rows, d.cols),
                            random_below(4) ? ROW_MAJOR : TRANSPOSED, any_term);
  CHECK_OK(syn_matmul(&a, &b, &c));
  check_product(&a, &b, &c, d);
  free_buffers();
}

static void check_batches(typing t, dimensions d, int32_t a_batches, int32_t b_batches) {
  describe("%s, %d and %d batches of %dx%dx%d, family %d", syn_dtype_name(t.a), a_batches,
           b_batches, d.rows, d.depth, d.cols, family);
  const syn_tensor a = new_tensor(t.a, LIST(a_batches, d.rows, d.depth), ROW_MAJOR, any_term);
  const syn_tensor b = new_tensor(t.b, LIST(b_batches, d.depth, d.cols), PADDED, any_term);
  syn_tensor c = {0};
  CHECK_OK(syn_matmul(&a, &b, &c));
  CHECK(c.dtype == t.result);
  CHECK(has_shape(&c, LIST((int32_t)syn_max(a_batches, b_batches), d.rows, d.cols)));
  check_product(&a, &b, &c, d);
  syn_release(&c);
  free_buffers();
}

static void sweep(typing t) {
  EACH(dimensions, d, sizes) {
    EACH_LAYOUT(order) check_matrices(t, *d, (layout)random_below(LAYOUT_COUNT), order);
    check_matrices(t, *d, ROW_MAJOR, ROW_MAJOR);
    check_batches(t, *d, random_below(2) ? 3 : 1, random_below(2) ? 3 : 1);
  }
}

static void sweep_large(typing t) {
  EACH(dimensions, d, large_sizes) {
    check_matrices(t, *d, ROW_MAJOR, ROW_MAJOR);
    check_matrices(t, *d, TRANSPOSED, TRANSPOSED);
  }
}

// Fails if retuning leaves a path that the sizes above no longer reach.
static void check_paths_are_reached(void) {
  bool is_reached[SYN_GEMM_PACKED + 1] = {0};
  EACH(dimensions, d, sizes) {
    if (!d->rows || !d->depth || d->cols < 8) continue;
    syn_gemm_plan plan = {syn_gemm_f32, d->rows, d->cols, d->depth};
    syn_converter_init(&plan.a_converter, SYN_FP32, SYN_FP32);
    plan.b_converter = plan.a_converter;
    syn_gemm_prepare(&plan, (syn_window){NULL, 4 * d->cols, 4});
    is_reached[plan.path] = true;
    syn_gemm_prepare(&plan, (syn_window){NULL, 4, 4 * d->depth});
    is_reached[plan.path] = true;
  }
  describe("the paths");
  EACH(bool, reached, is_reached) CHECK(*reached);
}

static void check_vectors_and_aliases(void) {
  describe("vectors, and an out that is an operand");
  const syn_tensor vector = new_tensor(SYN_FP32, LIST(19), STRIDED, any_term);
  syn_tensor square = new_tensor(SYN_FP32, LIST(19, 19), ROW_MAJOR, any_term);
  syn_tensor row = {0}, column = {0}, scalar = {0}, before = square;
  CHECK_OK(syn_matmul(&vector, &square, &row));
  CHECK_OK(syn_matmul(&square, &vector, &column));
  CHECK_OK(syn_matmul(&vector, &vector, &scalar));
  CHECK(has_shape(&row, LIST(19)) && has_shape(&column, LIST(19)) && scalar.rank == 0);
  check_product(&vector, &square, &row, (dimensions){1, 19, 19});
  check_product(&square, &vector, &column, (dimensions){19, 19, 1});
  check_product(&vector, &vector, &scalar, (dimensions){1, 19, 1});
  before.base = copy_of(square.base, 19 * 19 * 4);
  CHECK_OK(syn_matmul(&square, &square, &square));
  check_product(&before, &before, &square, (dimensions){19, 19, 19});
  syn_release(&row);
  syn_release(&column);
  syn_release(&scalar);
  free_buffers();
}

// Columns that fill a tile in one family are left over in another.
static void check_families_agree(dimensions d) {
  describe("the families' bits, %dx%dx%d", d.rows, d.depth, d.cols);
  const syn_tensor a = new_tensor(SYN_FP32, LIST(d.rows, d.depth), ROW_MAJOR, any_fraction);
  const syn_tensor b = new_tensor(SYN_FP32, LIST(d.depth, d.cols), ROW_MAJOR, any_fraction);
  syn_tensor results[SYN_TILE_FAMILIES] = {0};
  for (int i = 0; i < SYN_TILE_FAMILIES; i++) {
    syn_use_tile_family((syn_tile_family)i);
    CHECK_OK(syn_matmul(&a, &b, &results[i]));
    for (int32_t at = 0; at < syn_size(results); at++)
      CHECK_VALUE(SYN_FP32, element(&results[i], at), element(results, at));
  }
  for (int i = 0; i < SYN_TILE_FAMILIES; i++) syn_release(&results[i]);
  free_buffers();
}

void test_ops_matmul(void) {
  check_families_agree((dimensions){1, 70, 43});
  check_families_agree((dimensions){21, 70, 43});
  check_paths_are_reached();
  check_vectors_and_aliases();
  EACH(typing, t, integers) sweep(*t);
  for (int i = 0; i < 3; i++) sweep_large(integers[i]);
  for (family = SYN_TILES_X86; family < SYN_TILE_FAMILIES; family++) {
    syn_use_tile_family(family);
    EACH(typing, t, floats) sweep(*t);
    for (int i = 0; i < 3; i++) sweep_large(floats[i]);
  }
}
