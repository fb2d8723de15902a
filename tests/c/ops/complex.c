// Complex numbers through the C API, against C's own arithmetic. Small whole parts keep it exact.
#include "compute/gemm.h"
#include "support/tensors.h"

#include <complex.h>
#include <math.h>

static const syn_dtype complex_dtypes[] = {SYN_COMPLEX64, SYN_COMPLEX128};

static syn_tensor new_matrix(syn_dtype dtype, int32_t rows, int32_t cols, layout order) {
  syn_tensor matrix = new_tensor(syn_real_dtype(dtype), LIST(rows, cols), order, any_term);
  if (!syn_is_complex(dtype)) return matrix;
  ptrdiff_t last = 0;
  for (int i = 0; i < 2; i++) last += (matrix.shape[i] - 1) * syn_abs(matrix.strides[i]);
  matrix.base = new_values(matrix.dtype, 2 * (last + 1), any_term);
  matrix.dtype = dtype;
  return matrix;
}

static double complex at(const syn_tensor *matrix, int32_t row, int32_t col) {
  const ptrdiff_t index = matrix->offset + row * matrix->strides[0] + col * matrix->strides[1];
  const syn_dtype part = syn_real_dtype(matrix->dtype);
  if (part == matrix->dtype) return load(part, matrix->base, index).real;
  return load(part, matrix->base, 2 * index).real +
         I * load(part, matrix->base, 2 * index + 1).real;
}

static void check_product(syn_dtype left, syn_dtype right, const int32_t sizes[3], layout order,
                          double beta) {
  const int32_t m = sizes[0], k = sizes[1], n = sizes[2];
  describe("%s by %s, %d x %d x %d, layout %d, beta %g", syn_dtype_name(left),
           syn_dtype_name(right), m, k, n, order, beta);
  const syn_dtype dtype = syn_is_complex(left) ? left : right;
  const syn_tensor a = new_matrix(left, m, k, order),
                   b = new_matrix(right, k, n, (layout)random_below(LAYOUT_COUNT)),
                   c = new_matrix(dtype, m, n, (layout)random_below(LAYOUT_COUNT));
  syn_tensor before = {0};
  CHECK_OK(syn_clone(&c, &before));
  CHECK_OK(syn_gemm(&(syn_product){&a, &b, &c, dtype, -2, beta}));
  for (int32_t i = 0; i < m * n; i++) {
    double complex sum = 0;
    for (int32_t j = 0; j < k; j++) sum += at(&a, i / n, j) * at(&b, j, i % n);
    CHECK(at(&c, i / n, i % n) == beta * at(&before, i / n, i % n) - 2 * sum);
  }
  syn_release(&before);
  free_buffers();
}

static void check_products(syn_dtype dtype, layout order) {
  static const int32_t sizes[][3] = {{1, 1, 1}, {1, 37, 1}, {2, 19, 33}, {33, 19, 2}, {23, 25, 27}};
  static const double betas[] = {0, 1, -0.5};
  for (size_t i = 0; i < SYN_COUNT(sizes); i++)
    EACH(double, beta, betas) {
      check_product(dtype, dtype, sizes[i], order, *beta);
      check_product(syn_real_dtype(dtype), dtype, sizes[i], order, *beta);
      check_product(dtype, syn_real_dtype(dtype), sizes[i], order, *beta);
    }
}

static void check_square_in_place(syn_dtype dtype, layout order) {
  describe("a square of %s in place, layout %d", syn_dtype_name(dtype), order);
  syn_tensor a = new_matrix(dtype, 9, 9, order), square = {0};
  CHECK_OK(syn_matmul(&a, &a, &square));
  CHECK_OK(syn_matmul(&a, &a, &a));
  for (int32_t i = 0; i < 81; i++) CHECK(at(&a, i / 9, i % 9) == at(&square, i / 9, i % 9));
  syn_release(&square);
}

static void check_lines(syn_dtype dtype, int32_t rows, int32_t cols, layout order) {
  describe("%s of %d x %d, layout %d", syn_dtype_name(dtype), rows, cols, order);
  syn_tensor a = new_matrix(dtype, rows, cols, order);
  // Powers of i, whose products neither round nor overflow.
  static const double complex units[] = {1, I, -1, -I};
  for (int32_t i = 0; i < rows * cols; i++)
    CHECK_OK(syn_set(&a, LIST(i / cols, i % cols), SYN_DTYPE_OF(units), units + random_below(4)));
  syn_tensor made[7] = {0};
  const syn_reduce_options down = {LIST(0), .keep_dims = true};
  CHECK_OK(syn_cumsum(&a, 0, made));
  CHECK_OK(syn_cumprod(&a, 0, made + 1));
  CHECK_OK(syn_reduce(SYN_SUM, &a, &down, made + 2));
  CHECK_OK(syn_reduce(SYN_PROD, &a, &down, made + 3));
  CHECK_OK(syn_cast(&a, dtype == SYN_COMPLEX64 ? SYN_COMPLEX128 : SYN_COMPLEX64, made + 4));
  CHECK_OK(syn_real_view(&a, made + 5));
  CHECK_OK(syn_imag_view(&a, made + 6));
  for (int32_t col = 0; col < cols; col++) {
    double complex sum = 0, product = 1;
    for (int32_t row = 0; row < rows; row++) {
      const double complex z = at(&a, row, col);
      sum += z, product *= z;
      CHECK(at(made, row, col) == sum && at(made + 1, row, col) == product);
      CHECK(at(made + 4, row, col) == z);
      CHECK(at(made + 5, row, col) == creal(z) && at(made + 6, row, col) == cimag(z));
    }
    CHECK(at(made + 2, 0, col) == sum && at(made + 3, 0, col) == product);
  }
  for (size_t i = 0; i < SYN_COUNT(made); i++) syn_release(made + i);
  free_buffers();
}

