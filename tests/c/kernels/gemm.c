// Matmul's micro-kernels. All of C's buffer is compared, so a write between rows fails too.
#include "kernels/gemm.h"

#include "kernels/relaxable.h"
#include "support/values.h"
#include <math.h>
#include <stdio.h>

typedef struct subject {
  const char *name;
  const syn_gemm_kernels *kernels;
} subject;

static const subject subjects[] = {
    {"fp32 x86", &syn_gemm_f32[SYN_TILES_X86]},
    {"fp32 ARM", &syn_gemm_f32[SYN_TILES_ARM]},
    {"fp32 x86 fused", &syn_gemm_f32[SYN_TILES_X86_FUSED]},
    {"fp64 x86", &syn_gemm_f64[SYN_TILES_X86]},
    {"fp64 ARM", &syn_gemm_f64[SYN_TILES_ARM]},
    {"fp64 x86 fused", &syn_gemm_f64[SYN_TILES_X86_FUSED]},
    {"32", &syn_gemm_32},
    {"64", &syn_gemm_64},
    {"pairs", &syn_gemm_pairs},
};

// Steps are in elements. B's columns come in tiles of `tile_cols`.
typedef struct product {
  const syn_gemm_kernels *kernels;
  int rows, cols, depth;
  int a_row, a_col, b_row, b_col, c_row;
  int tile_cols, b_tile;
  bool accumulates, by_quarters;
  char *a, *b, *c, *expected;
} product;

static bool is_fused;

// The same program runs with either build of the kernels, and relaxed SIMD need not fuse.
static bool kernels_fuse(void) {
  float a[] = {-1, 1 + 0x1p-12f}, b[] = {1, 1 + 0x1p-12f}, c = 0;
  syn_gemm_f32[0].tiny(&(syn_tiny_run){1, 1, 2, {(char *)a, 8, 4}, {(char *)b, 4, 4}, (char *)&c});
  CHECK(c == 0x1p-11f || c == 0x1p-11f + 0x1p-24f);
  return c != 0x1p-11f;
}

static value multiply_add(const syn_gemm_kernels *kernels, value a, value b, value sum) {
  const syn_dtype dtype = kernels->dtype;
  if (kernels == &syn_gemm_pairs) {
    const int64_t low = (int64_t)(int16_t)a.whole * (int16_t)b.whole;
    const int64_t high = (int64_t)(int16_t)(a.whole >> 16) * (int16_t)(b.whole >> 16);
    return (value){sum.whole + (uint64_t)(low + high)};
  }
  if (is_fused && dtype == SYN_FP32)
    return (value){0, fmaf((float)a.real, (float)b.real, (float)sum.real)};
  if (is_fused && dtype == SYN_FP64) return (value){0, fma(a.real, b.real, sum.real)};
  return stored(dtype, plus(stored(dtype, times(a, b)), sum));
}

static int b_index(const product *p, int k, int j) {
  return k * p->b_row + j / p->tile_cols * p->b_tile + j % p->tile_cols * p->b_col;
}

static int c_count(const product *p) { return (p->rows - 1) * p->c_row + p->cols; }

static int k_at(const product *p, int step) {
  const int quarter = p->depth / 4;
  return p->by_quarters && step < 4 * quarter ? step / 4 + step % 4 * quarter : step;
}

static void prepare(product *p, value_source *source) {
  const syn_dtype dtype = p->kernels->dtype;
  if (!p->tile_cols) p->tile_cols = p->cols;
  p->a = new_buffer(((p->rows - 1) * p->a_row + (p->depth - 1) * p->a_col + 1) * syn_width(dtype));
  for (int i = 0; i < p->rows; i++)
    for (int k = 0; k < p->depth; k++)
      store(dtype, p->a, i * p->a_row + k * p->a_col, source(dtype));
  p->b = new_values(dtype, b_index(p, p->depth - 1, p->cols - 1) + 1, source);
  p->c = new_values(dtype, c_count(p), source);
  p->expected = copy_of(p->c, c_count(p) * syn_width(dtype));
  for (int i = 0; i < p->rows; i++) {
    for (int j = 0; j < p->cols; j++) {
      const value before = p->accumulates ? load(dtype, p->c, i * p->c_row + j) : small_value(0);
      value sum = p->by_quarters ? before : small_value(0);
      for (int step = 0; step < p->depth; step++) {
        const int k = k_at(p, step);
        sum = multiply_add(p->kernels, load(dtype, p->a, i * p->a_row + k * p->a_col),
                           load(dtype, p->b, b_index(p, k, j)), sum);
      }
      store(dtype, p->expected, i * p->c_row + j,
            p->accumulates && !p->by_quarters ? plus(sum, before) : sum);
    }
  }
}

static void finish(const product *p) {
  const syn_dtype dtype = p->kernels->dtype;
  for (int i = 0; i < c_count(p); i++)
    CHECK_VALUE(dtype, load(dtype, p->c, i), load(dtype, p->expected, i));
  free_buffers();
}

