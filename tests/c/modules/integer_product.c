// The product of bytes and dynamic quantization, against scalar arithmetic.
#include "modules/onnx/compute/byte_product.h"
#include "support/heap.h"
#include "support/tensors.h"
#include <math.h>

enum { COLS = 43 };

static int spread, rarity;

// Within `spread` of the middle of the dtype, but one in `rarity` is anything.
static value any_weight(syn_dtype dtype) {
  if (!random_below(rarity)) return any_value(dtype);
  return small_value(random_below(2 * spread + 1) - spread + (dtype == SYN_UINT8 ? 128 : 0));
}

static value near_middle(syn_dtype dtype) {
  return small_value(random_below(5) - 2 + (dtype == SYN_UINT8 ? 128 : 0));
}

static int32_t whole(const syn_tensor *tensor, ptrdiff_t position) {
  return (int32_t)element(tensor, (int32_t)position).whole;
}

// Only these bytes mean the same to a signed dot product and to the one that the tests have.
static value high_byte(syn_dtype dtype) { return small_value((int)any_value(dtype).whole | 128); }
static value extreme_byte(syn_dtype dtype) {
  return random_below(8) ? small_value(255 * random_below(2)) : any_value(dtype);
}

// A dilated convolution of two lines, written transposed.
static void check_taps(const syn_tensor *w, const syn_tensor *zeros, const syn_byte_weights *packed,
                       int32_t rows, syn_byte_dot dot) {
  const int32_t taps = w->shape[0], depth = w->shape[1], cols = w->shape[2];
  const ptrdiff_t line = (ptrdiff_t)(rows + 2) * depth, tap_offsets[] = {0, (ptrdiff_t)2 * depth};
  const syn_tensor a = new_tensor(SYN_UINT8, LIST((int32_t)(2 * line + SYN_BYTE_CHUNK)), ROW_MAJOR,
                                  dot == SYN_BYTE_DOT_SIGNED ? high_byte : extreme_byte);
  const syn_tensor offsets = new_tensor(SYN_INT32, LIST(cols), ROW_MAJOR, near_middle);
  const ptrdiff_t size = (ptrdiff_t)rows * cols;
  int32_t *out = (int32_t *)new_buffer(8 * size);
  const syn_byte_product product = {packed,
                                    a.base,
                                    a.shape[0],
                                    2,
                                    rows,
                                    line,
                                    depth,
                                    tap_offsets,
                                    random_below(256),
                                    offsets.base,
                                    .out = {(char *)out, 4, (ptrdiff_t)4 * rows},
                                    .out_line_step = 4 * size};
  CHECK_OK(syn_multiply_bytes_with(&product, dot));
  const value *weights = elements_of(w);
  for (ptrdiff_t i = 0; i < 2 * size; i++) {
    const ptrdiff_t col = i / rows % cols;
    const uint8_t *row = product.a + i / size * line + i % rows * depth;
    const int32_t zero = whole(zeros, col);
    int32_t sum = whole(&offsets, col);
    for (ptrdiff_t k = 0; k < (ptrdiff_t)taps * depth; k++)
      sum += (row[tap_offsets[k / depth] + k % depth] - product.zero) *
             ((int32_t)weights[k * cols + col].whole - zero);
    CHECK(out[i] == sum);
  }
}

static void test_kernels(void) {
  // The spread of the weights, the rarity of large ones, and the span that suits them.
  static const int kinds[][3] = {{4, 9000, 64}, {20, 9000, 32}, {40, 400, 16}, {1, 1, 0}};
  static const int32_t sizes[][4] = {{2, 83, 37, 7}, {1, 1050, 9, 2}, {2, 3, 1, 133}};
  for (size_t kind = 0; kind < SYN_COUNT(kinds); kind++) {
    for (size_t i = 0; i < SYN_COUNT(sizes); i++) {
      describe("weights of kind %zu and size %zu", kind, i);
      spread = kinds[kind][0];
      rarity = kinds[kind][1];
      const syn_dtype dtype = (kind + i) % 2 ? SYN_UINT8 : SYN_INT8;
      const syn_tensor w =
          new_tensor(dtype, sizes[i], 3, (layout)random_below(LAYOUT_COUNT), any_weight);
      const syn_tensor zeros = new_tensor(dtype, sizes[i] + 2, 1, STRIDED, near_middle);
      syn_tensor packed;
      CHECK_OK(syn_pack_integers(&w, &zeros, &packed));
      const syn_byte_weights *weights = packed.base;
      CHECK(i || weights->span == kinds[kind][2]);
      for (syn_byte_dot dot = SYN_BYTE_DOT_NONE; dot <= SYN_BYTE_DOT_SIGNED; dot++)
        if (weights->span || weights->has_zeros || dot != SYN_BYTE_DOT_UNSIGNED)
          check_taps(&w, &zeros, weights, sizes[i][3], dot);
      syn_release(&packed);
      free_buffers();
    }
  }
}

