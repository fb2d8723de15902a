#include <synor/random.h>

#include "base/dtype.h"
#include "compute/convert.h"
#include "compute/copy.h"
#include "compute/random.h"
#include "compute/temporary.h"
#include "kernels/weights.h"
#include "ops/arguments.h"
#include "ops/number.h"
#include <math.h>

syn_status syn_random(syn_rng *rng, const int32_t *shape, int32_t rank, syn_dtype dtype,
                      syn_tensor *result) {
  SYN_BEGIN("random", POINTER(rng), ARRAY(shape, rank), RESULT(result));
  SYN_TRY(syn_check_real(dtype));
  SYN_TRY(syn_new_tensor(shape, rank, dtype, result));
  const bool is_wide = syn_width(dtype) == 8;
  syn_random_recipe recipe = {SYN_RANDOM_BITS, is_wide ? SYN_UINT64 : SYN_UINT32, 0, NULL};
  if (syn_is_float(dtype) || dtype == SYN_BOOL) {
    // No more bits than the dtype holds, or a value could round up to 1.
    recipe = (syn_random_recipe){SYN_RANDOM_UNIT, is_wide ? SYN_FP64 : SYN_FP32, syn_digits(dtype),
                                 NULL};
  }
  syn_random_fill(rng, &recipe, result);
  return SYN_OK;
}

static syn_status draw(syn_rng *rng, const int32_t *shape, int32_t rank, syn_dtype dtype,
                       const syn_random_recipe *recipe, syn_tensor *result) {
  SYN_TRY(syn_new_tensor(shape, rank, dtype, result));
  syn_random_fill(rng, recipe, result);
  return SYN_OK;
}

static syn_status normal(syn_rng *rng, const int32_t *shape, int32_t rank, double mean, double std,
                         syn_dtype dtype, syn_tensor *result) {
  SYN_TRY(syn_check_real(dtype));
  if (!isfinite(mean) || !isfinite(std) || std < 0)
    return SYN_FAIL(ARGUMENT, "mean and std must be finite, and std must not be negative");
  syn_rescaling rescaling = {std, mean, -INFINITY, INFINITY, !syn_is_float(dtype)};
  if (rescaling.rounds) {
    rescaling.low = (double)syn_lowest(dtype);
    // Cleared of the bits that a double would round up.
    rescaling.high = (double)(syn_highest(dtype) & ~(syn_highest(dtype) >> 53));
  }
  const bool is_wide = dtype != SYN_FP32 && syn_width(dtype) >= 4;
  const bool is_standard = mean == 0 && std == 1 && !rescaling.rounds;
  const syn_random_recipe recipe = {SYN_RANDOM_NORMAL, is_wide ? SYN_FP64 : SYN_FP32, 0,
                                    is_standard ? NULL : &rescaling};
  return draw(rng, shape, rank, dtype, &recipe, result);
}

syn_status syn_randn(syn_rng *rng, const int32_t *shape, int32_t rank, syn_dtype dtype,
                     syn_tensor *result) {
  SYN_BEGIN("randn", POINTER(rng), ARRAY(shape, rank), RESULT(result));
  return normal(rng, shape, rank, 0, dtype == SYN_INT8 ? 50 : 1, dtype, result);
}

syn_status syn_normal(syn_rng *rng, const int32_t *shape, int32_t rank, double mean, double std,
                      syn_dtype dtype, syn_tensor *result) {
  SYN_BEGIN("normal", POINTER(rng), ARRAY(shape, rank), RESULT(result));
  return normal(rng, shape, rank, mean, std, dtype, result);
}

// The largest value of a float dtype that is below `bound`, or not above it.
static double float_below(double bound, syn_dtype dtype, bool may_equal) {
  uint64_t bits = 0;
  double value;
  syn_convert_elements(&bits, dtype, &bound, SYN_FP64, 1);
  syn_convert_elements(&value, SYN_FP64, &bits, dtype, 1);
  if (value < bound || (may_equal && value == bound)) return value;
  if (value == 0) bits = 1ULL << (8 * syn_width(dtype) - 1);
  bits += value > 0 ? UINT64_MAX : 1;
  syn_convert_elements(&value, SYN_FP64, &bits, dtype, 1);
  return value;
}

static syn_status uniform_floats(syn_rng *rng, const int32_t *shape, int32_t rank, double low,
                                 double high, syn_dtype dtype, syn_tensor *result) {
  if (!isfinite(high - low) || low > high)
    return SYN_FAIL(ARGUMENT, "low and high must be finite, and low must not be above high");
  // Rounding must not carry a value out of the range.
  syn_rescaling rescaling = {high - low, low, -float_below(-low, dtype, true),
                             float_below(high, dtype, low == high), false};
  const bool is_wide = dtype == SYN_FP64 || fabs(low) + fabs(high) > 0x1p127;
  const syn_random_recipe recipe = {SYN_RANDOM_UNIT, is_wide ? SYN_FP64 : SYN_FP32,
                                    syn_digits(SYN_FP32), &rescaling};
  return draw(rng, shape, rank, dtype, &recipe, result);
}