static void check_tiles(const subject *s, syn_tile_kernel *kernel, int rows, int depth, int tiles,
                        int variant) {
  const bool is_row = kernel == s->kernels->row, is_packed = !is_row && variant & 2;
  const int size = (int)syn_width(s->kernels->dtype), gap = variant & 4 ? 3 : 0;
  const int tile_cols = (is_row ? 32 : (int)s->kernels->tile_bytes) / size,
            cols = tiles * tile_cols;
  describe("%s %s: %d rows, depth %d, %d tiles, variant %d", s->name, is_row ? "row" : "tile", rows,
           depth, tiles, variant);
  product p = {s->kernels,
               rows,
               cols,
               depth,
               .a_row = SYN_PANEL_STEP / size,
               .a_col = 1,
               .b_row = is_packed ? tile_cols : cols + gap,
               .b_col = 1,
               .c_row = cols + gap,
               .tile_cols = tile_cols,
               .b_tile = is_packed ? depth * tile_cols + gap : tile_cols,
               .accumulates = variant & 1,
               .by_quarters = is_row};
  prepare(&p, any_fraction);
  kernel(&(syn_tile_run){depth, tiles, p.a, p.b, p.b_row * size, p.b_tile * size, p.c,
                         p.c_row * size, p.accumulates});
  finish(&p);
}

static void sweep_tiles(const subject *s, syn_tile_kernel *kernel, int rows) {
  static const int depths[] = {1, 2, 3, 4, 5, 7, 8, 9, 17};
  for (int variant = 0; variant < 8; variant++)
    EACH(int, depth, depths)
      for (int tiles = 1; tiles <= 3; tiles++) check_tiles(s, kernel, rows, *depth, tiles, variant);
  check_tiles(s, kernel, rows, (int)(SYN_PANEL_BYTES / syn_width(s->kernels->dtype)), 2, 3);
}

// An infinity in the lanes that the last vector repeats must not turn into NaN.
static value any_term_or_infinity(syn_dtype dtype) {
  return syn_is_float(dtype) && !random_below(64) ? (value){0, INFINITY} : any_term(dtype);
}

static void sweep_dots(const subject *s, int rows) {
  const int size = (int)syn_width(s->kernels->dtype);
  for (int variant = 0; variant < 4; variant++) {
    for (int depth = 16 / size; depth <= 21; depth++) {
      for (int cols = 1; cols <= 13; cols++) {
        describe("%s dot: %dx%dx%d, variant %d", s->name, rows, depth, cols, variant);
        const int gap = variant & 2 ? 3 : 0;
        product p = {s->kernels,
                     rows,
                     cols,
                     depth,
                     .a_row = depth + gap,
                     .a_col = 1,
                     .b_row = 1,
                     .b_col = depth + gap,
                     .c_row = cols + gap,
                     .accumulates = variant & 1};
        prepare(&p, any_term_or_infinity);
        s->kernels->dot[rows - 1](&(syn_dot_run){depth, cols, p.a, p.b, p.c, p.a_row * size,
                                                 p.b_col * size, p.c_row * size, p.accumulates});
        finish(&p);
      }
    }
  }
}

static void sweep_tiny(const subject *s, int rows) {
  const int size = (int)syn_width(s->kernels->dtype);
  for (int variant = 0; variant < 4; variant++) {
    for (int depth = 1; depth <= 5; depth++) {
      for (int cols = 1; cols <= 9; cols++) {
        describe("%s tiny: %dx%dx%d, variant %d", s->name, rows, depth, cols, variant);
        product p = {s->kernels,
                     rows,
                     cols,
                     depth,
                     .a_row = variant & 1 ? 1 : depth,
                     .a_col = variant & 1 ? rows + 1 : 1,
                     .b_row = variant & 2 ? 1 : cols + 1,
                     .b_col = variant & 2 ? depth : 1,
                     .c_row = cols};
        prepare(&p, any_fraction);
        const syn_window a = {p.a, p.a_row * size, p.a_col * size};
        const syn_window b = {p.b, p.b_row * size, p.b_col * size};
        s->kernels->tiny(&(syn_tiny_run){rows, cols, depth, a, b, p.c});
        finish(&p);
      }
    }
  }
}

static bool is_relaxable(syn_any_kernel *kernel) {
  for (int i = 0; syn_relaxable_kernel(i); i++)
    if (syn_relaxable_kernel(i) == kernel) return true;
  return false;
}

// A kernel that the loader misses would round differently from its neighbours.
static void check_all_are_relaxable(const subject *s) {
  const syn_gemm_kernels *kernels = s->kernels;
  describe("%s: the loader's list", s->name);
  for (int i = 0; i < kernels->tile_rows; i++)
    CHECK(is_relaxable((syn_any_kernel *)kernels->tile[i]));
  for (int i = 0; i < SYN_DOT_ROWS; i++) CHECK(is_relaxable((syn_any_kernel *)kernels->dot[i]));
  CHECK(is_relaxable((syn_any_kernel *)kernels->row));
  CHECK(is_relaxable((syn_any_kernel *)kernels->tiny));
}

void test_kernels_gemm(void) {
  is_fused = kernels_fuse();
  printf("multiply-adds are %s\n", is_fused ? "fused" : "not fused");
  EACH(subject, s, subjects) {
    const syn_gemm_kernels *kernels = s->kernels;
    for (int rows = 1; rows <= kernels->tile_rows; rows++)
      sweep_tiles(s, kernels->tile[rows - 1], rows);
    if (kernels == &syn_gemm_pairs) continue;
    sweep_tiles(s, kernels->row, 1);
    sweep_dots(s, 1);
    for (int rows = 1; rows <= 3; rows++) sweep_tiny(s, rows);
    if (!syn_is_float(kernels->dtype)) continue;
    sweep_dots(s, 2);
    check_all_are_relaxable(s);
  }
}
