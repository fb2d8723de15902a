#include "modules/nn/ops/quantized.h"

#include "base/dtype.h"
#include "compute/copy.h"
#include "compute/panels.h"
#include "compute/temporary.h"
#include "modules/nn/kernels/quantized.h"
#include "modules/nn/ops/layer.h"
#include "ops/indices.h"

// Rows go through the stack in pieces of this many blocks.
enum { PIECE = 64 };

static syn_status shape_of_blocks(int32_t rows, int32_t cols, syn_quant_format format,
                                  int32_t sizes[3]) {
  if ((unsigned)format > SYN_QUANT_Q4_0)
    return SYN_FAIL(ARGUMENT, "%d is not a format", (int)format);
  SYN_TRY(syn_checked_size((const int32_t[]){rows, cols}, 2, sizes));
  if (cols % SYN_QUANT_BLOCK)
    return SYN_FAIL(SHAPE,
                    "rows of %d do not fill blocks of 32; pad [%d,%d], which is read as [out, in]",
                    cols, rows, cols);
  sizes[0] = (int32_t)syn_ceil_div(rows, SYN_QUANT_GROUP);
  sizes[1] = (int32_t)(cols / SYN_QUANT_BLOCK * syn_block_words(format));
  sizes[2] = SYN_QUANT_GROUP;
  return SYN_OK;
}

syn_status syn_check_quantized(const syn_quantized *weight) {
  const syn_tensor *blocks = &weight->blocks;
  int32_t sizes[3];
  SYN_EXPECT(TENSOR(blocks));
  SYN_TRY(shape_of_blocks(weight->rows, weight->cols, weight->format, sizes));
  if (blocks->dtype == SYN_UINT16 && syn_has_shape(blocks, sizes, 3) && syn_is_contiguous(blocks))
    return SYN_OK;
  return SYN_FAIL(ARGUMENT, "the weight was not made by quantize");
}

// Row `row`'s words from block `block` on.
static syn_window words_of(const syn_quantized *weight, ptrdiff_t row, ptrdiff_t block) {
  const ptrdiff_t word =
      row / SYN_QUANT_GROUP * weight->blocks.shape[1] + block * syn_block_words(weight->format);
  uint16_t *first =
      (uint16_t *)syn_data(&weight->blocks) + word * SYN_QUANT_GROUP + row % SYN_QUANT_GROUP;
  return (syn_window){(char *)first, 2, SYN_VECTOR};
}

static syn_status new_quantized(int32_t rows, int32_t cols, syn_quant_format format,
                                syn_quantized *made) {
  int32_t sizes[3];
  SYN_TRY(shape_of_blocks(rows, cols, format, sizes));
  *made = (syn_quantized){.format = format, .rows = rows, .cols = cols};
  SYN_TRY(syn_new_tensor(sizes, 3, SYN_UINT16, &made->blocks));
  if (rows % SYN_QUANT_GROUP && cols)
    memset(words_of(made, rows & -SYN_QUANT_GROUP, 0).data, 0, (size_t)sizes[1] * SYN_VECTOR);
  return SYN_OK;
}

// The kernels count on finite scales. On failure this releases `made`.
static syn_status deliver_if_finite(syn_quantized *made, const char *cause, syn_quantized *result) {
  const ptrdiff_t blocks = made->cols / SYN_QUANT_BLOCK;
  const v128_t exponent = wasm_u16x8_splat(0x7c00);
  for (ptrdiff_t group = 0; blocks && group < made->blocks.shape[0]; group++) {
    for (ptrdiff_t block = 0; block < blocks; block++) {
      const v128_t scales = wasm_v128_load(words_of(made, group * SYN_QUANT_GROUP, block).data);
      const uint32_t faults =
          (uint32_t)wasm_i16x8_bitmask(wasm_i16x8_eq(wasm_v128_and(scales, exponent), exponent));
      if (!faults) continue;
      syn_release(&made->blocks);
      return SYN_FAIL(ARGUMENT, "row %d, from column %d, %s",
                      (int)(group * SYN_QUANT_GROUP) + __builtin_ctz(faults),
                      (int)(block * SYN_QUANT_BLOCK), cause);
    }
  }
  *result = *made;
  return SYN_OK;
}

syn_status syn_quantize(const syn_tensor *weight, syn_quant_format format, syn_quantized *result) {
  SYN_BEGIN("quantize", TENSOR(weight), POINTER(result));
  SYN_TRY(syn_check_real(weight->dtype));
  if (weight->rank != 2)
    return SYN_FAIL(SHAPE, "weight must be [out, in], not %T; reshape it", weight);
  syn_quantized made;
  SYN_TRY(new_quantized(weight->shape[0], weight->shape[1], format, &made));
  const syn_window source = syn_first_matrix(weight);
  syn_converter converter;
  syn_converter_init(&converter, weight->dtype, SYN_FP32);
  const ptrdiff_t blocks = made.cols / SYN_QUANT_BLOCK;
  float values[PIECE * SYN_QUANT_BLOCK];
  uint16_t words[PIECE * 17];
  for (ptrdiff_t row = 0; blocks && row < made.rows; row++) {
    for (ptrdiff_t block = 0; block < blocks; block += PIECE) {
      const ptrdiff_t count = syn_min(PIECE, blocks - block);
      syn_convert_2d(&converter, (syn_window){(char *)values, 0, 4},
                     syn_window_at(source, row, block * SYN_QUANT_BLOCK), 1,
                     count * SYN_QUANT_BLOCK);
      syn_encode_blocks(format, words, values, count);
      syn_copy_2d(words_of(&made, row, block), (syn_window){(char *)words, 0, 2}, 1,
                  count * syn_block_words(format), 2);
    }
  }
  return deliver_if_finite(
      &made, "holds a NaN, an infinity or a value too large for an fp16 scale; clamp it first",
      result);
}