// Every lane's codes are at the limit and of one sign, so extreme bytes reach the ends of 16 bits.
static void test_limits(void) {
  const syn_tensor w = new_tensor(SYN_INT8, LIST(1, 16, 8), ROW_MAJOR, near_middle);
  static const int8_t lane[] = {64, 63, 64, 63, 1, 0, 0, 0}, none[8];
  for (int i = 0; i < 16 * 8; i++)
    ((int8_t *)w.base)[i] = (int8_t)(lane[i / 32 * 2 + i / 8 % 2] * (i % 2 ? -1 : 1));
  const syn_tensor zeros = {.base = (void *)none, .dtype = SYN_INT8, .rank = 1, .shape = {8}};
  syn_tensor packed;
  CHECK_OK(syn_pack_integers(&w, NULL, &packed));
  CHECK(((syn_byte_weights *)packed.base)->span && !syn_byte_panels(packed.base)->outliers);
  check_taps(&w, &zeros, packed.base, 200, SYN_BYTE_DOT_SATURATING);
  syn_release(&packed);
}

static void check_linear(syn_dtype dtype, int32_t depth, layout order) {
  describe("a layer of depth %d in layout %d", depth, order);
  const syn_tensor a = new_tensor(dtype, LIST(2, 3, depth), order, any_value);
  const syn_tensor w = new_tensor(SYN_INT8, LIST(depth, COLS), order, any_value);
  const syn_tensor zero = new_tensor(dtype, LIST(1), ROW_MAJOR, any_value);
  const syn_tensor scale = new_tensor(SYN_FP32, LIST(1), ROW_MAJOR, any_fraction);
  const syn_tensor scales = new_tensor(SYN_FP32, LIST(COLS), ROW_MAJOR, any_fraction);
  const syn_tensor bias = new_tensor(SYN_FP32, LIST(COLS), ROW_MAJOR, any_fraction);
  syn_tensor packed, sums = {0}, floats = {0};
  CHECK_OK(syn_pack_integers(&w, NULL, &packed));
  CHECK_OK(syn_integer_linear(&a, &zero, &packed, NULL, NULL, NULL, &sums));
  CHECK_OK(syn_integer_linear(&a, &zero, &packed, &scale, &scales, &bias, &floats));
  CHECK(has_shape(&sums, LIST(2, 3, COLS)) && sums.dtype == SYN_INT32 && floats.dtype == SYN_FP32);
  for (int32_t i = 0; i < 6 * COLS; i++) {
    int32_t sum = 0;
    for (int32_t k = 0; k < depth; k++)
      sum += (whole(&a, i / COLS * depth + k) - whole(&zero, 0)) * whole(&w, k * COLS + i % COLS);
    CHECK(whole(&sums, i) == sum);
    const double scaled = sum * element(&scale, 0).real * element(&scales, i % COLS).real;
    CHECK(fabs(element(&floats, i).real - scaled - element(&bias, i % COLS).real) <=
          1e-6 * (1 + fabs(scaled)));
  }
  syn_release(&packed);
  syn_release(&sums);
  syn_release(&floats);
}

static void check_quantized(int32_t count, layout order) {
  describe("quantizing %d elements", count);
  const syn_tensor x = new_tensor(SYN_FP32, LIST(count), order, any_fraction);
  if (count > 20) *(float *)syn_data(&x) = NAN;
  float least = 0, most = 0;
  for (int32_t i = 0; i < count; i++) {
    least = fminf(least, (float)element(&x, i).real);
    most = fmaxf(most, (float)element(&x, i).real);
  }
  const float step = count ? (most - least) / 255 : 1, middle = rintf(-least / step);
  syn_tensor codes, scale, zero;
  CHECK_OK(syn_quantize_dynamically(&x, &codes, &scale, &zero));
  CHECK(element(&scale, 0).real == step && whole(&zero, 0) == (int32_t)middle);
  for (int32_t i = 0; i < count; i++)
    CHECK((float)whole(&codes, i) ==
          fminf(255, fmaxf(0, rintf((float)element(&x, i).real / step) + middle)));
  syn_release(&codes);
  syn_release(&scale);
  syn_release(&zero);
}

