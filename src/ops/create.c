#include <synor/create.h>

#include "base/dtype.h"
#include "compute/copy.h"
#include "compute/ramp.h"
#include "compute/temporary.h"
#include "layout/strides.h"
#include "ops/arguments.h"
#include "ops/number.h"
#include <math.h>
#include <string.h>

syn_status syn_describe(const int32_t *shape, int32_t rank, syn_dtype dtype, syn_tensor *result) {
  SYN_BEGIN("describe", ARRAY(shape, rank), RESULT(result));
  return syn_new_layout(shape, rank, dtype, result);
}

syn_status syn_allocate(const int32_t *shape, int32_t rank, syn_dtype dtype, syn_tensor *result) {
  SYN_BEGIN("allocate", ARRAY(shape, rank), RESULT(result));
  return syn_new_tensor(shape, rank, dtype, result);
}

syn_status syn_full(const int32_t *shape, int32_t rank, const syn_tensor *value, syn_dtype dtype,
                    syn_tensor *result) {
  SYN_BEGIN("full", ARRAY(shape, rank), NUMBER(value), RESULT(result));
  SYN_TRY(syn_check_dtype(dtype));
  SYN_TRY(syn_check_number(value, dtype));
  SYN_TRY(syn_new_tensor(shape, rank, dtype, result));
  syn_element element = {0};
  const syn_tensor typed = syn_number_as(value, dtype, &element);
  if (element.words[0] | element.words[1])
    syn_copy_into(result, &typed);
  else
    memset(result->base, 0, (size_t)(syn_size(result) * syn_width(dtype)));
  return SYN_OK;
}

static syn_status check_value(double value, syn_dtype dtype) {
  const syn_tensor number = syn_number(&value, SYN_FP64);
  return syn_check_number(&number, dtype);
}

static syn_status new_vector(double count, syn_dtype dtype, syn_tensor *result) {
  if (count > SYN_MAX_SIZE)
    return SYN_FAIL(SHAPE, "the range is past the limit of %d elements; use a larger step",
                    SYN_MAX_SIZE);
  return syn_new_tensor(&(int32_t){count > 0 ? (int32_t)count : 0}, 1, dtype, result);
}

// In 64-bit integers, which doubles could not do exactly.
static syn_status arange_whole(const syn_tensor *start, const syn_tensor *stop,
                               const syn_tensor *step, syn_dtype dtype, syn_tensor *result) {
  const bool rises = syn_number_value(step) > 0;
  const uint64_t first = syn_number_bits(start), stride = syn_number_bits(step);
  const uint64_t magnitude = rises ? stride : 0 - stride;
  uint64_t distance;
  if (!syn_number_distance(rises ? start : stop, rises ? stop : start, &distance))
    return new_vector(0, dtype, result);
  SYN_TRY(syn_check_number(start, dtype));
  const uint64_t steps = (distance - 1) / magnitude;
  const uint64_t room = rises ? syn_highest(dtype) - first : first - (uint64_t)syn_lowest(dtype);
  if (steps * magnitude > room) SYN_TRY(syn_check_number(stop, dtype));
  SYN_TRY(new_vector((double)steps + 1, dtype, result));
  syn_fill_ramp(result, &(syn_ramp){.is_whole = true, .first = first, .stride = stride});
  return SYN_OK;
}

syn_status syn_arange(const syn_tensor *start, const syn_tensor *stop, const syn_tensor *step,
                      syn_dtype dtype, syn_tensor *result) {
  SYN_BEGIN("arange", NUMBER(start), NUMBER(stop), NUMBER(step), RESULT(result));
  SYN_TRY(syn_check_real(dtype));
  SYN_TRY(syn_check_real(start->dtype));
  SYN_TRY(syn_check_real(stop->dtype));
  SYN_TRY(syn_check_real(step->dtype));
  const double from = syn_number_value(start), by = syn_number_value(step);
  const double to = syn_number_value(stop), span = to - from, scale = isfinite(span) ? 1 : 0.5;
  const double count = ceil((to * scale - from * scale) / by / scale);
  if (!isfinite(from) || !isfinite(to) || !isfinite(by) || by == 0)
    return SYN_FAIL(ARGUMENT, "start, stop and step must be finite, and step must not be 0");
  if (!syn_is_float(dtype) && syn_number_is_whole(start) && syn_number_is_whole(stop) &&
      syn_number_is_whole(step) && fabs(span) < 0x1p64 && fabs(by) < 0x1p64)
    return arange_whole(start, stop, step, dtype, result);
  if (count > 0) {
    SYN_TRY(check_value(from, dtype));
    SYN_TRY(check_value(from + (count - 1) * by, dtype));
  }
  SYN_TRY(new_vector(count, dtype, result));
  syn_fill_ramp(result,
                &(syn_ramp){.start = from * scale, .step = by * scale, .is_halved = scale < 1});
  return SYN_OK;
}

syn_status syn_linspace(double start, double stop, int32_t count, syn_dtype dtype,
                        syn_tensor *result) {
  SYN_BEGIN("linspace", RESULT(result));
  SYN_TRY(syn_check_dtype(dtype));
  if (count < 0) return SYN_FAIL(ARGUMENT, "count must be 0 or more, not %d", count);
  if (!isfinite(start) || !isfinite(stop))
    return SYN_FAIL(ARGUMENT, "start and stop must be finite");
  const bool floors = !syn_is_inexact(dtype);
  SYN_TRY(check_value(floor(start), dtype));
  SYN_TRY(check_value(floor(stop), dtype));
  SYN_TRY(new_vector(count, dtype, result));
  const double scale = isfinite(stop - start) ? 1 : 0.5;
  const double step = count > 1 ? (stop * scale - start * scale) / (count - 1) : 0;
  syn_fill_ramp(
      result,
      &(syn_ramp){.start = start * scale, .step = step, .floors = floors, .is_halved = scale < 1});
  if (count > 1) {
    const syn_tensor last = syn_narrowed(result, 0, count - 1, 1);
    syn_fill_ramp(&last, &(syn_ramp){.start = stop, .floors = floors});
  }
  return SYN_OK;
}

syn_status syn_eye(int32_t size, syn_dtype dtype, syn_tensor *result) {
  SYN_BEGIN("eye", RESULT(result));
  SYN_TRY(syn_new_tensor((int32_t[]){size, size}, 2, dtype, result));
  memset(result->base, 0, (size_t)(syn_size(result) * syn_width(dtype)));
  syn_tensor diagonal = *result;
  diagonal.rank = 1;
  diagonal.strides[0] = size + 1;
  syn_copy_into(&diagonal, &(syn_tensor){.base = &(uint8_t){1}, .dtype = SYN_BOOL});
  return SYN_OK;
}