syn_status syn_uniform(syn_rng *rng, const int32_t *shape, int32_t rank, const syn_tensor *low,
                       const syn_tensor *high, syn_dtype dtype, syn_tensor *result) {
  SYN_BEGIN("uniform", POINTER(rng), ARRAY(shape, rank), NUMBER(low), NUMBER(high), RESULT(result));
  SYN_TRY(syn_check_real(dtype));
  SYN_TRY(syn_check_real(low->dtype));
  SYN_TRY(syn_check_real(high->dtype));
  if (syn_is_float(dtype))
    return uniform_floats(rng, shape, rank, syn_number_value(low), syn_number_value(high), dtype,
                          result);
  syn_random_recipe recipe = {SYN_RANDOM_RANGE, SYN_UINT64, .low = syn_number_bits(low)};
  if (!syn_number_is_whole(low) || !syn_number_is_whole(high) ||
      !syn_number_distance(low, high, &recipe.span))
    return SYN_FAIL(ARGUMENT, "for %t, low and high must be whole numbers with low below high",
                    dtype);
  SYN_TRY(syn_check_number(low, dtype));
  // `high` itself is never drawn, so it may be one past the dtype's range.
  const bool is_just_past =
      syn_number_bits(high) == syn_highest(dtype) + 1 && syn_number_value(high) <= 0x1p64;
  if (!is_just_past) SYN_TRY(syn_check_number(high, dtype));
  return draw(rng, shape, rank, dtype, &recipe, result);
}

syn_status syn_bernoulli(syn_rng *rng, const int32_t *shape, int32_t rank, double p,
                         syn_dtype dtype, syn_tensor *result) {
  SYN_BEGIN("bernoulli", POINTER(rng), ARRAY(shape, rank), RESULT(result));
  SYN_TRY(syn_check_real(dtype));
  if (!(p >= 0 && p <= 1)) return SYN_FAIL(ARGUMENT, "p must be from 0 to 1");
  const syn_random_recipe recipe = {SYN_RANDOM_BELOW, SYN_INT32,
                                    .span = (uint64_t)rint(p * 0x1p31)};
  return draw(rng, shape, rank, dtype, &recipe, result);
}

syn_status syn_randperm(syn_rng *rng, int32_t count, syn_tensor *result) {
  SYN_BEGIN("randperm", POINTER(rng), RESULT(result));
  SYN_TRY(syn_new_tensor(&count, 1, SYN_INT32, result));
  syn_shuffled(rng, result->base, count);
  return SYN_OK;
}

static syn_status accumulate_weights(double *sums, ptrdiff_t size, ptrdiff_t length) {
  for (ptrdiff_t start = 0; start < size; start += length)
    if (!syn_accumulate_weights(sums + start, length))
      return SYN_FAIL(ARGUMENT,
                      "the weights in row %d must be finite, 0 or more, and not all 0; for logits, "
                      "take exp first",
                      (int)(start / length));
  return SYN_OK;
}

syn_status syn_multinomial(syn_rng *rng, const syn_tensor *weights, int32_t count,
                           syn_tensor *result) {
  SYN_BEGIN("multinomial", POINTER(rng), TENSOR(weights), RESULT(result));
  SYN_TRY(syn_check_real(weights->dtype));
  const int32_t last = weights->rank - 1;
  if (last < 0 || weights->shape[last] == 0)
    return SYN_FAIL(SHAPE, "shape %T has no weights along a last axis", weights);
  if (count < 0) return SYN_FAIL(ARGUMENT, "count must be 0 or more, not %d", count);
  const int32_t length = weights->shape[last];
  syn_shape shape = syn_shape_of(weights);
  shape.sizes[last] = count;
  syn_tensor sums = {0}, fractions = {0};
  syn_status status = syn_copy_as(weights, SYN_FP64, &sums);
  if (status == SYN_OK) status = accumulate_weights(sums.base, syn_size(&sums), length);
  if (status == SYN_OK) status = syn_new_tensor(shape.sizes, shape.rank, SYN_FP64, &fractions);
  if (status == SYN_OK) status = syn_new_tensor(shape.sizes, shape.rank, SYN_INT32, result);
  if (status == SYN_OK) {
    syn_random_fill(rng, &(syn_random_recipe){SYN_RANDOM_UNIT, SYN_FP64}, &fractions);
    for (ptrdiff_t row = 0; row < syn_size(&sums) / length; row++)
      syn_pick_weighted((int32_t *)result->base + row * count,
                        (double *)fractions.base + row * count, count,
                        (double *)sums.base + row * length, length);
  }
  syn_release(&sums);
  syn_release(&fractions);
  return status;
}
