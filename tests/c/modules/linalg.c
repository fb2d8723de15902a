// Each function of linear algebra in each dtype, judged by its residual.
#include "support/heap.h"
#include "support/tensors.h"

#include <math.h>

// The tensors of the case at hand, which are released together.
static syn_tensor kept[96];
static size_t kept_count;
static double tolerance;

static syn_tensor *fresh(void) {
  CHECK(kept_count < SYN_COUNT(kept));
  return &kept[kept_count++];
}

static void end_case(void) {
  while (kept_count) syn_release(&kept[--kept_count]);
  free_buffers();
}

static const syn_tensor *product(const syn_tensor *a, const syn_tensor *b) {
  syn_tensor *out = fresh();
  CHECK_OK(syn_matmul(a, b, out));
  return out;
}

static const syn_tensor *adjoint(const syn_tensor *a) {
  syn_tensor *view = fresh(), *out = fresh();
  CHECK_OK(syn_transpose(a, -1, -2, view));
  CHECK_OK(syn_conjugate(view, out));
  return out;
}

static const syn_tensor *scale_columns(const syn_tensor *a, const syn_tensor *scales) {
  syn_tensor *row = fresh(), *out = fresh();
  CHECK_OK(syn_unsqueeze(scales, -2, row));
  CHECK_OK(syn_binary(SYN_MUL, a, row, out));
  return out;
}

// The real and imaginary parts of the elements, in turn.
static const double *parts_of(const syn_tensor *a) {
  syn_tensor *out = fresh();
  const syn_layout packed = {a->shape, a->rank};
  CHECK_OK(syn_from_layout(SYN_COMPLEX128, &packed, out));
  CHECK_OK(syn_cast(a, SYN_COMPLEX128, out));
  return out->base;
}

static void check_close(const syn_tensor *got, const syn_tensor *want) {
  CHECK(has_shape(got, want->shape, want->rank));
  const double *x = parts_of(got), *y = parts_of(want);
  const ptrdiff_t count = 2 * (ptrdiff_t)syn_size(got);
  double largest = 0;
  for (ptrdiff_t i = 0; i < count; i++) largest = fmax(largest, fabs(y[i]));
  for (ptrdiff_t i = 0; i < count; i++) CHECK(fabs(x[i] - y[i]) <= tolerance * largest);
}

// Noise of up to `spread`, plus `diagonal` times the identity.
static const syn_tensor *new_matrices(syn_dtype dtype, const int32_t *shape, double spread,
                                      double diagonal) {
  syn_tensor *a = fresh();
  CHECK_OK(syn_from_layout(dtype, &(syn_layout){shape, 3}, a));
  const ptrdiff_t parts = syn_is_complex(dtype) ? 2 : 1;
  for (ptrdiff_t at = 0; at < syn_size(a) * parts; at++) {
    const ptrdiff_t row = at / parts / shape[2] % shape[1], col = at / parts % shape[2];
    const double x = spread * any_fraction(SYN_FP64).real;
    const double shift = row == col && at % parts == 0 ? diagonal : 0;
    store(syn_real_dtype(dtype), a->base, at, (value){.real = x + shift});
  }
  return a;
}

static void check_orthonormal(const syn_tensor *q) {
  const syn_tensor *gram = product(adjoint(q), q);
  check_close(gram, new_matrices(q->dtype, gram->shape, 0, 1));
}

static void check_lu(const syn_tensor *a) {
  syn_tensor *p = fresh(), *l = fresh(), *u = fresh();
  CHECK_OK(syn_lu(a, p, l, u));
  check_close(product(p, product(l, u)), a);
}

static void check_qr(const syn_tensor *a) {
  syn_tensor *q = fresh(), *r = fresh(), *alone = fresh();
  CHECK_OK(syn_qr(a, random_below(2), q, r));
  check_close(product(q, r), a);
  check_orthonormal(q);
  CHECK_OK(syn_qr_triangle(a, alone));
  check_close(product(adjoint(alone), alone), product(adjoint(a), a));
}

static void check_svd(const syn_tensor *a) {
  syn_tensor *u = fresh(), *s = fresh(), *vh = fresh(), *alone = fresh();
  CHECK_OK(syn_svd(a, false, u, s, vh));
  check_close(product(scale_columns(u, s), vh), a);
  check_orthonormal(u);
  check_orthonormal(adjoint(vh));
  CHECK_OK(syn_svdvals(a, alone));
  check_close(alone, s);
}

static void check_equations(const syn_tensor *given) {
  const int32_t n = given->shape[1];
  const syn_tensor *a = new_matrices(given->dtype, given->shape, 1, 2 * n);
  const syn_tensor *b = new_matrices(a->dtype, (const int32_t[]){a->shape[0], n, 3}, 1, 0);
  syn_tensor *x = fresh(), *inverse = fresh();
  CHECK_OK(syn_solve(a, b, x));
  check_close(product(a, x), b);
  CHECK_OK(syn_inv(a, inverse));
  check_close(product(inverse, b), x);

  const syn_tensor *definite = product(a, adjoint(a));
  for (int upper = 0; upper < 2; upper++) {
    syn_tensor *root = fresh(), *y = fresh();
    CHECK_OK(syn_cholesky(definite, upper, root));
    check_close(upper ? product(adjoint(root), root) : product(root, adjoint(root)), definite);
    CHECK_OK(syn_solve_triangular(root, b, !upper, false, y));
    check_close(product(root, y), b);
  }
}