static void test_refusals(void) {
  const syn_tensor w = new_tensor(SYN_INT8, LIST(5, 3), ROW_MAJOR, any_value);
  const syn_tensor a = new_tensor(SYN_INT8, LIST(5), ROW_MAJOR, any_value);
  const syn_tensor f = new_tensor(SYN_FP32, LIST(5), STRIDED, any_fraction);
  syn_tensor packed, out = {0}, scale, zero;
  CHECK(syn_pack_integers(&f, NULL, &packed) == SYN_ERROR_DTYPE);
  CHECK(syn_pack_integers(&w, &f, &packed) == SYN_ERROR_DTYPE);
  CHECK(syn_pack_integers(&a, NULL, &packed) == SYN_ERROR_SHAPE);
  CHECK(syn_pack_integers(&w, &a, &packed) == SYN_ERROR_SHAPE);
  CHECK_OK(syn_pack_integers(&w, NULL, &packed));
  CHECK(syn_integer_linear(&a, NULL, &w, NULL, NULL, NULL, &out) == SYN_ERROR_ARGUMENT);
  CHECK(syn_integer_linear(&w, NULL, &packed, NULL, NULL, NULL, &out) == SYN_ERROR_SHAPE);
  CHECK(syn_integer_linear(&a, &a, &packed, NULL, NULL, NULL, &out) == SYN_ERROR_SHAPE);
  CHECK(syn_integer_linear(&a, NULL, &packed, &f, &f, NULL, &out) == SYN_ERROR_ARGUMENT);
  CHECK(syn_integer_linear(&a, NULL, &packed, NULL, &f, NULL, &out) == SYN_ERROR_ARGUMENT);
  CHECK(syn_integer_linear(&a, NULL, &packed, NULL, NULL, &f, &out) == SYN_ERROR_ARGUMENT);
  for (long refused = 1; refused <= 2; refused++) {
    heap counts = {.refused = refused};
    use_heap(&counts);
    CHECK(syn_integer_linear(&a, NULL, &packed, NULL, NULL, NULL, &out) == SYN_ERROR_MEMORY);
    counts.refused = counts.requests + 2 * refused;
    CHECK(syn_quantize_dynamically(&f, &out, &scale, &zero) == SYN_ERROR_MEMORY);
    use_heap(NULL);
    CHECK(!counts.blocks);
  }
  syn_release(&packed);
}

static void test_damaged_weights(void) {
  spread = 4;
  rarity = 9000;
  const syn_tensor w = new_tensor(SYN_INT8, LIST(256, 8), ROW_MAJOR, any_weight);
  const syn_tensor a = new_tensor(SYN_UINT8, LIST(4, 256), ROW_MAJOR, any_value);
  *(int8_t *)w.base = -128;
  syn_tensor packed, out = {0};
  CHECK_OK(syn_pack_integers(&w, NULL, &packed));
  syn_byte_weights *weights = packed.base;
  syn_byte_panel *facts = syn_byte_panels(weights);
  CHECK(facts->outliers);
  int32_t *const words[] = {&weights->taps,
                            &weights->depth,
                            &weights->cols,
                            &weights->span,
                            &facts->first_outlier,
                            &facts->outliers,
                            (int32_t *)syn_outliers(weights)};
  static const int32_t wrong[] = {-1, 17, 4099, INT32_MAX, INT32_MIN + 99};
  for (size_t i = 0; i < SYN_COUNT(words); i++) {
    const int32_t right = *words[i];
    EACH(int32_t, word, wrong) {
      describe("packed weights with %d in field %zu", *word, i);
      *words[i] = *word;
      CHECK(syn_integer_linear(&a, NULL, &packed, NULL, NULL, NULL, &out) == SYN_ERROR_ARGUMENT);
    }
    *words[i] = right;
  }
  CHECK_OK(syn_integer_linear(&a, NULL, &packed, NULL, NULL, NULL, &out));
  syn_release(&out);
  syn_release(&packed);
}

void test_modules_integer_product(void) {
  test_kernels();
  test_limits();
  EACH_LAYOUT(order) {
    check_linear(order % 2 ? SYN_INT8 : SYN_UINT8, 32 - 3 * (int32_t)order, order);
    check_quantized((const int32_t[]){9001, 1, 16, 45, 0}[order], order);
  }
  check_linear(SYN_UINT8, 0, ROW_MAJOR);
  test_refusals();
  test_damaged_weights();
  free_buffers();
}