static void check_own_memory(void) {
  describe("a buffer that is only aligned to its parts, through DLPack");
  _Alignas(16) float parts[] = {0, 1, 2, 3, 4};
  syn_tensor a, shared, order, sums = {0};
  struct DLManagedTensorVersioned *managed;
  CHECK_OK(syn_wrap(parts + 1, 16, SYN_COMPLEX64, &(syn_layout){SYN_SHAPE(2)}, NULL, NULL, &a));
  CHECK_OK(syn_to_dlpack(&a, &managed));
  CHECK_OK(syn_from_dlpack(managed, &shared));
  CHECK(shared.dtype == SYN_COMPLEX64 && syn_data(&shared) == parts + 1);
  CHECK_OK(syn_ones(LIST(2), SYN_INT32, &order));
  CHECK_OK(syn_scatter(&a, &order, &shared, 0, &sums));
  CHECK_OK(syn_scatter_add(&a, &order, &shared, 0, &sums));
  float complex read[2];
  CHECK_OK(syn_to_array(&sums, SYN_DTYPE_OF(read), read, 2));
  CHECK(read[0] == 1 + 2 * I && read[1] == 7 + 10 * I);

  describe("calls that would drop the imaginary part");
  double real[2];
  CHECK(syn_get(&a, LIST(0), SYN_FP64, real) == SYN_ERROR_DTYPE);
  CHECK(syn_set(&order, LIST(0), SYN_COMPLEX64, read) == SYN_ERROR_DTYPE);
  CHECK(syn_to_array(&a, SYN_FP64, real, 2) == SYN_ERROR_DTYPE);
  CHECK(syn_convert(read, SYN_COMPLEX64, real, SYN_FP64, 2) == SYN_ERROR_DTYPE);
  CHECK(syn_assign(&order, SYN_COMPLEX_NUMBER(1, 0)) == SYN_ERROR_DTYPE);
  CHECK(!syn_can_cast(SYN_COMPLEX64, SYN_FP64) && syn_can_cast(SYN_FP64, SYN_COMPLEX64));

  describe("calls with no meaning");
  syn_tensor none = {0};
  syn_rng rng = {0};
  CHECK(syn_imag_view(&order, &none) == SYN_ERROR_DTYPE);
  CHECK(syn_arange(SYN_REAL(0), SYN_COMPLEX_NUMBER(3, 1), SYN_REAL(1), SYN_FP32, &none) ==
        SYN_ERROR_DTYPE);
  CHECK(syn_random(&rng, LIST(2), SYN_COMPLEX64, &none) == SYN_ERROR_DTYPE);
  CHECK(syn_randn(&rng, LIST(2), SYN_COMPLEX128, &none) == SYN_ERROR_DTYPE);
  CHECK(syn_bernoulli(&rng, LIST(2), 0.5, SYN_COMPLEX64, &none) == SYN_ERROR_DTYPE);
  CHECK(syn_multinomial(&rng, &a, 1, &none) == SYN_ERROR_DTYPE);
  CHECK(syn_softmax(&a, 0, &none) == SYN_ERROR_DTYPE);
  syn_tensor *const held[] = {&a, &shared, &order, &sums};
  for (size_t i = 0; i < SYN_COUNT(held); i++) syn_release(held[i]);
}

static double statistic_of(syn_reduce_op op, double complex x, double complex y, int32_t ddof) {
  double complex pair[] = {x, y};
  const syn_tensor a = {
      .base = pair, .dtype = SYN_COMPLEX128, .rank = 1, .shape = {2}, .strides = {1}};
  double answer = 0;
  CHECK_OK(syn_reduce(op, &a, &(syn_reduce_options){.ddof = ddof},
                      &(syn_tensor){.base = &answer, .dtype = SYN_FP64}));
  return answer;
}

static void check_extremes(void) {
  describe("spreads whose squares are out of range, and one of no degrees of freedom");
  for (int exponent = -700; exponent <= 700; exponent += 1400) {
    const double unit = ldexp(1, exponent);
    CHECK(statistic_of(SYN_NORM, 3 * unit, 4 * unit * I, 0) == 5 * unit);
    CHECK(fabs(statistic_of(SYN_STD, 0, (6 + 8 * I) * unit, 0) / unit - 5) < 1e-14);
  }
  CHECK(statistic_of(SYN_VAR, 1, 2, 2) == INFINITY);
}

void test_ops_complex(void) {
  static const int32_t shapes[][2] = {{1, 1}, {5, 3}, {2500, 1}, {1100, 3}, {40, 33}, {5, 600}};
  EACH(syn_dtype, dtype, complex_dtypes) {
    EACH_LAYOUT(order) {
      check_products(*dtype, order);
      check_square_in_place(*dtype, order);
      for (size_t i = 0; i < SYN_COUNT(shapes); i++)
        check_lines(*dtype, shapes[i][0], shapes[i][1], order);
    }
  }
  check_own_memory();
  check_extremes();
}