// The determinant is the product of the eigenvalues.
static void check_determinants(const syn_tensor *given) {
  const ptrdiff_t n = given->shape[1];
  const syn_tensor *a = new_matrices(given->dtype, given->shape, 0.5 / (double)n, -1);
  syn_tensor *det = fresh(), *sign = fresh(), *logarithm = fresh(), *values = fresh();
  CHECK_OK(syn_det(a, det));
  CHECK_OK(syn_slogdet(a, sign, logarithm));
  CHECK_OK(syn_eigvals(a, values));
  const double *dets = parts_of(det), *signs = parts_of(sign), *z = parts_of(values);
  for (int32_t at = 0; at < a->shape[0]; at++, dets += 2, signs += 2) {
    double re = 1, im = 0;
    for (ptrdiff_t i = 0; i < n; i++, z += 2) {
      const double next = re * z[0] - im * z[1];
      im = re * z[1] + im * z[0];
      re = next;
    }
    const double size = exp(element(logarithm, at).real);
    CHECK(hypot(dets[0] - re, dets[1] - im) <= tolerance);
    CHECK(hypot(signs[0] * size - re, signs[1] * size - im) <= tolerance);
  }
}

static void check_eigh(const syn_tensor *a) {
  syn_tensor *hermitian = fresh(), *values = fresh(), *vectors = fresh(), *alone = fresh();
  CHECK_OK(syn_binary(SYN_ADD, a, adjoint(a), hermitian));
  CHECK_OK(syn_eigh(hermitian, random_below(2), values, vectors));
  check_close(product(scale_columns(vectors, values), adjoint(vectors)), hermitian);
  check_orthonormal(vectors);
  CHECK_OK(syn_eigvalsh(hermitian, random_below(2), alone));
  check_close(alone, values);
}

static void check_eig(const syn_tensor *a) {
  syn_tensor *values = fresh(), *vectors = fresh();
  CHECK_OK(syn_eig(a, values, vectors));
  check_close(product(a, vectors), scale_columns(vectors, values));
}

static syn_status invert(const syn_tensor *a, syn_tensor *outs) { return syn_inv(a, outs); }
static syn_status root_of(const syn_tensor *a, syn_tensor *outs) {
  return syn_cholesky(a, false, outs);
}
static syn_status svd_of(const syn_tensor *a, syn_tensor *outs) {
  return syn_svd(a, true, outs, outs + 1, outs + 2);
}
static syn_status eigh_of(const syn_tensor *a, syn_tensor *outs) {
  return syn_eigh(a, false, outs, outs + 1);
}

// The fuzzer's matrices are too small for some of the blocked paths, which allocate the most.
static void check_refusals(syn_status (*call)(const syn_tensor *, syn_tensor *)) {
  const syn_tensor *a = new_matrices(SYN_COMPLEX64, (const int32_t[]){1, 66, 66}, 1, 132);
  syn_status status = SYN_ERROR_MEMORY;
  for (long refused = 1; status != SYN_OK; refused++) {
    describe("allocation %ld refused", refused);
    syn_tensor outs[3] = {0};
    heap counts = {.refused = refused};
    use_heap(&counts);
    status = call(a, outs);
    for (size_t i = 0; i < SYN_COUNT(outs); i++) syn_release(outs + i);
    use_heap(NULL);
    CHECK(status == (counts.requests < refused ? SYN_OK : SYN_ERROR_MEMORY));
    CHECK(counts.blocks == 0);
  }
  end_case();
}

static void run_check(void (*check)(const syn_tensor *), syn_dtype dtype, const int32_t *shape) {
  const double epsilon = syn_real_dtype(dtype) == SYN_FP32 ? 0x1p-23 : 0x1p-52;
  tolerance = 16 * epsilon * (shape[1] + shape[2]);
  check(new_matrices(dtype, shape, 1, 0));
  end_case();
}

void test_modules_linalg(void) {
  static const syn_dtype dtypes[] = {SYN_FP32, SYN_FP64, SYN_COMPLEX64, SYN_COMPLEX128};
  static const int32_t shapes[][3] = {{3, 1, 1}, {7, 2, 2}, {5, 3, 3},   {67, 4, 4},
                                      {5, 8, 8}, {2, 9, 9}, {1, 33, 33}, {1, 69, 69},
                                      {3, 5, 2}, {3, 2, 7}, {1, 90, 35}, {1, 35, 90}};
  // The first three take rectangles too.
  static void (*const checks[])(const syn_tensor *) = {
      check_lu, check_qr, check_svd, check_equations, check_determinants, check_eigh, check_eig};
  EACH(syn_dtype, dtype, dtypes) {
    for (size_t i = 0; i < SYN_COUNT(shapes); i++) {
      const int32_t *shape = shapes[i];
      for (size_t k = 0; k < (shape[1] == shape[2] ? SYN_COUNT(checks) : 3); k++) {
        describe("check %zu of %d x %d x %d, dtype %d", k, shape[0], shape[1], shape[2], *dtype);
        run_check(checks[k], *dtype, shape);
      }
    }
  }
  check_refusals(invert);
  check_refusals(root_of);
  check_refusals(svd_of);
  check_refusals(eigh_of);
}