// Between GGUF's order at `bytes` and ours, in either direction.
static void reorder(const syn_quantized *weight, char *bytes, bool is_to_bytes) {
  const ptrdiff_t words = weight->blocks.shape[1];
  for (ptrdiff_t group = 0; words && group < weight->blocks.shape[0]; group++) {
    const ptrdiff_t row = group * SYN_QUANT_GROUP;
    const syn_window ours = words_of(weight, row, 0),
                     theirs = {bytes + row * words * 2, words * 2, 2};
    syn_copy_2d(is_to_bytes ? theirs : ours, is_to_bytes ? ours : theirs,
                syn_min(SYN_QUANT_GROUP, weight->rows - row), words, 2);
  }
}

syn_status syn_quantized_to_bytes(const syn_quantized *weight, syn_tensor *out) {
  SYN_BEGIN("quantized_to_bytes", POINTER(weight), OUT(out));
  SYN_TRY(syn_check_quantized(weight));
  syn_tensor bytes;
  const int64_t row_bytes = 2 * (int64_t)weight->blocks.shape[1];
  SYN_TRY(syn_new_tensor(
      (const int32_t[]){weight->rows, row_bytes > SYN_MAX_SIZE ? -1 : (int32_t)row_bytes}, 2,
      SYN_UINT8, &bytes));
  reorder(weight, bytes.base, true);
  return syn_deliver_built(&bytes, out);
}

syn_status syn_quantized_from_bytes(const syn_tensor *bytes, int32_t rows, int32_t cols,
                                    syn_quant_format format, syn_quantized *result) {
  SYN_BEGIN("quantized_from_bytes", TENSOR(bytes), POINTER(result));
  int32_t sizes[3];
  SYN_TRY(shape_of_blocks(rows, cols, format, sizes));
  if (bytes->dtype != SYN_UINT8)
    return SYN_FAIL(DTYPE, "the bytes must be uint8, not %t", bytes->dtype);
  const int64_t needed = 2 * (int64_t)rows * sizes[1];
  if (syn_size(bytes) != needed)
    return SYN_FAIL(SHAPE, "shape [%d,%d] in %s takes %l bytes, but %d were given", rows, cols,
                    format == SYN_QUANT_Q8_0 ? "q8_0" : "q4_0", needed, syn_size(bytes));
  syn_tensor dense;
  syn_quantized made;
  SYN_TRY(syn_dense_as(bytes, SYN_UINT8, &dense));
  const syn_status status = new_quantized(rows, cols, format, &made);
  if (status == SYN_OK) reorder(&made, syn_data(&dense), false);
  syn_release(&dense);
  SYN_TRY(status);
  return deliver_if_finite(
      &made, "has a scale that is not finite; check the format and the offset of the bytes",
      result);
}

static syn_status dequantize(syn_layer *layer, const syn_quantized *weight,
                             const syn_tensor *rows) {
  syn_shape shape = {1, {weight->rows}};
  const int32_t *chosen = NULL;
  if (rows) {
    const syn_tensor table = {.dtype = SYN_FP32, .rank = 2, .shape = {weight->rows, weight->cols}};
    syn_tensor *resolved = syn_keep(layer);
    SYN_TRY(syn_check_rank(rows->rank + 1));
    SYN_TRY(syn_read_indices(&table, rows, &(int32_t){0}, resolved));
    chosen = syn_data(resolved);
    shape = syn_shape_of(rows);
  }
  shape.sizes[shape.rank++] = weight->cols;
  SYN_TRY(syn_new_result(layer, shape.sizes, shape.rank));
  const ptrdiff_t blocks = weight->cols / SYN_QUANT_BLOCK, size = syn_size(&layer->result);
  float *values = layer->result.base;
  uint16_t words[PIECE * 17];
  for (ptrdiff_t i = 0; size && i < size / weight->cols; i++) {
    for (ptrdiff_t block = 0; block < blocks; block += PIECE) {
      const ptrdiff_t count = syn_min(PIECE, blocks - block);
      syn_copy_2d((syn_window){(char *)words, 0, 2},
                  words_of(weight, chosen ? chosen[i] : i, block), 1,
                  count * syn_block_words(weight->format), 2);
      syn_decode_blocks(weight->format, values, words, count);
      values += count * SYN_QUANT_BLOCK;
    }
  }
  return SYN_OK;
}

syn_status syn_dequantize(const syn_quantized *weight, const syn_tensor *rows, syn_tensor *out) {
  SYN_BEGIN("dequantize", POINTER(weight), OPTIONAL_TENSOR(rows), OUT(out));
  SYN_TRY(syn_check_quantized(weight));
  return SYN_RUN_LAYER(&weight->blocks, dequantize(layer, weight, rows), out);
}
